import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate, loadModel, train } from 'tabboost';
import { beforeAll, expect, test } from 'vitest';
import { ensureDaskPython } from '../../scripts/toolchain.ts';
import { makeEdgeCaseRows } from '../support/edge-case-rows.ts';
import { toClassLabel } from '../support/tables.ts';
import { computeRelativeError, createTemporaryDirectory, readJson, runPython } from './python.ts';

const TARGET_FUNCTIONS = { regression: (signal) => signal, multiclass: toClassLabel };
const rootDirectory = createTemporaryDirectory();
const initialModels = {};

beforeAll(async () => {
  for (const [task, createTarget] of Object.entries(TARGET_FUNCTIONS)) {
    const model = await train(makeEdgeCaseRows(300, createTarget), {
      target: 'y',
      rounds: 10,
      learningRate: 0.1,
    });
    initialModels[task] = model;
    mkdirSync(join(rootDirectory, task));
    writeFileSync(join(rootDirectory, task, 'model.txt'), await model.export('lightgbm'));
    writeFileSync(join(rootDirectory, task, 'model.json'), await model.export('xgboost'));
    writeFileSync(join(rootDirectory, task, 'params.json'), JSON.stringify(model.params));
    writeFileSync(
      join(rootDirectory, task, 'rows.json'),
      JSON.stringify(makeEdgeCaseRows(3000, createTarget, 2)),
    );
  }
  await runPython('run-dask.py', rootDirectory, await ensureDaskPython());
});

test.each(
  Object.keys(TARGET_FUNCTIONS).flatMap((task) => ['txt', 'json'].map((extension) => [task, extension])),
)(
  'continued training of a %s model as %s on a Dask cluster lowers the loss, and the result imports',
  async (task, extension) => {
    const continued = await loadModel(join(rootDirectory, task, `continued.${extension}`));
    const rows = readJson(rootDirectory, task, 'rows.json');
    expect(
      computeRelativeError(
        await continued.predictRaw(rows),
        readJson(rootDirectory, task, 'raw.json')[extension],
      ),
    ).toBeLessThan(1e-5);
    const initialScores = await continued.predictRaw(rows, { rounds: continued.rounds - 20 });
    expect(computeRelativeError(initialScores, await initialModels[task].predictRaw(rows))).toBeLessThan(
      1e-5,
    );

    const testRows = makeEdgeCaseRows(1000, TARGET_FUNCTIONS[task], 3);
    const computeLoss = async (model) => Object.values((await evaluate(model, testRows)).metrics)[0];
    expect(await computeLoss(continued)).toBeLessThan(0.9 * (await computeLoss(initialModels[task])));
  },
);
