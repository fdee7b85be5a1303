// Calls a user's custom loss and metrics, and validates what they return.
import type { CustomMetricValue } from '../bindings/engine.generated.ts';
import { createOptionError } from './options.ts';
import type { CustomLoss, CustomMetric, MetricFunction, ScoredRows } from './types.ts';

function toValidDerivatives(
  name: 'gradients' | 'hessians',
  values: ArrayLike<number> | undefined,
  expectedLength: number,
): Float32Array {
  if (values?.length !== expectedLength) {
    throw createOptionError(
      `The custom loss must return { gradients, hessians }, each with ${expectedLength} numbers: one for each score.`,
    );
  }
  const min = name === 'hessians' ? 0 : -Infinity;
  const derivatives = new Float32Array(values);
  const invalidIndex = derivatives.findIndex((value) => !(Number.isFinite(value) && value >= min));
  if (invalidIndex < 0) return derivatives;
  throw createOptionError(
    `The custom loss returned ${name}[${invalidIndex}] = ${values[invalidIndex]}. It must be finite${min === 0 ? ' and not negative' : ''}.`,
  );
}

export async function computeCustomGradients(
  loss: CustomLoss,
  rows: ScoredRows,
): Promise<[gradients: Float32Array, hessians: Float32Array]> {
  const scoreCount = rows.scores.length;
  const { gradients, hessians = new Float32Array(scoreCount).fill(1) } = (await loss(rows)) ?? {};
  return [
    toValidDerivatives('gradients', gradients, scoreCount),
    toValidDerivatives('hessians', hessians, scoreCount),
  ];
}

/** Each metric may keep or modify its rows, so all but the last get a copy. */
export async function computeCustomMetrics(
  metrics: CustomMetric[],
  trainRows?: ScoredRows,
  validationRows?: ScoredRows,
): Promise<CustomMetricValue[]> {
  const values: CustomMetricValue[] = [];
  for (const [index, { name, compute, decides, higherIsBetter }] of metrics.entries()) {
    const computeValue = async (rows: ScoredRows): Promise<number> => {
      const ownRows = index < metrics.length - 1 ? structuredClone(rows) : rows;
      const value = await compute(ownRows as Parameters<MetricFunction>[0]);
      if (typeof value === 'number') return value;
      throw createOptionError(`The metric '${name}' must return a number, not ${String(value)}.`);
    };
    values.push({
      name,
      train: trainRows ? await computeValue(trainRows) : Number.NaN,
      validation: validationRows && (await computeValue(validationRows)),
      controlsEarlyStopping: Boolean(decides),
      isHigherBetter: Boolean(higherIsBetter),
    });
  }
  return values;
}
