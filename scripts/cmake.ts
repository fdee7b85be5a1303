import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type Environment, repositoryRoot, runProgram } from './process.ts';
import { ensureToolchain } from './toolchain.ts';

export const wasmDirectory = 'build/wasm';
const bindingsDirectory = 'web/lib/bindings';
const jobCount = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());

async function configureCmake(directory: string, command: string[], env: Environment): Promise<void> {
  const args = [...command.slice(1), '-S', '.', '-B', directory, '--log-level=WARNING'];
  const stamp = join(repositoryRoot, directory, 'configured');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === args.join(' ')) return;
  await runProgram(command[0], args, env);
  writeFileSync(stamp, args.join(' '));
}

function buildTargets(directory: string, targets: string[], env: Environment): Promise<void> {
  return runProgram(
    'cmake',
    ['--build', directory, '--parallel', jobCount, ...targets.map((name) => `--target=${name}`)],
    env,
  );
}

/** Embind types a struct's string as string or bytes even in a result, and an optional field as a required key. */
function adaptBindingTypes(types: string): string {
  return types
    .replace(/^export default .*\n/m, '')
    .replace(/^type EmbindString = .*$/m, 'type EmbindString = string;')
    .replace(/^( {2}\w+): (.*) \| undefined(,?)$/gm, '$1?: $2$3');
}

/** Copies the types that Embind emitted for each module to where the package's sources import them. */
function copyBindingTypes(): void {
  mkdirSync(join(repositoryRoot, bindingsDirectory), { recursive: true });
  for (const file of readdirSync(join(repositoryRoot, wasmDirectory)).filter((name) =>
    name.endsWith('.d.ts'),
  )) {
    const types = adaptBindingTypes(readFileSync(join(repositoryRoot, wasmDirectory, file), 'utf8'));
    const moduleName = file.replace(/(-threads)?\.d\.ts$/, '');
    writeFileSync(join(repositoryRoot, bindingsDirectory, `${moduleName}.generated.ts`), types);
  }
}

/** A quick build skips Binaryen, and keeps function names for profilers. */
export async function buildWasm(quick: boolean, targets: string[] = []): Promise<void> {
  const { env } = await ensureToolchain();
  await configureCmake(wasmDirectory, ['emcmake', 'cmake', `-DTABBOOST_QUICK=${quick}`], env);
  await buildTargets(wasmDirectory, targets, env);
  copyBindingTypes();
}

/** Builds and runs the Catch2 programs with these names, or all of them. */
export async function testEngine(names: string[], sanitizers = ''): Promise<void> {
  const { env, nativeOptions } = await ensureToolchain();
  const directory = `build/${sanitizers.replace(',', '-') || 'native'}`;
  await configureCmake(directory, ['cmake', ...nativeOptions, `-DTABBOOST_SANITIZE=${sanitizers}`], env);
  const targets = names.map((name) => `${name}_test`);
  await buildTargets(directory, targets, env);
  const testFilter = names.length > 0 ? ['--tests-regex', `^(${targets.join('|')})$`] : [];
  await runProgram(
    'ctest',
    ['--test-dir', directory, '--output-on-failure', '--parallel', jobCount, ...testFilter],
    env,
  );
}
