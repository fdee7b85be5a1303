// Estimates squared bias and variance by fitting one model configuration to independent samples of a
// distribution.
import type { TemplateResult } from 'lit';
import type { TrainOptions } from 'tabboost';
import {
  CURVE_GRID,
  computeMean,
  computeMeanSquaredError,
  createArray,
  createLine,
  createScatter,
  generateRegressionData,
  type LabeledMatrix,
  predictRawScores,
  Random,
  renderFigure,
  toPoints,
  trainModel,
} from '../shell/toolkit.ts';

export interface BiasVarianceDecomposition {
  fits: Float64Array[];
  average: Float64Array;
  squaredBias: number;
  variance: number;
}

const computeTrueValue = (x: number): number => 1.1 * Math.sin(2 * Math.PI * x);
const TRUE_CURVE = CURVE_GRID.x.map(computeTrueValue);

export function generateSamples(sampleCount: number, rowCount: number, noise: number): LabeledMatrix[] {
  return createArray(sampleCount, (seed) =>
    generateRegressionData(computeTrueValue, rowCount, noise, new Random(seed)),
  );
}

export async function decomposeError(
  samples: LabeledMatrix[],
  options: TrainOptions,
): Promise<BiasVarianceDecomposition> {
  const fits: Float64Array[] = [];
  for (const [seed, sample] of samples.entries())
    fits.push(await predictRawScores(await trainModel(sample, { ...options, seed }), CURVE_GRID));
  const average = TRUE_CURVE.map((_, index) => computeMean(fits.map((scores) => scores[index])));
  return {
    fits,
    average,
    squaredBias: computeMeanSquaredError(average, TRUE_CURVE),
    variance: computeMean(fits.map((scores) => computeMeanSquaredError(scores, average))),
  };
}

export function renderDecomposition(
  { fits, average }: BiasVarianceDecomposition,
  sample: LabeledMatrix,
  modelName: string,
): TemplateResult {
  return renderFigure({
    label: `${fits.length} ${modelName}s, each trained on its own sample, around the true curve`,
    y: [-2.1, 2.1],
    height: 280,
    marks: [
      createScatter(toPoints(sample.x, sample.y), {
        color: 'muted',
        size: 5,
        opacity: 0.6,
        name: 'One sample',
      }),
      ...fits.map((scores, index) =>
        createLine(toPoints(CURVE_GRID.x, scores), {
          size: 1,
          opacity: 0.3,
          name: index === 0 ? `A ${modelName} per sample` : undefined,
        }),
      ),
      createLine(toPoints(CURVE_GRID.x, average), { color: 1, name: 'Their average' }),
      createLine(toPoints(CURVE_GRID.x, TRUE_CURVE), {
        color: 'ink',
        size: 1.5,
        dashed: true,
        name: 'Truth',
      }),
    ],
  });
}
