import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repositoryRoot = fileURLToPath(new URL('..', import.meta.url));

/** An error that is printed without its stack trace. */
export class CommandError extends Error {}

export type Environment = Record<string, string | undefined>;

/**
 * Runs a program in the repository root. Under "prepare" it writes to standard error, which `npm pack --json`
 * ignores.
 */
export async function runProgram(program: string, args: string[], env: Environment = {}): Promise<void> {
  const child = spawn(program, args, {
    cwd: repositoryRoot,
    env: { ...process.env, ...env },
    stdio: ['ignore', process.env.npm_lifecycle_event === 'prepare' ? process.stderr : 'inherit', 'inherit'],
  });
  const [status] = await once(child, 'close');
  if (status !== 0) throw new CommandError(`Failed: ${program} ${args.join(' ')}`);
}

/** Runs a program from the npm dependencies. */
export function runTool(name: string, args: string[], env: Environment = {}): Promise<void> {
  return runProgram(join(repositoryRoot, 'node_modules/.bin', name), args, env);
}

export function findProgram(...names: string[]): string | undefined {
  const directories = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}
