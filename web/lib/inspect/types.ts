type Numbers = ArrayLike<number>;

export interface LossQuery {
  /** 'squared' by default. */
  loss?: 'squared' | 'absolute' | 'huber' | 'quantile' | 'poisson' | 'gamma' | 'tweedie' | 'logistic';
  /** For 'logistic', 0 or 1. */
  targets: Numbers;
  /** Raw scores. Defaults to the optimal constant for every row. */
  scores?: Numbers;
  quantile?: number;
  huberDelta?: number;
  tweediePower?: number;
}

export interface LossInspection {
  /** The best constant raw score, from which boosting starts. */
  constant: number;
  /** The loss's own metric, and its value at the scores. */
  metric: string;
  value: number;
  /** A row's pseudo-residual is minus its gradient. */
  gradients: Float32Array;
  hessians: Float32Array;
}

export interface LineSearchQuery extends LossQuery {
  /** Each row's leaf, from 0, as `predictLeaves` gives it. */
  leaves: Numbers;
}

/** Each array has a value for each leaf, before the learning rate. */
export interface LineSearchInspection {
  /** The mean pseudo-residual. */
  means: Float64Array;
  /** What `lineSearch: 'tree'` multiplies the means by. */
  multiplier: number;
  /** Each leaf's optimal value, as computed by `lineSearch: 'leaf'`. */
  best: Float64Array;
}

export interface SampleQuery {
  gradients: Numbers;
  /** Ones by default. */
  hessians?: Numbers;
  /** 'goss' by default. */
  sampling?: 'uniform' | 'goss' | 'importance';
  sampleRate?: number;
  gossTop?: number;
  gossRest?: number;
  seed?: number;
}

export interface SampleInspection {
  /** Ascending. */
  rows: Uint32Array;
  /** What each of those rows' gradient and hessian is multiplied by. */
  factors: Float32Array;
}

export interface SplitsQuery {
  /** One column. NaN is missing. */
  values: Numbers;
  gradients: Numbers;
  /** Ones by default. */
  hessians?: Numbers;
  l2?: number;
}

export interface SplitsInspection {
  /** One between each pair of adjacent distinct values, ascending. */
  thresholds: Float64Array;
  /** Each threshold's gain when missing values go left, when they go right, and the greater of the two. */
  missingLeft: Float64Array;
  missingRight: Float64Array;
  gains: Float64Array;
}

export interface BinsQuery {
  values: Numbers;
  /** 255 by default. */
  maxBins?: number;
}

export interface BinsInspection {
  /** The edges between the bins. */
  thresholds: Float64Array;
  /** Each row's bin, from 1. Bin 0 holds the missing values. */
  bins: Uint32Array;
}

export interface SketchQuery {
  values: Numbers;
  /** Ones by default. In training they are the hessians. */
  weights?: Numbers;
  /** The number of intervals of equal weight: 255 by default. */
  steps?: number;
}

export interface SketchInspection {
  /** At least `leastBelow` of the weight is below the value, and at most `mostThrough` is at or below it. */
  entries: { value: number; leastBelow: number; mostThrough: number }[];
  /** The thresholds that it proposes: one just above each entry but the last. */
  thresholds: Float64Array;
  totalWeight: number;
}

export interface BundlesQuery {
  columns: readonly Numbers[];
  conflictRate?: number;
}

export interface ColumnBundle {
  /** Indices into `columns`, in the order in which they were added. */
  members: Uint32Array;
  /** A member's bin b is stored as its offset + b. */
  offsets: Uint32Array;
  /** The number of entries dropped because an earlier member occupied the row. */
  conflicts: number;
  /** The merged column. 0 means that every member has its most frequent value. */
  bins: Uint8Array;
}

export interface BundlesInspection {
  /** For each column, each row's bin before bundling. */
  bins: Uint32Array[];
  /** For two columns, the number of rows in which neither has its most frequent value. */
  conflicts: Uint32Array[];
  /** The candidate columns, in the order of greedy assignment. */
  order: Uint32Array;
  /** A column that is in no bundle is stored separately. */
  bundles: ColumnBundle[];
}

export interface StatisticsQuery {
  categories: ArrayLike<string | number | boolean>;
  targets: Numbers;
  /** The weight of the prior, in rows: 1 by default. */
  priorRows?: number;
  seed?: number;
}

export interface StatisticsInspection {
  /** The mean target: the statistic of a category that has not been seen. */
  prior: number;
  /** The rows, in the random order in which they are visited. */
  order: Uint32Array;
  /** Each row's statistic from the rows before it, which is what training uses. */
  ordered: Float64Array;
  /** Each row's statistic from all the rows, which is what a new row of its category gets. */
  whole: Float64Array;
}

export interface RoundsInspection {
  /** For each output, the raw score before the first round. */
  baseScores: Float64Array;
  /** For each round, what it adds to the raw scores, laid out as `predictRaw` lays them out. */
  steps: Float64Array[];
}
