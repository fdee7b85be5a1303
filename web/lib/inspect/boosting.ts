import type { LossQuery as EngineLossQuery } from '../bindings/inspect.generated.ts';
import { TabboostError } from '../errors.ts';
import { requireChoice, requireInteger } from '../validate-options.ts';
import { loadInspectModule } from './module.ts';
import type {
  LineSearchInspection,
  LineSearchQuery,
  LossInspection,
  LossQuery,
  SampleInspection,
  SampleQuery,
} from './types.ts';
import { parseNumbers, parseWeights, validateQuery, validateRange } from './validation.ts';

const LOSSES = [
  'squared',
  'absolute',
  'huber',
  'quantile',
  'poisson',
  'gamma',
  'tweedie',
  'logistic',
] as const;
const LOSS_KEYS = ['loss', 'targets', 'scores', 'quantile', 'huberDelta', 'tweediePower'];
const SAMPLERS = ['uniform', 'goss', 'importance'] as const;

function validateLossQuery(query: LossQuery): EngineLossQuery {
  const targets = parseNumbers('targets', query.targets, 'finite');
  validateRange('quantile', query.quantile, [0, 1]);
  validateRange('huberDelta', query.huberDelta, [0, Infinity]);
  validateRange('tweediePower', query.tweediePower, [1, 2]);
  return {
    ...query,
    loss: requireChoice('loss', query.loss ?? 'squared', LOSSES),
    targets,
    scores:
      query.scores === undefined ? undefined : parseNumbers('scores', query.scores, 'finite', targets.length),
  };
}

/** A loss at some scores: its value, and each row's gradient and hessian. */
export async function inspectLoss(query: LossQuery): Promise<LossInspection> {
  validateQuery(query, LOSS_KEYS);
  const lossQuery = validateLossQuery(query);
  return (await loadInspectModule()).inspectLoss(lossQuery);
}

/** The line search step of a tree with the given leaf assignment, from the given scores. */
export async function inspectLineSearch(query: LineSearchQuery): Promise<LineSearchInspection> {
  validateQuery(query, [...LOSS_KEYS, 'leaves']);
  const lossQuery = validateLossQuery(query);
  const leaves = parseNumbers('leaves', query.leaves, 'leaf', lossQuery.targets.length);
  return (await loadInspectModule()).inspectLineSearch(lossQuery, Uint32Array.from(leaves));
}

/** The rows that a sampler selects for one tree, and their weight multipliers. */
export async function inspectSample(query: SampleQuery): Promise<SampleInspection> {
  validateQuery(query, ['gradients', 'hessians', 'sampling', 'sampleRate', 'gossTop', 'gossRest', 'seed']);
  const { sampling = 'goss', sampleRate = 0.5, gossTop = 0.2, gossRest = 0.1, seed = 0 } = query;
  const gradients = parseNumbers('gradients', query.gradients, 'finite');
  validateRange('sampleRate', sampleRate, [0, 1], [1]);
  validateRange('gossTop', gossTop, [0, 1]);
  validateRange('gossRest', gossRest, [0, 1]);
  if (gossTop + gossRest > 1) {
    throw new TabboostError(
      'INCOMPATIBLE_OPTIONS',
      `gossTop (${gossTop}) and gossRest (${gossRest}) add up to more than 1.`,
    );
  }
  const validated = {
    gradients,
    hessians: parseWeights('hessians', query.hessians, gradients.length),
    sampling: requireChoice('sampling', sampling, SAMPLERS),
    seed: requireInteger('seed', seed, 0),
  };
  return (await loadInspectModule()).inspectSample({ ...validated, sampleRate, gossTop, gossRest });
}
