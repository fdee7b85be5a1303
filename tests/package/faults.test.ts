import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { engineInfo, releaseEngine, TabboostError, train } from 'tabboost';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createEmptyProject } from '../support/install.ts';

/** The target is `slope` times the first column. */
function generateLinearData(rowCount: number, slope = 1, columns = 4) {
  const x = new Float32Array(rowCount * columns).map(
    (_, index) => (Math.sin(index * 12.9898) * 43758.5453) % 1,
  );
  return { x, columns, y: Float64Array.from({ length: rowCount }, (_, row) => slope * x[row * columns]) };
}

const shortRun = { task: 'regression', rounds: 30, learningRate: 0.3, validation: false };
const endlessRun = { ...shortRun, rounds: 100_000, learningRate: 0.001, earlyStopping: false };
const probeRow = { x: Float32Array.of(0.5, 0, 0, 0), columns: 4 };

async function expectWorking(trainer = train, slope = 1) {
  const model = await trainer(generateLinearData(500, slope), shortRun);
  expect((await model.predict(probeRow))[0] / slope).toBeCloseTo(0.5, 1);
}

describe.for([true, false])('threaded: %s', (threaded) => {
  const restartEngine = async () => {
    await releaseEngine();
    if (!threaded) vi.stubGlobal('SharedArrayBuffer', undefined);
    expect(engineInfo()).toMatchObject({ threaded, heapBytes: 0 });
  };

  afterEach(async () => {
    await expectWorking();
    vi.unstubAllGlobals();
  });

  test('concurrent calls each get their own result', async () => {
    await restartEngine();
    const rejection = expect(
      train(generateLinearData(50), { ...shortRun, maxLeaves: -1 }),
    ).rejects.toMatchObject({
      code: 'INVALID_OPTION',
    });
    await Promise.all([rejection, ...[1, -20, 300, 4000].map((slope) => expectWorking(train, slope))]);
  });

  test("a large upload arrives complete, and does not modify the caller's arrays", async () => {
    await restartEngine();
    // Only the last rows, in the last slice, have a target that is not zero.
    const data = generateLinearData(700_001);
    const last = data.y.length - 1000;
    data.y.fill(0).fill(1, last);
    for (let row = last; row < data.y.length; row++) data.x[row * 4 + 3] = 9;
    const before = Buffer.from(data.x.slice().buffer);
    const model = await train(data, { ...shortRun, rounds: 1, learningRate: 1, sampling: 'none' });
    expect((await model.predict({ x: Float32Array.of(0, 0, 0, 9), columns: 4 }))[0]).toBeGreaterThan(0.5);
    expect(before.equals(Buffer.from(data.x.buffer))).toBe(true);
  });

  test('an abort rejects in every phase', async () => {
    await restartEngine();
    const data = generateLinearData(300_000, 1, 20);
    for (const delay of [0, 5, 20, 60, 150, 400]) {
      const controller = new AbortController();
      const outcome = train(data, { ...endlessRun, signal: controller.signal }).catch((error) => error);
      await sleep(delay);
      controller.abort('enough');
      const error = await outcome;
      expect(error).toBeInstanceOf(TabboostError);
      expect(error).toMatchObject({ code: 'ABORTED', cause: 'enough' });
    }
  });

  test('a waiting call can be aborted, and a prediction does not wait for training', async () => {
    await restartEngine();
    const model = await train(generateLinearData(500), shortRun);
    const [stop, abort] = [new AbortController(), new AbortController()];
    const running = train(generateLinearData(20_000), { ...endlessRun, stop: stop.signal });
    const waiting = train(generateLinearData(500), { ...shortRun, signal: abort.signal });
    await sleep(100);
    abort.abort();
    await expect(waiting).rejects.toMatchObject({ code: 'ABORTED' });
    expect(await model.predict(generateLinearData(50_000))).toHaveLength(50_000);
    stop.abort();
    expect((await running).history.length).toBeLessThan(endlessRun.rounds);
  });

  test('a callback that throws rejects that call only', async () => {
    await restartEngine();
    const callbackError = new Error('from the callback');
    const onRound = () => {
      throw callbackError;
    };
    const [failed] = await Promise.all([
      train(generateLinearData(500), { ...endlessRun, onRound }).catch((error) => error),
      expectWorking(),
    ]);
    expect([failed, failed.cause]).toContain(callbackError);
  });

  test('a worker crash is a coded error', async () => {
    await restartEngine();
    let worker;
    process.once('worker', (started) => {
      worker = started;
    });
    const training = train(generateLinearData(5000), {
      ...endlessRun,
      onRound: ({ round }) => round === 1 && worker.terminate(),
    });
    await expect(training).rejects.toMatchObject({ code: 'ENGINE_CRASHED' });
  });

  test('running out of memory says what the job was, and what to lower', async () => {
    await restartEngine();
    const rowCount = 2_000_000;
    const y = new Uint16Array(rowCount).map((_, row) => row % 900);
    const huge = train({ x: Uint8Array.from(y), columns: 1, y }, { task: 'multiclass', rounds: 1 });
    await expect(huge).rejects.toMatchObject({
      code: 'OUT_OF_MEMORY',
      message: expect.stringMatching(/2,?000,?000 rows.*fewer rows/),
    });
  });
});

