import fc from 'fast-check';
import {
  inspectBins,
  inspectBundles,
  inspectLineSearch,
  inspectLoss,
  inspectRounds,
  inspectSample,
  inspectSketch,
  inspectSplits,
  inspectStatistics,
  train,
} from 'tabboost';
import { describe, expect, test } from 'vitest';
import { sum } from '../support/tables.ts';

const propertyOptions = { seed: 1, numRuns: 40 };
const generateArray = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));
const sampleUniform = (min, max, count, seed) =>
  fc
    .sample(fc.noBias(fc.integer({ min: min * 1000, max: max * 1000 })), { seed, numRuns: count })
    .map((value) => value / 1000);

const x = sampleUniform(0, 10, 200, 1);
const y = sampleUniform(-1, 1, 200, 2).map((noise, row) => Math.sin(x[row]) + noise);
const matrix = { x: Float64Array.from(x), y, columns: 1 };

function expectClose(actual, expected, digits = 5) {
  expect([...actual]).toEqual([...expected].map((value) => expect.closeTo(value, digits)));
}

describe('inspectLoss', () => {
  test('gives the closed forms of the logistic loss', async () => {
    const [targets, scores] = [
      [0, 1, 1, 1],
      [-2, 0, 0.5, 3],
    ];
    const probabilities = scores.map((score) => 1 / (1 + Math.exp(-score)));
    const result = await inspectLoss({ loss: 'logistic', targets, scores });
    expectClose(
      result.gradients,
      probabilities.map((probability, row) => probability - targets[row]),
    );
    expectClose(
      result.hessians,
      probabilities.map((probability) => probability * (1 - probability)),
    );
    expect(result.constant).toBeCloseTo(Math.log(3), 5);
    expect(result.value).toBeCloseTo(
      -sum(probabilities.map((probability, row) => Math.log(targets[row] ? probability : 1 - probability))) /
        4,
      5,
    );
  });

  test('starts from the mean, the median or a quantile', async () => {
    const targets = [1, 2, 3, 4, 90];
    expect(await inspectLoss({ targets })).toMatchObject({
      constant: 20,
      metric: 'rmse',
      gradients: Float32Array.of(19, 18, 17, 16, -70),
    });
    expect((await inspectLoss({ targets, loss: 'absolute' })).constant).toBe(3);
    expect((await inspectLoss({ targets, loss: 'quantile', quantile: 0.3 })).constant).toBe(2);
  });
});

describe('inspectSplits', () => {
  test('matches brute force, with ties and missing values', async () => {
    const row = fc.tuple(
      fc.option(fc.integer({ min: -3, max: 6 }), { nil: Number.NaN }),
      fc.integer({ min: -9, max: 9 }),
      fc.integer({ min: 1, max: 4 }),
    );
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 1, maxLength: 60, size: 'max' }),
      fc.nat(3),
      async (rows, l2) => {
        const [values, gradients, hessians] = generateArray(3, (part) => rows.map((cells) => cells[part]));
        const computeScore = (part) =>
          sum(part.map((cells) => cells[1])) ** 2 / (sum(part.map((cells) => cells[2])) + l2);
        const computeGain = (goesLeft) =>
          Math.max(
            0,
            computeScore(rows.filter(goesLeft)) +
              computeScore(rows.filter((cells) => !goesLeft(cells))) -
              computeScore(rows),
          );
        const distinct = [...new Set(values.filter(Number.isFinite))].sort((a, b) => a - b);
        const thresholds = distinct.slice(1).map((value, index) => (value + distinct[index]) / 2);
        const result = await inspectSplits({ values, gradients, hessians, l2 });
        expectClose(result.thresholds, thresholds);
        expectClose(
          result.missingRight,
          thresholds.map((threshold) => computeGain(([value]) => value <= threshold)),
        );
        expectClose(
          result.missingLeft,
          thresholds.map((threshold) => computeGain(([value]) => !(value > threshold))),
        );
      },
    );
    await fc.assert(property, propertyOptions);
  });

  test.each([
    ['exact', async (splits) => splits.thresholds],
    ['histogram', async () => (await inspectBins({ values: x, maxBins: 7 })).thresholds],
    ['sketch', async () => (await inspectSketch({ values: x, steps: 7 })).thresholds],
  ] as const)(
    'predicts the split that training finds with %s split finding',
    async (method, getCandidates) => {
      const splits = await inspectSplits({
        values: x,
        gradients: (await inspectLoss({ targets: y })).gradients,
      });
      const proposed = [...(await getCandidates(splits))];
      const gains = proposed.map((threshold) => splits.gains[splits.thresholds.indexOf(threshold)]);
      const { root } = await (
        await train(matrix, { preset: 'tree', maxDepth: 1, splits: method, maxBins: 7 })
      ).tree();
      expect(root).toMatchObject({
        threshold: proposed[gains.indexOf(Math.max(...gains))],
        gain: expect.closeTo(Math.max(...gains), 3),
      });
    },
  );
});

