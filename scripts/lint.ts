import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { wasmDirectory } from './cmake.ts';
import { findLayerViolations } from './layers.ts';
import { CommandError, runProgram, runTool } from './process.ts';
import { ensureClangTools, ensureToolchain } from './toolchain.ts';

function listSourceFiles(paths: string[]): string[] {
  const listing = execFileSync('git', ['ls-files', '--cached', '--others', '--exclude-standard', ...paths]);
  return listing.toString().split('\n').filter(existsSync);
}

/** Uses the Wasm build's compiler flags and generated headers. */
async function runClangTidy(files: string[]): Promise<void> {
  const tools = await ensureClangTools();
  const { env } = await ensureToolchain();
  const target = execFileSync('em++', ['--cflags', '-pthread', '-fwasm-exceptions'], {
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  const flags = [
    ...target.trim().split(' '),
    '-std=c++20',
    '-msimd128',
    '-Iengine',
    `-I${wasmDirectory}/generated`,
    `-idirafter${tools}/../include`,
  ];
  const queue = [...files];
  const failed: string[] = [];
  const processQueue = async (): Promise<void> => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      await runProgram(join(tools, 'clang-tidy'), [
        '--quiet',
        file,
        '--',
        ...flags,
        '-fno-caret-diagnostics',
      ]).catch(() => failed.push(file));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, processQueue));
  if (failed.length > 0) throw new CommandError(`clang-tidy failed on ${failed.join(', ')}`);
}

/** Checks these files and directories, or the whole tree. Every check runs, even after one has failed. */
export async function runLinters(paths: string[], { fix = false, tidy = true }): Promise<void> {
  const files = listSourceFiles(paths);
  const cpp = files.filter((file) => /\.(cpp|h)$/.test(file));
  const checks = [
    async () => {
      const violations = findLayerViolations(files);
      if (violations.length > 0) throw new CommandError(violations.join('\n'));
    },
    () =>
      runTool('biome', [
        'check',
        '--error-on-warnings',
        '--no-errors-on-unmatched',
        ...(fix ? ['--write'] : []),
        ...paths,
      ]),
    () => files.some((file) => file.endsWith('.ts')) && runTool('tsc', []),
    async () =>
      cpp.length > 0 &&
      runProgram(join(await ensureClangTools(), 'clang-format'), [
        ...(fix ? ['-i'] : ['--dry-run', '--Werror']),
        ...cpp,
      ]),
    () => tidy && cpp.length > 0 && runClangTidy(cpp.filter((file) => file.endsWith('.cpp'))),
  ];
  const failures: string[] = [];
  for (const check of checks) {
    await Promise.resolve(check()).catch((error) => failures.push(error.message.slice(0, 2000)));
  }
  if (failures.length > 0) throw new CommandError(failures.join('\n'));
}
