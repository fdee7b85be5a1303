// Seeded tables with a known generating function, and helpers for the training tests.
import type { Model } from 'tabboost';
import { expect } from 'vitest';

export function createRandom(seed) {
  let state = (seed * 2654435761 + 1) >>> 0;
  const uniform = () => {
    state = (state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
  return {
    uniform,
    below: (count) => Math.floor(uniform() * count),
    normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
  };
}

export function generateRows(rowCount, makeRow, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: rowCount }, (_, index) => makeRow(random, index));
}

const EFFECTS = { north: -1, east: 0, south: 0.5, west: 1.5 };

/** `y` is `label(signal + noise)`. The signal's standard deviation is about 1.8, and the noise's is 0.3. */
export function generateMixedRows(count, label = (value) => value, seed = 1) {
  return generateRows(
    count,
    (random) => {
      const [a, b, c] = [random.normal(), random.normal(), random.normal()];
      const side = Object.keys(EFFECTS)[random.below(4)];
      const signal = a + 1.5 * Math.sin(b) + (a > 0 && b > 0 ? 0.5 : 0) + EFFECTS[side];
      return { a, b, c: c > 1 ? null : c, side, y: label(signal + 0.3 * random.normal(), random) };
    },
    seed,
  );
}

export const toBinaryLabel = (value) => (value > 0.4 ? 'yes' : 'no');
export const toClassLabel = (value) => (value < -0.5 ? 'low' : value < 1.2 ? 'mid' : 'top');
export const LABEL_FUNCTIONS = {
  regression: (value) => value,
  binary: toBinaryLabel,
  multiclass: toClassLabel,
};

/** One model on every row, with no sampling or validation split. */
export const SINGLE_MODEL_OPTIONS = { target: 'y', preset: 'lightgbm', minLeafRows: 1 };

export const matchError = (code: string, message: RegExp) => ({
  code,
  message: expect.stringMatching(message),
});

export const sum = (values) => Array.from(values).reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const computeMaxAbsoluteError = (first, second) =>
  first.length === second.length
    ? Array.from(first).reduce(
        (maximum, value, index) => Math.max(maximum, Math.abs(value - second[index])),
        0,
      )
    : Number.NaN;

/** RMSE or error rate, computed independently of the engine's metrics. */
export async function computeError(model: Model, rows) {
  const predicted = await model.predict(rows);
  if (model.task === 'regression')
    return Math.sqrt(mean(rows.map(({ y }, row) => (y - predicted[row]) ** 2)));
  return mean(rows.map(({ y }, row) => Number(y !== predicted[row])));
}

export const exportAsText = async (model: Model) => new TextDecoder().decode(await model.export());
