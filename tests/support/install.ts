import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

// npm's own variables would make a child npm operate on this repository.
export const childEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|INIT_CWD)/.test(name)),
);

export async function runCommand(
  cwd: string,
  program: string,
  args: string[],
  { timeout, variables }: { timeout?: number; variables?: Record<string, string> } = {},
): Promise<string> {
  const env = { ...childEnvironment, ...variables };
  return (await promisify(execFile)(program, args, { cwd, env, timeout, maxBuffer: 2 ** 28 })).stdout;
}

/** An empty project outside the repository, with the sample tables in it. */
export function createEmptyProject(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'tabboost-')));
  writeFileSync(join(directory, 'package.json'), '{ "private": true }');
  for (const name of ['penguins.csv', 'iris.csv']) cpSync(`web/app/samples/${name}`, join(directory, name));
  return directory;
}

/** Packs the package as it was last built, and installs the tarball in a new project. */
export async function createInstalledProject(): Promise<{ directory: string; tarball: string }> {
  const directory = createEmptyProject();
  const packed = await runCommand('.', 'npm', [
    'pack',
    '--ignore-scripts',
    '--silent',
    '--pack-destination',
    directory,
  ]);
  const tarball = join(directory, packed.trim());
  await runCommand(directory, 'npm', ['install', '--offline', tarball]);
  return { directory, tarball };
}