describe('a corrupt installation', () => {
  const directory = createEmptyProject();
  afterAll(() => rmSync(directory, { recursive: true }));

  function copyPackage(name: string) {
    for (const part of ['assets', 'node'])
      cpSync(`dist/${part}`, join(directory, name, part), { recursive: true });
    const copy = createRequire(import.meta.url)(join(directory, name, 'node/index.cjs'));
    onTestFinished(copy.releaseEngine);
    return { ...copy, asset: (file: string) => join(directory, name, 'assets', file) };
  }

  test.for(['engine-threads.wasm', 'engine.worker.cjs'])(
    'without %s fails to load, until the file is restored',
    async (file) => {
      const copy = copyPackage(file);
      renameSync(copy.asset(file), copy.asset('away'));
      await expect(copy.train(generateLinearData(50), shortRun)).rejects.toMatchObject({
        code: 'LOAD_FAILED',
        message: expect.stringContaining(file),
      });
      renameSync(copy.asset('away'), copy.asset(file));
      await expectWorking(copy.train);
    },
  );

  test('whose tokenizer fails to instantiate once reads the next file', async () => {
    const copy = copyPackage('tokenizer');
    const failOnce = `{ const { instantiate } = WebAssembly;
      WebAssembly.instantiate = async () => { WebAssembly.instantiate = instantiate; throw new Error('once'); }; }`;
    writeFileSync(
      copy.asset('text.worker.cjs'),
      failOnce + readFileSync(copy.asset('text.worker.cjs'), 'utf8'),
    );
    const file = new Blob(['a,b\n1,2\n3,4']);
    await expect(copy.readData(file)).rejects.toMatchObject({ code: 'LOAD_FAILED' });
    expect((await copy.readData(file)).rowCount).toBe(2);
  });

  test('with a pool thread that crashes leaves no call pending', async () => {
    const copy = copyPackage('thread');
    const script = readFileSync(copy.asset('engine.worker.cjs'), 'utf8');
    const trap = `if (require('worker_threads').workerData) WebAssembly.Table.prototype.get = () => { throw new Error('trap'); };`;
    writeFileSync(copy.asset('engine.worker.cjs'), trap + script);
    await expect(copy.train(generateLinearData(20_000), { ...endlessRun, threads: 2 })).rejects.toMatchObject(
      {
        code: 'ENGINE_CRASHED',
      },
    );
    writeFileSync(copy.asset('engine.worker.cjs'), script);
    await expectWorking(copy.train);
  });
});

test('a large heap is released once the engine is idle', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  await train(
    { ...generateLinearData(2000), x: new Float64Array(2000 * 9000).fill(1, 0, 9000 * 1000), columns: 9000 },
    { ...shortRun, rounds: 1 },
  );
  expect(engineInfo().heapBytes).toBeGreaterThan(128 * 2 ** 20);
  vi.runAllTimers();
  expect(engineInfo().heapBytes).toBe(0);
});
