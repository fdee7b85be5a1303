// Writes a command's result to standard output, or to a file by atomic rename.

import { randomUUID } from 'node:crypto';
import { constants, fstatSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { access, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isatty } from 'node:tty';
import { TabboostError } from '../errors.ts';
import { createUsageError } from './flags.ts';

type OutputContent = Iterable<string | Uint8Array>;
export type OutputWriter = (content: OutputContent) => Promise<void>;

const STDOUT_DESCRIPTOR = 1;

function createWriteError(path: string, cause: NodeJS.ErrnoException): TabboostError {
  const reason = cause.code === 'ENOENT' ? 'its directory does not exist' : (cause.code ?? cause.message);
  return new TabboostError('UNWRITABLE_FILE', `${JSON.stringify(path)} cannot be written: ${reason}.`, {
    cause,
  });
}

async function replaceFile(path: string, content: OutputContent, mode?: number): Promise<void> {
  const temporaryPath = join(dirname(path), `.tabboost-${randomUUID()}.tmp`);
  const removeTemporary = (): void => rmSync(temporaryPath, { force: true });
  // `process.exit` skips the finally block.
  process.once('exit', removeTemporary);
  try {
    await writeFile(temporaryPath, content, { flag: 'wx', mode, flush: true });
    await rename(temporaryPath, path);
  } finally {
    process.off('exit', removeTemporary);
    removeTemporary();
  }
}

async function writeToDescriptor(content: OutputContent): Promise<void> {
  const stats = fstatSync(STDOUT_DESCRIPTOR);
  if (stats.isFIFO() || stats.isSocket() || isatty(STDOUT_DESCRIPTOR))
    return pipeline(content, process.stdout, { end: false });
  // On a file, process.stdout ignores a short write. writeFileSync writes the remainder, or throws.
  for (const chunk of content) writeFileSync(STDOUT_DESCRIPTOR, chunk);
}

/** Whether writing to this value of --out would replace a file. */
export function replacesFile(path: unknown): boolean {
  return (
    typeof path === 'string' && path !== '-' && Boolean(statSync(path, { throwIfNoEntry: false })?.isFile())
  );
}

export const writeStandardOutput: OutputWriter = (content) =>
  writeToDescriptor(content).catch((error) => {
    // EPIPE means that a consumer such as `head` closed the pipe, which is not an error.
    if (error.code !== 'EPIPE') throw createWriteError('standard output', error);
  });

/** Validates `path` before the command runs. It must be writable, and must not be one of `inputs`. */
export async function openOutput(path: unknown, inputs: unknown[]): Promise<OutputWriter> {
  if (typeof path !== 'string' || path === '-') return writeStandardOutput;
  const throwWriteError = (cause: NodeJS.ErrnoException): never => {
    throw createWriteError(path, cause);
  };
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throwWriteError(new Error('it is a directory'));
  // A device or a pipe cannot be replaced.
  if (existing && !existing.isFile()) return (content) => writeFile(path, content).catch(throwWriteError);
  for (const input of inputs) {
    const inputStats = typeof input === 'string' ? await stat(input).catch(() => undefined) : undefined;
    if (existing && inputStats?.ino === existing.ino && inputStats.dev === existing.dev) {
      throw createUsageError(`--out would replace the input ${JSON.stringify(input)}. Choose another name.`);
    }
  }
  const destination = existing ? await realpath(path) : path;
  for (const requiredPath of existing ? [destination, dirname(destination)] : [dirname(destination)]) {
    await access(requiredPath, constants.W_OK).catch(throwWriteError);
  }
  return (content) => replaceFile(destination, content, existing?.mode).catch(throwWriteError);
}
