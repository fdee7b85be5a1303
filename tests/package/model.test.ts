import { readFileSync } from 'node:fs';
import { loadModel, releaseEngine, train } from 'tabboost';
import { loadModel as loadSmall } from 'tabboost/predict';
import { beforeAll, describe, expect, test } from 'vitest';
import { listSplits, makeBoundaryRows, makeEdgeCaseRows } from '../support/edge-case-rows.ts';
import {
  computeMaxAbsoluteError,
  exportAsText,
  generateMixedRows,
  generateRows,
  mean,
  SINGLE_MODEL_OPTIONS,
  sum,
  toBinaryLabel,
  toClassLabel,
} from '../support/tables.ts';

const expectRejection = (promise, code, message = /./) =>
  expect(promise).rejects.toMatchObject({ code, message: expect.stringMatching(message) });

const rows = makeEdgeCaseRows(600, toClassLabel);
let model;
beforeAll(async () => {
  model = await train(rows, { target: 'y', rounds: 12, minCategoryRows: 1 });
});

describe('the model file', () => {
  test('loads from every kind of source, and saves to the same bytes', async () => {
    const bytes = await model.export();
    const text = await exportAsText(model);
    for (const source of [
      bytes,
      bytes.buffer,
      new Blob([bytes]),
      new Response(bytes),
      new Blob([bytes]).stream(),
      text,
    ]) {
      expect(await exportAsText(await loadModel(source))).toBe(text);
    }
    const loaded = await loadModel(bytes);
    bytes.fill(0);
    await releaseEngine();
    expect(await loaded.predictProba(rows)).toEqual(await model.predictProba(rows));
    expect([loaded.params, loaded.history, loaded.bestRound]).toEqual([
      model.params,
      model.history,
      model.bestRound,
    ]);
  });

  test('loads after other JSON tools reformat it', async () => {
    const parsed = JSON.parse(await exportAsText(model));
    const reversed = Object.fromEntries(Object.entries(parsed).reverse());
    for (const text of [
      JSON.stringify(parsed),
      `\uFEFF${JSON.stringify(reversed, null, 2).replaceAll('\n', '\r\n')}`,
    ]) {
      for (const load of [loadModel, loadSmall]) {
        const loaded = await load(text);
        expect(await loaded.predictProba(rows)).toEqual(await model.predictProba(rows));
        expect(loaded.details).toEqual(model.details);
      }
    }
  });

  test('is parsed in full if its layout only resembles the saved one', async () => {
    const text = await exportAsText(model);
    for (const [pattern, replacement] of [
      [/"rounds":\d+/, '"rounds":99999'],
      [/"summary":\{.*?\},/, ''],
      [',\n"details"', ',"offset":"a",\n"details"'],
      [',\n"details"', '\n,"details"'],
    ]) {
      const changed = text.replace(pattern, replacement);
      expect(changed).not.toBe(text);
      const loaded = await loadModel(changed);
      expect([loaded.rounds, loaded.offset, await exportAsText(loaded)]).toEqual([
        model.rounds,
        undefined,
        text,
      ]);
    }
    for (const [pattern, replacement] of [
      ['"kind":"number"', '"kind":"colour"'],
      [/"categories":\[".*?"/, '"categories":[1'],
      [/"reading":"\{/, '"reading":"{{'],
      [/"trees":"..../, '"trees":"////'],
    ]) {
      for (const load of [loadModel, loadSmall])
        await expectRejection(load(text.replace(pattern, replacement)), 'INVALID_MODEL');
    }
  });

  test('does not list thousands of rare categories at each split', async () => {
    const data = generateRows(12_000, (random, row) => {
      const shop = row % 2 === 0 ? (row / 2) % 20 : 20 + (row % 3000);
      return { shop: `shop ${shop}`, y: (shop < 20 ? shop % 5 : 1) + random.normal() };
    });
    const fitted = await train(data, { target: 'y', preset: 'lightgbm', rounds: 3 });
    const splits = listSplits((await fitted.tree(0)).root);
    expect(splits.length).toBeGreaterThan(3);
    expect(Math.max(...splits.map(({ categories }) => categories.length))).toBeLessThan(256);
  });

  test('of format version 1 still opens, and predicts as it did', async () => {
    const { rows, probabilities, labels } = JSON.parse(
      readFileSync('tests/fixtures/version-1-predictions.json', 'utf8'),
    );
    for (const load of [loadModel, loadSmall]) {
      const old = await load('tests/fixtures/models/ours-version-1.json');
      expect(computeMaxAbsoluteError(probabilities, await old.predictProba(rows))).toBeLessThan(1e-12);
      expect(await old.predict(rows)).toEqual(labels);
    }
  });

  test.each([loadModel, loadSmall])('gets a coded error when it is corrupt', async (load) => {
    const text = await exportAsText(model);
    const loadWithChange = (change) => load(JSON.stringify({ ...JSON.parse(text), ...change }));
    for (const length of [0, 1, 30, text.length >> 1, text.length - 4])
      await expectRejection(load(text.slice(0, length)), 'INVALID_MODEL');
    await expectRejection(loadWithChange({ version: 2 }), 'INVALID_MODEL', /version 2.*newer/);
    await expectRejection(loadWithChange({ columns: [] }), 'INVALID_MODEL', /Invalid model/);
    await expectRejection(loadWithChange({ classes: ['one'] }), 'INVALID_MODEL', /class/);
    await expectRejection(
      loadWithChange({ trees: 'AAD/////Dw==' }),
      'INVALID_MODEL',
      /exceeds the remaining/,
    );
    await expectRejection(
      loadWithChange({ details: { decision: { positiveClass: 'none', threshold: 0.5 } } }),
      'INVALID_MODEL',
      /positiveClass/,
    );
    await expectRejection(
      loadModel(text.replace('"details":{', `"details":{"deep":${'['.repeat(1e5)}${']'.repeat(1e5)},`)),
      'INVALID_MODEL',
      /nested/,
    );
    await expectRejection(load(new Uint8Array([1, 2, 3])), 'INVALID_MODEL');
    await expectRejection(load(undefined), 'INVALID_MODEL');
    await expectRejection(load('no-such-model.json'), 'UNREADABLE_FILE', /no-such-model/);
    await expectRejection(load(new Response('', { status: 404 })), 'UNREADABLE_FILE', /404/);
    expect(await (await load(text)).predict(rows)).toEqual(await model.predict(rows));
  });

  test.each([
    ['lightgbm.txt', /left_child=\S+/, 'left_child=0'],
    ['lightgbm.txt', /split_feature=\d/, 'split_feature=7'],
    ['lightgbm.txt', /num_leaves=3/, 'num_leaves=4000000000'],
    ['lightgbm.txt', /end of trees[\s\S]*/, ''],
    ['xgboost.json', /"left_children":\[1/, '"left_children":[0'],
    ['xgboost.json', /"num_feature":"2"/g, '"num_feature":"2000000000"'],
    ['catboost.json', /"float_feature_index": 0/, '"float_feature_index": 3'],
  ])('of another library is rejected when corrupt: %s %s', async (file, pattern, replacement) => {
    const text = readFileSync(`tests/fixtures/models/${file}`, 'utf8');
    expect(text).toMatch(pattern);
    await expectRejection(loadModel(text.replace(pattern, replacement)), 'INVALID_MODEL', /Invalid model/);
  });
});

describe('prediction', () => {
  test('is the same for one row, for many, and in tabboost/predict', async () => {
    const boundaryRows = await makeBoundaryRows(model, rows);
    const predictor = await loadSmall(await model.export());
    const all = await model.predictProba(boundaryRows);
    expect(predictor.predictProba(boundaryRows)).toEqual(all);
    expect(boundaryRows.flatMap((row) => [...predictor.predictProba(row)])).toEqual([...all]);
    expect(boundaryRows.map((row) => predictor.predict(row))).toEqual(await model.predict(boundaryRows));
    expect(await model.predictProba(boundaryRows.slice(0, 1))).toEqual(all.slice(0, 3));
    expect(await model.predict([])).toEqual([]);
  });

  test('takes dense and sparse matrices in tabboost/predict', async () => {
    const x = Float32Array.from(generateRows(600, (random) => random.below(3) * random.below(2)));
    const y = Array.from({ length: 200 }, (_, row) => x[3 * row] - x[3 * row + 2]);
    const fitted = await train({ x, columns: 3, y }, { rounds: 10 });
    const predictor = await loadSmall(await fitted.export());
    const expected = await fitted.predict({ x, columns: 3 });
    expect(predictor.predict({ x, columns: 3 })).toEqual(expected);
    const sparse = {
      rowStarts: Uint32Array.of(0, 3),
      indices: Uint32Array.of(0, 1, 2),
      values: x.slice(0, 3),
    };
    expect(predictor.predict({ x: sparse, columns: 3 })).toEqual(expected.slice(0, 1));
  });

  test('with the first rounds equals a shorter run, and the leaves add up to the score', async () => {
    const data = generateMixedRows(300);
    const [long, short] = [
      await train(data, { ...SINGLE_MODEL_OPTIONS, rounds: 9 }),
      await train(data, { ...SINGLE_MODEL_OPTIONS, rounds: 4 }),
    ];
    expect(await long.predict(data, { rounds: 4 })).toEqual(await short.predict(data));
    const leaves = await short.predictLeaves(data.slice(0, 1));
    const paths = await Promise.all([0, 1, 2, 3].map((tree) => short.decisionPath(data[0], tree)));
    expect(paths.map(({ leaf }) => leaf.leaf)).toEqual([...leaves]);
    const [[base], [score]] = [await short.predictRaw(data, { rounds: 0 }), await short.predictRaw(data)];
    expect(base + sum(paths.map(({ leaf }) => leaf.values[0]))).toBeCloseTo(score, 12);
  });

  test('follows a saved positive class and threshold', async () => {
    const data = generateMixedRows(300, toBinaryLabel);
    const plain = await train(data, { target: 'y', rounds: 10 });
    const probabilities = await plain.predictProba(data);
    const threshold = probabilities.filter((_, index) => index % 2 === 0).sort()[30];
    const bytes = await plain.withDecision({ positiveClass: 'no', threshold }).export();
    const expected = data.map((_, row) => (probabilities[2 * row] >= threshold ? 'no' : 'yes'));
    expect(expected).not.toEqual(await plain.predict(data));
    for (const load of [loadModel, loadSmall])
      expect(await (await load(bytes)).predict(data)).toEqual(expected);
    expect(() => plain.withDecision({ positiveClass: 'maybe', threshold: 0.5 })).toThrow(/positiveClass/);
  });

  test('adds the offset, which SHAP reports as a feature', async () => {
    const data = generateMixedRows(200).map((row) => ({ ...row, shift: row.a }));
    const shifted = await train(data, { target: 'y', offset: 'shift', rounds: 5 });
    const pair = [0, 2.5].map((shift) => ({ ...data[0], shift }));
    const [low, high] = await shifted.predict(pair);
    expect(high - low).toBeCloseTo(2.5, 12);
    const { features, values, baseValues } = await shifted.explain(pair);
    expect([features.at(-1), values.at(-1)]).toEqual(['shift', 2.5]);
    expect(baseValues[0] + sum(values.slice(features.length))).toBeCloseTo(high, 10);
    await expectRejection(shifted.predict([{ ...data[0], shift: null }]), 'INVALID_DATA', /shift/);
    await expectRejection(shifted.export('lightgbm'), 'UNSUPPORTED', /'offset'/);
  });

  test('names the invalid argument of a call', async () => {
    await expectRejection(model.predict(rows, { round: 3 }), 'UNKNOWN_OPTION', /rounds/);
    await expectRejection(model.predict(rows, { rounds: -1 }), 'INVALID_OPTION', /rounds/);
    await expectRejection(model.tree(model.treeCount), 'INVALID_OPTION', /index/);
    await expectRejection(model.export('pickle'), 'INVALID_OPTION', /onnx/);
    await expectRejection(model.partialDependence(rows, 'nothing'), 'UNKNOWN_COLUMN', /nothing/);
    const copy = await loadModel(await model.export());
    copy.dispose();
    await expectRejection(copy.predict(rows), 'DISPOSED');
  });
});

describe('explanations', () => {
  test.each([
    {},
    { growth: 'oblivious' },
    { growth: 'levelwise', bags: 3 },
    { preset: 'catboost' },
    { preset: 'forest', bags: 5 },
  ])('SHAP values add up to the raw scores with %o', async (options) => {
    const fitted = await train(rows, {
      target: 'y',
      ...(options.preset === 'forest' ? {} : { rounds: 6 }),
      ...options,
    });
    const { features, values, baseValues } = await fitted.explain(rows);
    expect(features).toEqual(Object.keys(rows[0]).slice(0, -1));
    const raw = await fitted.predictRaw(rows);
    const sums = raw.map(
      (_, outputIndex) =>
        baseValues[outputIndex % 3] +
        sum(values.subarray(outputIndex * features.length, (outputIndex + 1) * features.length)),
    );
    expect(computeMaxAbsoluteError(sums, raw)).toBeLessThan(1e-10);
  });

  test('importance equals the sums over the trees, and permutation finds the informative columns', async () => {
    const fitted = await train(generateMixedRows(800), { ...SINGLE_MODEL_OPTIONS, rounds: 30 });
    const trees = await Promise.all(
      Array.from({ length: fitted.treeCount }, (_, index) => fitted.tree(index)),
    );
    const splitsOnA = trees
      .flatMap(({ root }) => listSplits(root))
      .filter(({ columns }) => columns[0] === 'a');
    const getImportanceOfA = async (kind) =>
      (await fitted.importance(kind)).find(({ feature }) => feature === 'a').importance;
    expect(await getImportanceOfA('splits')).toBe(splitsOnA.length);
    expect(await getImportanceOfA('gain')).toBeCloseTo(sum(splitsOnA.map(({ gain }) => gain)), 6);
    const shuffled = await fitted.importance('permutation', {
      data: generateMixedRows(500, undefined, 2),
      rows: 400,
    });
    expect(shuffled.at(-1).feature).toBe('c');
    expect(Math.abs(shuffled[3].importance)).toBeLessThan(0.03);
    expect(shuffled[2].importance).toBeGreaterThan(0.5);
  });

  test.each(['size (m²)', 'shop'])(
    'partial dependence on %s is the mean prediction with that value',
    async (feature) => {
      const { values, predictions } = await model.partialDependence(rows, feature, { points: 4 });
      expect(values).toHaveLength(4);
      for (const [point, value] of values.entries()) {
        const probabilities = await model.predictProba(rows.map((row) => ({ ...row, [feature]: value })));
        expect(predictions[point][1]).toBeCloseTo(
          mean(probabilities.filter((_, index) => index % 3 === 1)),
          12,
        );
      }
    },
  );

  test('a tree and a decision path are formatted as text', async () => {
    const imported = await loadModel('tests/fixtures/models/lightgbm.txt');
    expect((await imported.treeText(0)).split('\n').slice(0, 3)).toEqual([
      'size ≤ 0? (missing: yes)',
      '├─ yes: kind is neither a nor d? (missing: no)',
      '│  ├─ yes: leaf 0 adds -0.9654874 (weight 71)',
    ]);
    const getPathTexts = async (row) => (await imported.decisionPath(row, 1)).steps.map(({ text }) => text);
    expect(await getPathTexts({ size: 1, kind: 'a' })).toEqual([
      'size is 1, which is above -0.15',
      'kind is a',
    ]);
    expect(await getPathTexts({ size: null, kind: 'a' })).toEqual(['size is missing']);
  });

  test('a stack predicts in both entries, and rejects unsupported operations', async () => {
    const data = generateMixedRows(200);
    const stack = await train(data, {
      target: 'y',
      stack: { layers: [[{ rounds: 4 }, { rounds: 4, maxDepth: 2 }]], combiner: 'tree', folds: 2 },
    });
    expect((await loadSmall(await stack.export())).predict(data)).toEqual(await stack.predict(data));
    expect((await stack.partialDependence(data, 'side')).values).toHaveLength(4);
    for (const call of [() => stack.explain(data), () => stack.tree(), () => stack.export('onnx')])
      await expectRejection(call(), 'UNSUPPORTED', /stack/);
  });
});

test("permutation importance scores a quantile model at the model's own quantile", async () => {
  const data = generateRows(400, (_, row) => ({ a: row % 2, y: row % 2 }));
  const options = { target: 'y', task: 'regression', rounds: 2, learningRate: 0.3, validation: false };
  const quantile = await train(data, { ...options, quantiles: [0.9] });
  const [low, high] = await quantile.predict(data.slice(0, 2));
  const lowTargets = data.map((row) => ({ ...row, y: -5 }));
  const weighted = lowTargets.map((row) => ({ ...row, w: 1 + 2 * row.a }));
  const [{ importance }] = await quantile.importance('permutation', {
    data: weighted,
    weight: 'w',
    metric: 'quantile',
    repeats: 30,
  });
  // Every prediction is too high, at a loss of 0.1 per unit, and a permutation lowers the weighted mean by
  // (high - low) / 4.
  expect(importance / (high - low)).toBeCloseTo(-0.025, 2);
});
