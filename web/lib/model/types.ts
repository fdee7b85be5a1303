import type { Data } from '../dataset/index.ts';
import type { EngineOptions } from '../options.generated.ts';
import type { ColumnSpec, Label } from '../table/encoded-data.ts';

/** A label or a number; for several quantiles or targets, one for each. */
export type Prediction = Label | Label[];

export interface ModelColumn {
  name: string;
  kind: ColumnSpec['kind'];
  /** In the order of their codes. Empty unless the kind is 'category'. */
  categories: readonly string[];
}

export interface HistoryEntry {
  /** 1-based. */
  round: number;
  train: Record<string, number>;
  validation: Record<string, number>;
}

/** `predict` returns `positiveClass` if its probability is at least `threshold`, else the most probable other class. */
export interface Decision {
  positiveClass: Label;
  threshold: number;
}

export interface Score {
  /** 'forward' is on the latest rows by a date column. It is used when they score worse than a shuffled holdout. */
  kind: 'validation' | 'out-of-bag' | 'forward';
  metrics: Record<string, number>;
}

/** The hyperparameters of one model: a member of a stack, or a trial of a search. */
export type ModelOptions = Omit<EngineOptions, 'stack' | 'effort' | 'timeLimit' | 'threads' | 'init'>;

export interface LeaderboardEntry {
  /** 1-based, in order of execution. */
  trial: number;
  options: ModelOptions;
  metric: string;
  /** The validation score. */
  score: number;
  rounds: number;
  /** 'dropped' was pruned; 'cut' timed out or was stopped. */
  status: 'finished' | 'dropped' | 'cut';
  /** Its weight in the final model. Zero until the search ends. */
  weight: number;
}

export interface CallOptions {
  /** The number of cores, by default. */
  threads?: number;
  signal?: AbortSignal;
}

/** How to handle cells that hold an unknown category, or an unreadable number or date. */
export interface MismatchOptions {
  /** Reads such cells as missing however many there are, instead of failing with DATA_MISMATCH. */
  allowMismatch?: boolean;
  /** Called with one sentence for each column that has such cells, also before DATA_MISMATCH is thrown. */
  onNote?: (note: string) => void;
}

/** `notes` holds the sentences that `onNote` receives. It is not enumerable. */
export type WithNotes<Result> = Result & { readonly notes: string[] };

export interface DataCallOptions extends CallOptions, MismatchOptions {}

export interface PredictOptions extends DataCallOptions {
  /** Uses only the first `rounds` boosting rounds. */
  rounds?: number;
}

/** SHAP values. For each row and output, the base value plus the values is the raw score. */
export interface Explanation {
  rowCount: number;
  /** The model's features, followed by its offset column if it has one. */
  features: string[];
  /** One for each class of a multiclass model. A binary model has one: the log-odds of its second class. */
  outputCount: number;
  /** For each output, its mean raw score over the training rows. */
  baseValues: Float64Array;
  /** The value of feature f for output o of row r is at `(r * outputCount + o) * features.length + f`. */
  values: Float64Array;
}

export interface Importance {
  feature: string;
  /** The total gain, the number of splits, or how much the metric worsens when the column is permuted. */
  importance: number;
  /** Its fraction of the sum of the positive importances. */
  share: number;
}

export interface SampleOptions extends DataCallOptions {
  /** The maximum number of rows. Larger data is subsampled at random. */
  rows?: number;
  seed?: number;
}

export interface PermutationOptions extends SampleOptions {
  /** Labeled rows, preferably held out from training. */
  data: Data;
  /** By default, log loss for classes, NDCG for ranking and RMSE otherwise. */
  metric?: string;
  /** The number of permutations of each column: 3 by default. */
  repeats?: number;
  /** The model's own target, by default. */
  target?: string | string[];
  weight?: string;
  /** The query of each row, for ranking. */
  group?: string;
}

export interface DependenceOptions extends SampleOptions {
  /** The maximum grid size. The grid is quantiles of the column, or its most frequent categories. 24 by default. */
  points?: number;
}

export interface PartialDependence {
  feature: string;
  kind: ColumnSpec['kind'];
  /** Numbers, categories, or dates as milliseconds since 1970. */
  values: (number | string)[];
  /** For each value, the mean of a row of `predictProba` for classes, or of the predicted numbers. */
  predictions: number[][];
}

interface TreeNodeBase {
  /** The sum of the training weights that reached the node. */
  cover: number;
  /** What a leaf adds to each of the tree's outputs. For a split, the weighted mean of its leaves. */
  values: number[];
}

export interface TreeLeaf extends TreeNodeBase {
  kind: 'leaf';
  /** The leaf index, as `predictLeaves` returns it. */
  leaf: number;
}

export interface TreeSplit extends TreeNodeBase {
  kind: 'split';
  /** The condition for going left, as text. */
  question: string;
  /** One column, or the columns of a feature cross. */
  columns: string[];
  /** The feature that is tested: the column itself, a part of its date, or the target encoding of a feature cross. */
  input: 'column' | 'year' | 'month' | 'weekday' | 'hour' | 'statistic' | 'nonzero value';
  /** A number goes left when it is at most this. */
  threshold?: number;
  /** Instead of a threshold: the categories that go left. */
  categories?: string[];
  /** Where a missing value or an unseen category goes. */
  missingLeft: boolean;
  gain: number;
  left: TreeNode;
  right: TreeNode;
}

export type TreeNode = TreeLeaf | TreeSplit;

export interface Tree {
  index: number;
  /** 1-based, as in `history`. */
  round: number;
  /** The raw scores that it adds to. In a multiclass model these index `classes`. */
  outputs: number[];
  leafCount: number;
  root: TreeNode;
}

export interface PathStep {
  split: TreeSplit;
  left: boolean;
  /** The condition that this row met, such as "age is 31, which is above 28.5". */
  text: string;
}

export interface DecisionPath {
  tree: number;
  steps: PathStep[];
  leaf: TreeLeaf;
  /** The steps and the leaf, one per line. */
  text: string;
}
