// The caller's side of SHAP values, feature importance and partial dependence.
import { encodeLabeledDataWithSchema } from '../encoding/encode-data.ts';
import { TabboostError } from '../errors.ts';
import { uploadLabeledDataset, uploadTable } from '../runtime/upload.ts';
import { rejectUnknownOptions, requireInteger } from '../validate-options.ts';
import { checkMismatch, MISMATCH_OPTIONS } from './mismatch.ts';
import { type ModelDescription, toProbabilities } from './model-description.ts';
import { serializeForEngine } from './model-file.ts';
import type { PredictionInput } from './prediction-input.ts';
import type { StoredModel } from './stored-model.ts';
import type {
  CallOptions,
  DependenceOptions,
  Explanation,
  Importance,
  PartialDependence,
  PermutationOptions,
} from './types.ts';

/** SHAP values are computed in batches of about this many, which bounds the engine's memory. */
const SHAP_BATCH_VALUES = 2 ** 21;
const MIN_SHAP_BATCH_ROWS = 16;
const MAX_SHAP_VALUES = 2 ** 28;

const PERMUTATION_OPTIONS = [
  'data',
  'metric',
  'repeats',
  'rows',
  'seed',
  'target',
  'weight',
  'group',
  'threads',
  'signal',
];

export function computeShapValues(
  { features: modelFeatures, offset, outputCount }: ModelDescription,
  storedModel: StoredModel,
  { table, offsets }: PredictionInput,
  options: CallOptions,
): Promise<Explanation> {
  const { rowCount } = table;
  const features = [...modelFeatures, ...(offset ? [offset] : [])];
  const valuesPerRow = outputCount * features.length;
  if (rowCount * valuesPerRow > MAX_SHAP_VALUES) {
    const maxRowCount = Math.floor(MAX_SHAP_VALUES / valuesPerRow);
    throw new TabboostError(
      'LIMIT_EXCEEDED',
      `The SHAP values of ${rowCount} rows take over 2 GB. Explain up to ${maxRowCount} rows at a time.`,
    );
  }
  const job = { description: `Explaining ${rowCount} rows`, isShort: rowCount <= MIN_SHAP_BATCH_ROWS };
  return storedModel.runJob(job, options, async (engine, model) => {
    const remote = engine.getRemote();
    const baseValues = await remote.computeExpectedValues(model);
    const tableHandle = await uploadTable(engine, table);
    const values = new Float64Array(rowCount * valuesPerRow);
    const batchRowCount = Math.max(MIN_SHAP_BATCH_ROWS, Math.floor(SHAP_BATCH_VALUES / valuesPerRow));
    for (let beginRow = 0; beginRow < rowCount; beginRow += batchRowCount) {
      const endRow = Math.min(rowCount, beginRow + batchRowCount);
      const batch = await remote.computeShapValues(
        model,
        tableHandle,
        beginRow,
        endRow,
        offsets.slice(beginRow, endRow),
      );
      values.set(batch, beginRow * valuesPerRow);
    }
    return { rowCount, features, outputCount, baseValues, values };
  });
}

/** `importances` has one value for each column. The result is in descending order. */
export function rankImportances({ columns }: ModelDescription, importances: Float64Array): Importance[] {
  const total = importances.reduce((sum, importance) => sum + Math.max(importance, 0), 0) || 1;
  return Array.from(importances, (importance, column) => ({
    feature: columns[column].name,
    importance,
    share: Math.max(importance, 0) / total,
  })).sort((first, second) => second.importance - first.importance);
}

function requireRows(rowCount: number, description: string): void {
  if (rowCount === 0) throw new TabboostError('EMPTY_DATA', `${description} needs at least one row.`);
}

export async function computePermutationImportance(
  description: ModelDescription,
  storedModel: StoredModel,
  params: Record<string, unknown>,
  options?: PermutationOptions,
): Promise<Float64Array> {
  if (options?.data === undefined) {
    throw new TabboostError(
      'INVALID_OPTION',
      "Permutation importance needs rows with targets: importance('permutation', { data }).",
    );
  }
  rejectUnknownOptions(options, [...PERMUTATION_OPTIONS, ...MISMATCH_OPTIONS]);
  const { dataSpec, offset } = description;
  const { data, metric = '', target = description.targets, weight, group, signal } = options;
  const engineOptions = {
    paramsJson: serializeForEngine(params),
    metric: String(metric),
    maxRows: requireInteger('rows', options.rows ?? 5000, 2),
    repeatCount: requireInteger('repeats', options.repeats ?? 3, 1),
    seed: requireInteger('seed', options.seed ?? 0, 0),
  };
  const dataset = await encodeLabeledDataWithSchema(data, dataSpec, {
    target,
    weight,
    group,
    offset,
    signal,
  });
  const job = { description: 'Permutation importance' };
  requireRows(dataset.table.rowCount, job.description);
  checkMismatch(description, dataset.unmatched, options);
  return storedModel.runJob(job, options, async (engine, model) => {
    const datasetHandles = await uploadLabeledDataset(engine, dataset);
    const computation = engine
      .getDeferred()
      .createPermutationImportance(model, ...datasetHandles, engineOptions);
    await engine.getRemote().runToCompletion(computation);
    return engine.getRemote().getPermutationImportances(computation);
  });
}

export async function computePartialDependence(
  description: ModelDescription,
  storedModel: StoredModel,
  { table, offsets }: PredictionInput,
  feature: string,
  options: DependenceOptions,
): Promise<PartialDependence> {
  const column = description.columns.findIndex(({ name }) => name === feature);
  if (column < 0) throw new TabboostError('UNKNOWN_COLUMN', `The model has no feature "${feature}".`);
  const engineOptions = {
    column,
    maxGridSize: requireInteger('points', options.points ?? 24, 1, 10_000),
    maxRows: requireInteger('rows', options.rows ?? 1000, 1),
    seed: requireInteger('seed', options.seed ?? 0, 0),
  };
  const job = { description: 'Partial dependence' };
  requireRows(table.rowCount, job.description);
  const { grid, meanPredictions } = await storedModel.runJob(job, options, async (engine, model) => {
    const tableHandle = await uploadTable(engine, table);
    const computation = engine
      .getDeferred()
      .createPartialDependence(model, tableHandle, offsets, engineOptions);
    await engine.getRemote().runToCompletion(computation);
    return engine.getRemote().getPartialDependenceCurve(computation);
  });
  const { kind, categories } = description.columns[column];
  return {
    feature,
    kind,
    values: Array.from(grid, (value) => (kind === 'category' ? categories[value] : value)),
    predictions: meanPredictions.map((outputs) => [...toProbabilities(description, outputs)]),
  };
}
