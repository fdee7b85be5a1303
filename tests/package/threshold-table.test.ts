import fc from 'fast-check';
import { crossValidate, evaluate, ThresholdTable, train } from 'tabboost';
import { describe, expect, test } from 'vitest';

interface ScoredRow {
  score: number;
  isPositive: boolean;
}

const PROPERTY_OPTIONS = { seed: 1, numRuns: 200 };
// A coarse grid, so that scores tie.
const createScores = (min: number, max: number) => fc.integer({ min, max }).map((step) => step / 20);
const createRows = (score: fc.Arbitrary<number>) =>
  fc.array(fc.record({ score, isPositive: fc.boolean() }), { maxLength: 120, size: 'max' });
const signedScores = createScores(-20, 20);

const createTable = (rows: ScoredRow[]) =>
  new ThresholdTable(
    rows.map(({ isPositive }) => isPositive),
    rows.map(({ score }) => score),
  );
const computeSum = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
const getDistinctScores = (rows: ScoredRow[]) =>
  [...new Set(rows.map(({ score }) => score))].sort((a, b) => b - a);

function computeMetricsByBruteForce(rows: ScoredRow[], threshold: number) {
  const countRows = (isPositive: boolean, isPredicted: boolean) =>
    rows.filter((row) => row.isPositive === isPositive && row.score >= threshold === isPredicted).length;
  const [truePositives, falsePositives] = [countRows(true, true), countRows(false, true)];
  const [falseNegatives, trueNegatives] = [countRows(true, false), countRows(false, false)];
  return {
    truePositives,
    falsePositives,
    trueNegatives,
    falseNegatives,
    precision: truePositives / (truePositives + falsePositives),
    recall: truePositives / (truePositives + falseNegatives),
    falsePositiveRate: falsePositives / (falsePositives + trueNegatives),
  };
}

function computeAreaUnderRocCurve(table: ThresholdTable) {
  const { falsePositiveRates: x, truePositiveRates: y } = table.computeRocCurve();
  return computeSum(Array.from(x.subarray(1), (right, i) => ((right - x[i]) * (y[i] + y[i + 1])) / 2));
}

