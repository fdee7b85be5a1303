// Each test waits for the process to exit, so anything that keeps Deno alive fails it.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ensureDeno } from '../../scripts/toolchain.ts';
import { createAppProject } from '../support/apps.ts';
import { runCommand } from '../support/install.ts';

const deno = await ensureDeno();
const { directory, expectOutcome } = await createAppProject();
afterAll(() => rmSync(directory, { recursive: true }));

async function runInDeno(...args: string[]): Promise<unknown> {
  const options = {
    timeout: 50_000,
    variables: { DENO_NO_UPDATE_CHECK: '1', DENO_DIR: join(directory, '.deno') },
  };
  return JSON.parse(await runCommand(directory, deno, ['run', '--allow-read', ...args], options));
}

test.for(['in-node.mjs', 'in-node.cjs'])('%s trains and exits', async (script) =>
  expectOutcome(await runInDeno(script), true),
);

test('without shared memory, it trains and exits', async () =>
  expectOutcome(await runInDeno('in-node.mjs', '--unthreaded'), false));

test('nested calls give their results and exit', async () => {
  const source = `import * as tabboost from 'tabboost';
    import { trainWithNestedCalls } from './nested-calls.js';
    console.log(JSON.stringify(await trainWithNestedCalls(tabboost)));`;
  writeFileSync(join(directory, 'nested.mjs'), source);
  expect(await runInDeno('nested.mjs')).toEqual({ outer: 30, metric: 7, unrelated: 5 });
});
