// Synthetic datasets with one or two features in [0, 1].
import { createArray } from '../utils/arrays.ts';
import { clamp } from '../utils/clamp.ts';
import type { Random } from './random.ts';

/** A row-major matrix in the form that `train` accepts. */
export interface FeatureMatrix {
  x: Float64Array;
  columns: number;
}

export interface LabeledMatrix extends FeatureMatrix {
  y: Float64Array;
}

/** Each element of `rows` holds `columns` feature values followed by the target. */
export function toLabeledMatrix(rows: readonly number[][], columns: number): LabeledMatrix {
  return {
    x: Float64Array.from(rows.flatMap((row) => row.slice(0, columns))),
    y: Float64Array.from(rows, (row) => row[columns]),
    columns,
  };
}

export const TARGET_FUNCTIONS = {
  wave: (x: number): number => 1.1 * Math.sin(9 * x) * (1 - 0.35 * x),
  steps: (x: number): number => (x < 0.22 ? -0.9 : x < 0.5 ? 0.4 : x < 0.72 ? -0.3 : 1),
};

/** Returns rows sorted by x. `noise` is the standard deviation of the Gaussian noise on the target. */
export function generateRegressionData(
  targetFunction: (x: number) => number,
  rowCount: number,
  noise: number,
  random: Random,
): LabeledMatrix {
  const xs = createArray(rowCount, () => random.nextUniform()).sort((a, b) => a - b);
  return toLabeledMatrix(
    xs.map((x) => [x, targetFunction(x) + noise * random.nextNormal()]),
    1,
  );
}

const fromPolar = (radius: number, angle: number): number[] => [
  radius * Math.cos(angle),
  radius * Math.sin(angle),
];

/** Each function samples a point of class `label` (0 or 1) in [-1, 1]². */
export const CLASS_SAMPLERS = {
  spiral(label: number, random: Random): number[] {
    const radius = Math.sqrt(0.01 + 0.99 * random.nextUniform());
    return fromPolar(0.88 * radius, Math.PI * (3 * radius + label));
  },
  circles: (label: number, random: Random): number[] =>
    fromPolar(
      label ? 0.4 * Math.sqrt(random.nextUniform()) : 0.62 + 0.24 * random.nextUniform(),
      2 * Math.PI * random.nextUniform(),
    ),
  xor(label: number, random: Random): number[] {
    const xSign = random.nextUniform() < 0.5 ? -1 : 1;
    return [xSign, label ? -xSign : xSign].map((sign) => sign * (0.04 + 0.84 * random.nextUniform()));
  },
  moons(label: number, random: Random): number[] {
    const [x, y] = fromPolar(0.56, Math.PI * random.nextUniform());
    return label ? [x + 0.28, 0.16 - 1.3 * y] : [x - 0.28, 1.3 * y - 0.16];
  },
};

export function generateClassificationData(
  shape: keyof typeof CLASS_SAMPLERS,
  rowCount: number,
  noise: number,
  random: Random,
): LabeledMatrix {
  const scaleAndAddNoise = (value: number): number =>
    clamp(0.5 + value / 2 + 0.11 * noise * random.nextNormal(), 0.01, 0.99);
  return toLabeledMatrix(
    createArray(rowCount, (row) => [
      ...CLASS_SAMPLERS[shape](row % 2, random).map(scaleAndAddNoise),
      row % 2,
    ]),
    2,
  );
}

/** Returns the cell centers of a uniform grid over [0, 1] or [0, 1]², row-major from the top left. */
export function createGrid(resolution: number, columns: number): FeatureMatrix {
  const getCellCenter = (index: number): number => (index + 0.5) / resolution;
  const coordinates =
    columns === 1
      ? createArray(resolution, getCellCenter)
      : createArray(resolution ** 2, (cell) => [
          getCellCenter(cell % resolution),
          1 - getCellCenter(Math.floor(cell / resolution)),
        ]).flat();
  return { x: Float64Array.from(coordinates), columns };
}
