// A model's held-out score under its decision threshold.
import type { Label } from '../table/encoded-data.ts';
import type { Decision, Score } from './types.ts';

/** The upper edge of the second class's probability, then the held-out weight of the first class and the second. */
type ProbabilityBin = [number, number, number];

/** For each class, its weight where the second class's probability is below `edge`, interpolated within a bin. */
function sumWeightsBelow(bins: readonly ProbabilityBin[], edge: number): number[] {
  const sums = [0, 0];
  let lowerEdge = 0;
  for (const [upperEdge, ...weights] of bins) {
    const fraction = Math.min(1, Math.max(0, (edge - lowerEdge) / (upperEdge - lowerEdge)));
    for (const index of sums.keys()) sums[index] += fraction * weights[index];
    lowerEdge = upperEdge;
  }
  return sums;
}

function computeThresholdMetrics(
  bins: readonly ProbabilityBin[],
  positiveIndex: number,
  threshold: number,
): Score['metrics'] {
  const totalWeights = sumWeightsBelow(bins, 1);
  const weightsBelow = sumWeightsBelow(bins, positiveIndex === 1 ? threshold : 1 - threshold);
  const correctWeights = [weightsBelow[0], totalWeights[1] - weightsBelow[1]];
  const errorWeight = weightsBelow[1] + totalWeights[0] - weightsBelow[0];
  return {
    accuracy: 1 - errorWeight / (totalWeights[0] + totalWeights[1]),
    f1: (2 * correctWeights[positiveIndex]) / (2 * correctWeights[positiveIndex] + errorWeight),
  };
}

/** Metrics that depend on the decision are computed again from `bins`, or left out where the file has none. */
export function applyDecision(
  score: Score | undefined,
  decision: Decision | undefined,
  classes: readonly Label[],
  bins: unknown,
): Score | undefined {
  if (!score || !decision) return score;
  const positiveIndex = classes.indexOf(decision.positiveClass);
  const isBinary = classes.length === 2;
  if (isBinary && positiveIndex === 1 && decision.threshold === 0.5) return score;
  const hasBins = Array.isArray(bins) && bins.every(Array.isArray);
  const recomputed = hasBins
    ? computeThresholdMetrics(bins as ProbabilityBin[], positiveIndex, decision.threshold)
    : {};
  const staleMetricNames = [
    'accuracy',
    'f1',
    ...(isBinary && positiveIndex === 0 ? ['averagePrecision'] : []),
  ];
  const metrics = Object.entries(score.metrics ?? {})
    .filter(([name]) => name in recomputed || !staleMetricNames.includes(name))
    .map(([name, value]) => [name, recomputed[name] ?? value]);
  return { ...score, metrics: Object.fromEntries(metrics) };
}
