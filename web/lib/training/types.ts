import type { Data } from '../dataset/index.ts';
import type { Model } from '../model/model.ts';
import type { LeaderboardEntry, ModelOptions } from '../model/types.ts';
import type { EngineOptions } from '../options.generated.ts';
import type { Label, Task } from '../table/encoded-data.ts';

/** Metric names and values. The loss's own metric comes first. */
export type Metrics = Record<string, number>;

/** Arrays are row-major, and the callback may keep them. A class is its index in `model.classes`. */
export interface ScoredRows {
  /** Raw scores: `outputs` for each row. */
  scores: Float64Array;
  outputs: number;
  /** One for each row and target column. */
  targets: Float64Array;
  weights?: Float32Array;
  /** A code for each row's query or group. */
  groups?: Uint32Array;
}

/** First and second derivatives with respect to each raw score, without row weights. Hessians default to 1. */
export interface Derivatives {
  gradients: ArrayLike<number>;
  hessians?: ArrayLike<number>;
}

export type CustomLoss = (rows: ScoredRows) => Derivatives | Promise<Derivatives>;

/** `predictions` are the scores after the loss's link function: probabilities, for classes. */
export type MetricFunction = (rows: ScoredRows & { predictions: Float64Array }) => number | Promise<number>;

export interface CustomMetric {
  name: string;
  compute: MetricFunction;
  higherIsBetter?: boolean;
  /** Early stopping monitors this metric instead of the loss. */
  decides?: boolean;
}

export interface StackOptions {
  /** Each layer also sees the out-of-fold predictions of the one before. */
  layers: ModelOptions[][];
  /** 'linear' by default. */
  combiner?: 'linear' | 'tree' | 'average' | 'vote';
  /** The hyperparameters of a 'tree' combiner. */
  combinerOptions?: ModelOptions;
  /** 5 by default. */
  folds?: number;
}

export interface RoundEvent {
  /** 1-based, and cumulative over folds, members and trials. */
  round: number;
  /** The maximum number of rounds, if it is known. */
  rounds?: number;
  /** From 0 to 1. Early stopping may end the run sooner. */
  progress: number;
  /** Since the call began. */
  seconds: number;
  threads: number;
  train: Metrics;
  /** Empty when no rows are held out. */
  validation: Metrics;
  /** A search's trials so far, best first. */
  leaderboard?: LeaderboardEntry[];
}

/** The columns that are not features, by name. */
export interface ColumnOptions {
  /** Several names give multi-output regression or multi-label classification. */
  target?: string | string[];
  ignore?: string[];
  categorical?: string[];
  weight?: string;
  /** Added to each row's raw score. */
  offset?: string;
  /** The query of each row, for ranking; otherwise a group whose rows stay on one side of every split. */
  group?: string;
  task?: Task;
}

export type HoldOut = { time: string; share?: number } | { group: string; share?: number };

type OverriddenOptionName =
  keyof ColumnOptions | 'loss' | 'metrics' | 'validation' | 'stack' | 'init' | 'onRound' | 'signal' | 'stop';

export interface TrainOptions extends ColumnOptions, Omit<EngineOptions, OverriddenOptionName> {
  loss?: EngineOptions['loss'] | CustomLoss;
  metrics?: string | (string | CustomMetric | MetricFunction)[];
  /** A fraction of the rows, separate data, a column to hold out by, or `false` for none. */
  validation?: number | false | HoldOut | Data;
  /** A list is one layer. */
  stack?: StackOptions | ModelOptions[];
  /** A model to continue training from. */
  init?: Model;
  /** Training does not wait for it. */
  onRound?: (event: RoundEvent) => unknown;
  /** Rejects the call. */
  signal?: AbortSignal;
  /** Resolves the call with the model so far. */
  stop?: AbortSignal;
}

/** A list to choose from, or a range. Integer options get integer values. */
export type SearchSpace = {
  [Name in keyof ModelOptions]?: readonly ModelOptions[Name][] | { min: number; max: number; log?: boolean };
};

export interface TuneOptions extends Omit<TrainOptions, 'effort' | 'stack' | 'init'> {
  /** By default, the search space of `effort: 'best'`. */
  space?: SearchSpace;
  /** The maximum number of trials. */
  trials?: number;
  /** Blend the best trials instead of keeping only the best one. */
  ensemble?: boolean;
}

export interface CrossValidateOptions extends Omit<TrainOptions, 'validation' | 'init' | 'folds'> {
  /** 5 by default. */
  folds?: number;
  /** A column gives folds by time or by group. A fraction or `false` applies inside each fold's training. */
  validation?: number | false | HoldOut;
}

export interface Evaluation {
  task: Task;
  classes: Label[];
  /** The number of rows that were scored. */
  rows: number;
  metrics: Metrics;
  /** The same metrics for the best constant prediction on these rows. */
  baseline: Metrics;
  /** Row-major, for each target: the number or the class's index. NaN where there is none. */
  actual: Float64Array;
  /** Row-major: numbers, or probabilities as from `predictProba`. NaN for a row that was not predicted. */
  predictions: Float64Array;
  /** One sentence for each column with unknown categories or unreadable cells, which were read as missing. */
  notes: string[];
}

/** `metrics` and `predictions` are out-of-fold, pooled over the folds. */
export interface CrossValidation extends Evaluation {
  folds: { trainRows: number; testRows: number; metrics: Metrics }[];
  /** Of the folds' metrics. */
  mean: Metrics;
  standardDeviation: Metrics;
  /** The index of the fold that held each row out, or -1. */
  foldOfRow: Int32Array;
  notes: string[];
}

export interface EvaluateOptions extends Pick<ColumnOptions, 'target' | 'weight' | 'group'> {
  /** By default, the loss's own and the task's default metrics. */
  metrics?: string | string[];
  threads?: number;
  signal?: AbortSignal;
}

export interface SplitOptions extends ColumnOptions {
  /** The fraction of rows to test on: 0.2 by default. */
  share?: number;
  /** Tests on the latest rows by this column. */
  time?: string;
  seed?: number;
  /** `false` lets duplicate rows, and rows that share an identifier, fall on both sides. */
  autoGroup?: boolean;
  signal?: AbortSignal;
}

export interface LeakOptions extends ColumnOptions {
  signal?: AbortSignal;
}

/** A feature that is unlikely to be known when a prediction is needed. */
export interface Leak {
  column: string;
  /** The reason, as a sentence. */
  message: string;
}

/** Ascending row indices. Rows with no target or no weight are in neither list. */
export interface RowSplit {
  train: Uint32Array;
  test: Uint32Array;
  task: Task;
  classes: Label[];
}
