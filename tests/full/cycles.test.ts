import { expect, onTestFinished, test } from 'vitest';
import { isolationHeaders, launchChromium, startServer } from '../../scripts/browser.ts';
import { createFileHandler } from '../support/apps.ts';

const createCycleScript = (count: number) => `(async () => {
  const { train, engineInfo } = await import('/web/index.js');
  const x = new Float32Array(2000).map((_, index) => Math.sin(index * index));
  const data = { x, columns: 4, y: Array.from({ length: 500 }, (_, row) => x[row * 4] > 0) };
  let aborts = 0;
  for (let cycle = 0; cycle < ${count}; cycle++) {
    await (await train(data, { rounds: 5, seed: cycle })).predict(data);
    const controller = new AbortController();
    setTimeout(() => controller.abort(), cycle % 10);
    const options = { rounds: 100000, earlyStopping: false, validation: false, signal: controller.signal };
    await train(data, options).catch((error) => (aborts += error.code === 'ABORTED'));
  }
  await train(data, { rounds: 1 });
  // One collection from inside a task leaves megabytes of garbage.
  for (let turn = 0; turn < 3; turn++) await gc({ type: 'major', execution: 'async' });
  return { aborts, wasm: engineInfo().heapBytes, script: performance.memory.usedJSHeapSize };
})()`;

test.for([true, false])(
  '1,000 cycles of train, predict and abort leak nothing, isolated: %s',
  async (isolated) => {
    const server = await startServer(createFileHandler('dist'), isolated ? isolationHeaders : {});
    const browser = await launchChromium(['--js-flags=--expose-gc', '--enable-precise-memory-info']);
    onTestFinished(() => browser.close().then(server.close));
    const browserPage = await browser.newPage();
    await browserPage.goto(`${server.origin}/run/web/index.js`);

    const warm = await browserPage.evaluate(createCycleScript(100));
    const workers = browserPage.workers().length;
    const late = await browserPage.evaluate(createCycleScript(1000));
    console.log({ isolated, warm, late, workers });
    expect(late.aborts).toBe(1000);
    expect(late.wasm).toBeLessThanOrEqual(warm.wasm * 1.25);
    expect(late.script - warm.script).toBeLessThan(2 ** 20);
    await expect.poll(() => browserPage.workers().length, { timeout: 10_000 }).toBeLessThanOrEqual(workers);
  },
);
