import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { formatCsv, loadModel } from 'tabboost';
import { expect, onTestFinished, test } from 'vitest';
import { computeError, generateMixedRows } from '../support/tables.ts';

const ROUNDS = 100_000;
const rows = generateMixedRows(5000);
// Progress is drawn only on a terminal, and is the one sign that a round has finished.
const FAKE_TERMINAL = 'data:text/javascript,process.stderr.isTTY=true';

/** Resolves once a round has finished. Nothing reads the child's standard output. */
async function startTraining(output: string) {
  const directory = mkdtempSync(join(tmpdir(), 'tabboost-interrupt-'));
  writeFileSync(join(directory, 'old.json'), 'old');
  const flags = `--target y --rounds ${ROUNDS} --no-validation --no-early-stopping --threads 1 --out ${output}`;
  const args = ['--import', FAKE_TERMINAL, resolve('dist/node/cli.js'), 'train', '-', ...flags.split(' ')];
  const child = spawn(process.execPath, args, { cwd: directory });
  onTestFinished(() => {
    child.kill('SIGKILL');
    rmSync(directory, { recursive: true });
  });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
  });
  const waitForMessage = (pattern: RegExp) => expect.poll(() => stderr, { timeout: 60_000 }).toMatch(pattern);
  child.stdin.end(formatCsv([Object.keys(rows[0]), ...rows.map(Object.values)]));
  await waitForMessage(/round \d{3}/);
  return { child, directory, waitForMessage, exit: once(child, 'exit') };
}

test('the first SIGINT saves the model so far', async () => {
  const { child, directory, waitForMessage, exit } = await startTraining('model.json');
  child.kill('SIGINT');
  await waitForMessage(/Saved the model so far to "model.json"/);
  expect(await exit).toEqual([130, null]);
  const model = await loadModel(join(directory, 'model.json'));
  expect(model.rounds).toBeGreaterThanOrEqual(100);
  expect(model.rounds).toBeLessThan(ROUNDS);
  // The target's standard deviation is about 1.8.
  expect(await computeError(model, rows)).toBeLessThan(1.5);
});

test('a partial model never replaces a file', async () => {
  const { child, directory, waitForMessage, exit } = await startTraining('old.json');
  child.kill('SIGINT');
  await waitForMessage(/not saved, because it would replace "old.json"/);
  expect(await exit).toEqual([130, null]);
  expect(readdirSync(directory)).toEqual(['old.json']);
  expect(readFileSync(join(directory, 'old.json'), 'utf8')).toBe('old');
});

test('a second SIGINT aborts', async () => {
  // The model is larger than the buffers of standard output, so the save cannot finish.
  const { child, waitForMessage, exit } = await startTraining('-');
  await waitForMessage(/round [5-9]\d{3}/);
  child.kill('SIGINT');
  await waitForMessage(/interrupt again to abort/);
  const repeater = setInterval(() => child.kill('SIGINT'), 50);
  onTestFinished(() => clearInterval(repeater));
  await waitForMessage(/Aborted by a second interrupt/);
  expect(await exit).toEqual([130, null]);
});