test('inspectBins gives bins of equal count, and bin 0 to missing values', async () => {
  const { thresholds, bins } = await inspectBins({
    values: [8, 7, 6, 5, Number.NaN, 4, 3, 2, 1],
    maxBins: 4,
  });
  expect([...thresholds]).toEqual([2.5, 4.5, 6.5]);
  expect([...bins]).toEqual([4, 4, 3, 3, 0, 2, 2, 1, 1]);
});

test('inspectSketch steps evenly through the weight, and bounds each rank', async () => {
  const values = sampleUniform(0, 1000, 5000, 3);
  const weights = values.map((value) => (value > 800 ? 20 : 1));
  const { entries, totalWeight } = await inspectSketch({ values, weights, steps: 10 });
  expect(totalWeight).toBe(sum(weights));
  expect(entries).toHaveLength(11);
  for (const [step, { value, leastBelow, mostThrough }] of entries.entries()) {
    const cumulativeWeight = sum(weights.filter((_, row) => values[row] <= value));
    expect(cumulativeWeight).toBeGreaterThan(leastBelow);
    expect(cumulativeWeight).toBeLessThanOrEqual(mostThrough);
    expect(Math.abs(cumulativeWeight / totalWeight - step / 10)).toBeLessThan(0.02);
  }
});

describe('inspectSample', () => {
  test('keeps the top rows of GOSS, and weights the sampled ones by (1 - a) / b', async () => {
    const gradients = generateArray(100, (row) => (row % 2 ? row : -row));
    const { rows, factors } = await inspectSample({ gradients, gossTop: 0.2, gossRest: 0.1, seed: 3 });
    expect([...rows.subarray(10)]).toEqual(generateArray(20, (index) => 80 + index));
    expect([...factors]).toEqual([...generateArray(10, () => 8), ...generateArray(20, () => 1)]);
    expect((await inspectSample({ gradients, seed: 4 })).rows).not.toEqual(rows);
  });

  test.each(['goss', 'importance'] as const)('estimates a sum without bias by %s', async (sampling) => {
    const gradients = x.map((value) => value ** 2);
    const samples = await Promise.all(
      generateArray(400, (seed) => inspectSample({ gradients, sampling, seed })),
    );
    const estimates = samples.map(({ rows, factors }) =>
      sum(factors.map((factor, index) => factor * gradients[rows[index]])),
    );
    expect(sum(estimates) / 400 / sum(gradients)).toBeCloseTo(1, 1);
    expect(samples[0].rows.length).toBeLessThan(130);
  });
});

test('inspectLineSearch gives the leaves that training makes, and each leaf its median', async () => {
  const model = await train(matrix, {
    preset: 'friedman',
    loss: 'absolute',
    lineSearch: 'tree',
    rounds: 1,
    learningRate: 1,
  });
  const leaves = await model.predictLeaves(matrix);
  const { constant } = await inspectLoss({ loss: 'absolute', targets: y });
  const { means, multiplier, best } = await inspectLineSearch({ loss: 'absolute', targets: y, leaves });
  expectClose(
    await model.predictRaw(matrix),
    generateArray(200, (row) => constant + multiplier * means[leaves[row]]),
    4,
  );
  for (const [leaf, step] of best.entries()) {
    const residualSigns = y
      .filter((_, row) => leaves[row] === leaf)
      .map((target) => Math.sign(Number((target - constant - step).toFixed(9))));
    expect(Math.abs(sum(residualSigns))).toBeLessThanOrEqual(1);
  }
});

test('inspectBundles counts conflicts, and overwrites only the cells that it reports', async () => {
  const cells = fc.array(fc.tuple(fc.nat(39), fc.integer({ min: 1, max: 3 })), {
    minLength: 2,
    maxLength: 5,
  });
  let bundleCount = 0;
  const property = fc.asyncProperty(
    fc.array(cells, { minLength: 2, maxLength: 9 }),
    fc.nat(3),
    async (nonZeroCells, maxConflicts) => {
      const columns = nonZeroCells.map((pairs) => generateArray(40, (row) => new Map(pairs).get(row) ?? 0));
      const { bins, conflicts, bundles } = await inspectBundles({
        columns,
        conflictRate: (maxConflicts + 0.5) / 40,
      });
      const countConflicts = (first, second) =>
        first === second ? 0 : first.filter((value, row) => value && second[row]).length;
      expect(conflicts.map((counts) => [...counts])).toEqual(
        columns.map((first) => columns.map((second) => countConflicts(first, second))),
      );
      for (const bundle of bundles) {
        const overwrittenCounts = [...bundle.members].map(
          (member, index) =>
            columns[member].filter(
              (value, row) => value && bundle.bins[row] !== bundle.offsets[index] + bins[member][row],
            ).length,
        );
        expect(sum(overwrittenCounts)).toBe(bundle.conflicts);
        expect(bundle.conflicts).toBeLessThanOrEqual(maxConflicts);
      }
      bundleCount += bundles.length;
    },
  );
  await fc.assert(property, propertyOptions);
  expect(bundleCount).toBeGreaterThan(20);
});

