import { requireInteger } from '../validate-options.ts';
import { loadInspectModule } from './module.ts';
import type {
  BinsInspection,
  BinsQuery,
  SketchInspection,
  SketchQuery,
  SplitsInspection,
  SplitsQuery,
} from './types.ts';
import { parseNumbers, parseWeights, validateQuery, validateRange } from './validation.ts';

/** The gain of splitting the rows at every threshold of one column. */
export async function inspectSplits(query: SplitsQuery): Promise<SplitsInspection> {
  validateQuery(query, ['values', 'gradients', 'hessians', 'l2']);
  const values = parseNumbers('values', query.values, 'cell');
  const gradients = parseNumbers('gradients', query.gradients, 'finite', values.length);
  const hessians = parseWeights('hessians', query.hessians, values.length);
  const { l2 = 0 } = query;
  validateRange('l2', l2, [0, Infinity], [0]);
  return (await loadInspectModule()).inspectSplits({ values, gradients, hessians, l2 });
}

/** The quantile bins that `splits: 'histogram'` computes for a column. */
export async function inspectBins(query: BinsQuery): Promise<BinsInspection> {
  validateQuery(query, ['values', 'maxBins']);
  const values = parseNumbers('values', query.values, 'cell');
  const maxBins = requireInteger('maxBins', query.maxBins ?? 255, 2, 256);
  return (await loadInspectModule()).inspectBins(values, maxBins);
}

/** The weighted quantile sketch from which `splits: 'sketch'` takes a tree's thresholds. */
export async function inspectSketch(query: SketchQuery): Promise<SketchInspection> {
  validateQuery(query, ['values', 'weights', 'steps']);
  const values = parseNumbers('values', query.values, 'cell');
  const weights = parseWeights('weights', query.weights, values.length);
  const steps = requireInteger('steps', query.steps ?? 255, 2, 256);
  return (await loadInspectModule()).inspectSketch(values, weights, steps);
}
