import type { Dataset, Metrics, Model, ReadSettings } from 'tabboost';
import type { RoundScores } from '../../ui/charts/loss-chart.ts';
import type { ColumnRoles } from '../data/source.ts';

/** The training options that the user has set, by name. */
export type Settings = Record<string, unknown>;

/**
 * Everything needed to retrain a run from the same files. Persisted: see saved-runs.ts before renaming a
 * field.
 */
export interface RunConfig {
  dataName: string;
  dataKey: string;
  testName?: string;
  testKey?: string;
  digits?: boolean;
  readSettings: ReadSettings;
  roles: ColumnRoles;
  /** The options of each call to `train`; every call after the first continues the one before. */
  stages: Settings[];
}

/** Persisted. */
export interface RunResult {
  seconds: number;
  threads: number;
  history: RoundScores[];
  bestRound?: number;
  stopped: boolean;
  trainRows: number;
  test?: { rows: number; metrics: Metrics; baseline: Metrics; weight?: string };
}

/** A finished training run. It contains no rows of the user's data. */
export interface Run {
  id: string;
  name: string;
  created: number;
  /** The model file, in the native JSON format. */
  model: Uint8Array;
  config: RunConfig;
  result: RunResult;
}

export interface EvaluationSet {
  /** A noun phrase for the user, such as "a random 20%". */
  description: string;
  dataset: Dataset;
  /** The index of each row in the source file, if the set is a subset of it. */
  sourceRowIndices?: Uint32Array;
  /** Whether the rows were excluded from training. */
  isHeldOut: boolean;
}

export interface ActiveModel {
  id: string;
  name: string;
  model: Model;
  /** Undefined for a model that was opened from a file. */
  run?: Run;
  evaluationSet?: EvaluationSet;
}

/** Runs with equal keys have the same test set, so their scores are comparable. */
export function getComparisonKey({ dataKey, testKey, readSettings, roles }: RunConfig): string {
  const { target, task, weight, group, categorical, autoGroup, holdOut } = roles;
  return JSON.stringify([
    dataKey,
    testKey,
    readSettings,
    target,
    task,
    weight,
    group,
    categorical,
    autoGroup,
    holdOut,
  ]);
}

/** Returns the one-based row number in the source file, as displayed in the preview. */
export function getSourceRowNumber({ sourceRowIndices }: EvaluationSet, rowIndex: number): number {
  return (sourceRowIndices?.[rowIndex] ?? rowIndex) + 1;
}