test('inspectStatistics matches the definition', async () => {
  const rows = fc.array(
    fc.tuple(fc.constantFrom('a', 'b', '__proto__', 7), fc.integer({ min: -5, max: 20 })),
    { minLength: 1, maxLength: 40 },
  );
  const property = fc.asyncProperty(
    rows,
    fc.integer({ min: 1, max: 4 }),
    fc.nat(),
    async (pairs, priorRows, seed) => {
      const [categories, targets] = generateArray(2, (part) => pairs.map((pair) => pair[part]));
      const { order, ordered, whole, prior } = await inspectStatistics({
        categories,
        targets,
        priorRows,
        seed,
      });
      const computeEncoding = (row, rowIndices) => {
        const sameCategory = [...rowIndices].filter((other) => categories[other] === categories[row]);
        return (
          (sum(sameCategory.map((other) => targets[other])) + priorRows * prior) /
          (sameCategory.length + priorRows)
        );
      };
      expect(prior).toBeCloseTo(sum(targets) / targets.length, 9);
      expect(order.toSorted()).toEqual(Uint32Array.from(targets.keys()));
      expectClose(
        ordered,
        targets.map((_, row) => computeEncoding(row, order.subarray(0, order.indexOf(row)))),
        4,
      );
      expectClose(
        whole,
        targets.map((_, row) => computeEncoding(row, order)),
        4,
      );
    },
  );
  await fc.assert(property, propertyOptions);
});

test.each([{ preset: 'xgboost' }, { preset: 'catboost' }, { folds: 3, earlyStopping: false }] as const)(
  'inspectRounds adds up to the raw scores after every round, with %o',
  async (options) => {
    const model = await train(
      { ...matrix, y: x.map((value) => Math.floor(value) % 3) },
      { ...options, task: 'multiclass', rounds: 4 },
    );
    const { baseScores, steps } = await inspectRounds(model, matrix);
    expect(steps).toHaveLength(model.rounds);
    let scores = generateArray(600, (cell) => baseScores[cell % 3]);
    for (const [round, step] of steps.entries()) {
      scores = scores.map((score, cell) => score + step[cell]);
      expectClose(scores, await model.predictRaw(matrix, { rounds: round + 1 }));
    }
  },
);

test.each([
  [() => inspectLoss(undefined), 'INVALID_OPTION', /takes an object/],
  [() => inspectLoss({ targets: [] }), 'INVALID_DATA', /targets/],
  [() => inspectLoss({ targets: [1, Number.NaN] }), 'INVALID_DATA', /Row 2 of targets/],
  [() => inspectLoss({ targets: [0, 2], loss: 'logistic' }), 'INVALID_TARGET', /row 2/],
  [() => inspectLoss({ targets: [1], scores: [1, 2] }), 'INVALID_DATA', /scores has 2 values/],
  [() => inspectLoss({ targets: new Float32Array(1_000_001) }), 'LIMIT_EXCEEDED', /1000000 rows/],
  [() => inspectLineSearch({ targets: [1], leaves: [-1] }), 'INVALID_DATA', /leaves/],
  [() => inspectSplits({ values: [1], gradients: [1], hessians: [-1] }), 'INVALID_DATA', /hessians/],
  [() => inspectBins({ values: [1], bins: 3 }), 'UNKNOWN_OPTION', /maxBins/],
  [() => inspectSample({ gradients: [1], gossTop: 1 }), 'INVALID_OPTION', /gossTop/],
  [
    () => inspectSample({ gradients: [1], gossTop: 0.6, gossRest: 0.6 }),
    'INCOMPATIBLE_OPTIONS',
    /more than 1/,
  ],
  [() => inspectBundles({ columns: [[1], [1, 2]] }), 'INVALID_DATA', /column 2/],
  [() => inspectRounds({}, matrix), 'INVALID_MODEL', /Model/],
])('rejects invalid input %#', async (call, code, message) => {
  await expect(call()).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});