describe('compared with brute force', () => {
  test('getMetrics counts the rows with score >= threshold', () => {
    fc.assert(
      fc.property(createRows(signedScores), createScores(-25, 25), (rows, threshold) => {
        expect(createTable(rows).getMetrics(threshold)).toEqual(computeMetricsByBruteForce(rows, threshold));
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('the ROC and precision-recall curves have one point per distinct score', () => {
    fc.assert(
      fc.property(createRows(signedScores), (rows) => {
        const thresholds = [Infinity, ...getDistinctScores(rows)];
        const expected = thresholds.map((threshold) => computeMetricsByBruteForce(rows, threshold));
        const table = createTable(rows);
        expect(table.computeRocCurve()).toEqual({
          thresholds: Float64Array.from(thresholds),
          falsePositiveRates: Float64Array.from(expected, ({ falsePositiveRate }) => falsePositiveRate),
          truePositiveRates: Float64Array.from(expected, ({ recall }) => recall),
        });
        expect(table.computePrecisionRecallCurve()).toEqual({
          thresholds: Float64Array.from(thresholds.slice(1)),
          precisions: Float64Array.from(expected.slice(1), ({ precision }) => precision),
          recalls: Float64Array.from(expected.slice(1), ({ recall }) => recall),
        });
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('the area under the ROC curve is the fraction of concordant pairs', () => {
    fc.assert(
      fc.property(createRows(signedScores), (rows) => {
        const concordances = rows.flatMap((a) =>
          rows
            .filter((b) => a.isPositive && !b.isPositive)
            .map((b) => (Math.sign(a.score - b.score) + 1) / 2),
        );
        fc.pre(concordances.length > 0);
        const expected = computeSum(concordances) / concordances.length;
        expect(computeAreaUnderRocCurve(createTable(rows))).toBeCloseTo(expected, 10);
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('calibration bins partition the sorted rows, keep ties together and have the target size', () => {
    const options = fc.record({
      bins: fc.integer({ min: 1, max: 30 }),
      minBinRows: fc.integer({ min: 1, max: 15 }),
    });
    fc.assert(
      fc.property(createRows(createScores(0, 20)), options, (rows, { bins, minBinRows }) => {
        const curve = createTable(rows).computeCalibrationCurve({ bins, minBinRows });
        const targetSize = Math.max(minBinRows, rows.length / bins);
        const remaining = rows.toSorted((a, b) => a.score - b.score);
        for (const [index, size] of curve.rowCounts.entries()) {
          const bin = remaining.splice(0, size);
          const positives = bin.filter(({ isPositive }) => isPositive);
          expect(curve.meanProbabilities[index]).toBeCloseTo(
            computeSum(bin.map(({ score }) => score)) / size,
            12,
          );
          expect(curve.positiveFractions[index]).toBe(positives.length / size);
          expect(remaining[0]?.score).not.toBe(bin[size - 1].score);
          expect(size).toBeGreaterThanOrEqual(index > 0 ? targetSize : Math.min(rows.length, targetSize / 2));
          const sizeAboveLowestScore = bin.filter(({ score }) => score > bin[0].score).length;
          expect(sizeAboveLowestScore).toBeLessThan(index > 0 ? targetSize : Infinity);
        }
        expect(remaining).toEqual([]);
      }),
      PROPERTY_OPTIONS,
    );
  });
});

test('calibration uses 20 bins of at least 10 rows by default', () => {
  const getBinSizes = (rowCount: number) => {
    const rows = Array.from({ length: rowCount }, (_, row) => ({
      score: row / rowCount,
      isPositive: row % 2 > 0,
    }));
    return [...createTable(rows).computeCalibrationCurve().rowCounts];
  };
  expect(getBinSizes(1000)).toEqual(Array(20).fill(50));
  expect(getBinSizes(34)).toEqual([14, 10, 10]);
  expect(getBinSizes(35)).toEqual([5, 10, 10, 10]);
});

describe('fromEvaluation', () => {
  const createData = (labels: string[]) =>
    Array.from({ length: 240 }, (_, row) => ({
      x: row,
      y: labels[Math.floor(((row + ((row * 37) % 90)) / 330) * labels.length)],
    }));

  test('matches the AUC of the engine, and skips unlabeled rows', async () => {
    const data = createData(['no', 'yes']);
    const model = await train(data, { target: 'y', rounds: 5 });
    const evaluation = await evaluate(model, [...data, { x: 1, y: null }]);
    const table = ThresholdTable.fromEvaluation(evaluation);
    expect(table.positiveCount).toBe(data.filter(({ y }) => y === 'yes').length);
    expect(table.positiveCount + table.negativeCount).toBe(data.length);
    expect(computeAreaUnderRocCurve(table)).toBeCloseTo(evaluation.metrics.auc, 6);
  });

  test('is one-vs-rest for a multiclass task, and requires positiveClass', async () => {
    const data = createData(['a', 'b', 'c']);
    const evaluation = await crossValidate(data, { target: 'y', rounds: 5, folds: 2 });
    const rows = data.map(({ y }, row) => ({
      score: evaluation.predictions[3 * row + evaluation.classes.indexOf('c')],
      isPositive: y === 'c',
    }));
    expect(ThresholdTable.fromEvaluation(evaluation, 'c')).toEqual(createTable(rows));
    expect(() => ThresholdTable.fromEvaluation(evaluation)).toThrow(
      /positiveClass must be one of \["a","b","c"\]/,
    );
    expect(() => ThresholdTable.fromEvaluation(evaluation, 'd')).toThrow('not "d"');

    const partial = {
      ...evaluation,
      predictions: evaluation.predictions.slice().fill(Number.NaN, 0, 3 * 10),
    };
    expect(ThresholdTable.fromEvaluation(partial, 'c')).toEqual(createTable(rows.slice(10)));
  });
});

const table = new ThresholdTable([0, 1], [0.2, 0.8]);

test.each<[string, string, () => unknown]>([
  ['labels must be an array', 'INVALID_DATA', () => new ThresholdTable(undefined as never, [])],
  ['scores must be an array', 'INVALID_DATA', () => new ThresholdTable([], null as never)],
  ['labels has 2 elements, but scores has 1', 'INVALID_DATA', () => new ThresholdTable([0, 1], [0.5])],
  [
    'labels[1] must be 0, 1 or a boolean, not the number 2',
    'INVALID_DATA',
    () => new ThresholdTable([0, 2], [0, 1]),
  ],
  ['scores[0] must be a finite number, not NaN', 'INVALID_DATA', () => new ThresholdTable([0], [Number.NaN])],
  ['scores contains 1.5', 'INVALID_DATA', () => new ThresholdTable([0], [1.5]).computeCalibrationCurve()],
  [
    'its task is regression',
    'INVALID_DATA',
    () => ThresholdTable.fromEvaluation({ task: 'regression' } as never),
  ],
  ['threshold must be a number, not NaN', 'INVALID_OPTION', () => table.getMetrics(Number.NaN)],
  ['bins', 'INVALID_OPTION', () => table.computeCalibrationCurve({ bins: 0 })],
  ['minBinRows', 'INVALID_OPTION', () => table.computeCalibrationCurve({ minBinRows: 1.5 })],
  ['binCount', 'UNKNOWN_OPTION', () => table.computeCalibrationCurve({ binCount: 5 } as never)],
])('rejects invalid input: %s', (message, code, call) => {
  expect(call).toThrow(expect.objectContaining({ code, message: expect.stringContaining(message) }));
});
