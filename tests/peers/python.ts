import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import { ensurePeerPython } from '../../scripts/toolchain.ts';

/** The directory is removed after the test file's last test. */
export function createTemporaryDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'tabboost-'));
  afterAll(() => rmSync(directory, { recursive: true }));
  return directory;
}

/** Runs a script of tests/peers with `directory` as its argument and working directory. */
export async function runPython(script: string, directory: string, interpreter?: string): Promise<void> {
  const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  await promisify(execFile)(
    interpreter ?? (await ensurePeerPython()),
    [join(import.meta.dirname, script), directory],
    {
      cwd: directory,
      env,
    },
  );
}

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** max |actual - expected| / max(1, max |expected|). NaN if the arrays are empty or differ in length. */
export function computeRelativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  if (expected.length === 0 || actual.length !== expected.length) return Number.NaN;
  const scale = Array.from(expected).reduce((max, value) => Math.max(max, Math.abs(value)), 1);
  const errors = Array.from(expected, (value, index) => Math.abs(value - (actual[index] ?? Number.NaN)));
  return errors.reduce((max, error) => Math.max(max, error)) / scale;
}
