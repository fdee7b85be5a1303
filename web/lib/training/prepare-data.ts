// The data pipeline: from a caller's data to the arrays that are uploaded to the engine.

import { Dataset } from '../dataset/dataset.ts';
import { type Data, readData, readTable } from '../dataset/read-data.ts';
import { encodeLabeledDataWithSchema } from '../encoding/encode-data.ts';
import { encodeIdentifiers } from '../encoding/entity-codes.ts';
import { redactNotes } from '../encoding/redact-notes.ts';
import { encodeTrainingSet, type PreparedData } from '../encoding/training-set.ts';
import type { UnmatchedCells } from '../encoding/unmatched.ts';
import { TabboostError } from '../errors.ts';
import { checkMismatch } from '../model/mismatch.ts';
import type { ColumnRoles } from '../roles/column-roles.ts';
import { resolveRoles } from '../roles/resolve-roles.ts';
import { runTimeSliced } from '../runtime/time-slicing.ts';
import { findExcludedColumns } from '../schema/exclusions.ts';
import type { DataSpec, LabeledDataset, Task } from '../table/encoded-data.ts';
import type { ParsedTrainOptions } from './options.ts';
import { selectTask } from './task.ts';

/**
 * Reads the data and infers its schema, resolves the column roles and the task, and encodes the rows. If
 * `needsFeatures` returns false, only the `MetaInfo` is encoded, and the schema is empty.
 */
export async function prepareData(
  data: Data,
  roles: ColumnRoles,
  needsFeatures: (task: Task) => boolean = () => true,
): Promise<PreparedData> {
  const table = await readTable(data, roles.signal);
  const resolved = await runTimeSliced(resolveRoles(table, roles), roles.signal);
  const inferredTask = await selectTask(resolved, roles);
  const omitted = needsFeatures(inferredTask.task) ? {} : { featureIndices: [], identifierColumns: [] };
  return runTimeSliced(
    encodeTrainingSet({ ...resolved, inferredTask, ...omitted }, roles.minCategoryRows),
    roles.signal,
  );
}

/** Unmatched cells give redacted notes. A column in a different unit throws DATA_MISMATCH. */
function createUnmatchedNotes(unmatched: readonly UnmatchedCells[], { schema }: DataSpec): string[] {
  const model = { details: {} };
  const unitConflicts = unmatched.filter(({ otherUnit }) => otherUnit);
  checkMismatch(model, unitConflicts, {});
  const publicTexts = unmatched.flatMap(({ spec, otherUnit }) => [
    spec.name,
    spec.format.unit ?? '',
    otherUnit ?? '',
  ]);
  return redactNotes(checkMismatch(model, unmatched, { allowMismatch: true }), publicTexts, schema);
}

/** For continued training, where the initial model's `dataSpec` fixes the task and the features. */
async function prepareContinuationData(
  data: Data,
  dataSpec: DataSpec,
  roles: ColumnRoles,
): Promise<PreparedData> {
  const dataset = await readData(data, { signal: roles.signal });
  const { table, metaInfo, unmatched } = await encodeLabeledDataWithSchema(dataset, dataSpec, roles);
  const usedNames = new Set([...dataSpec.schema.map(({ name }) => name), ...dataSpec.targetNames]);
  const identifiers = encodeIdentifiers(
    [...findExcludedColumns(Dataset.getTable(dataset)).values()].filter(
      ({ isIdentifier, raw }) => isIdentifier && !usedNames.has(raw.name),
    ),
  );
  return {
    dataSpec,
    trainingSet: { table, metaInfo: { ...metaInfo, identifiers } },
    notes: createUnmatchedNotes(unmatched, dataSpec),
  };
}

async function prepareValidationData(
  data: Data,
  dataSpec: DataSpec,
  roles: ColumnRoles,
): Promise<{ validationSet: LabeledDataset; notes: string[] }> {
  const prefix = 'In the validation data: ';
  const group = dataSpec.task === 'ranking' ? roles.group : undefined;
  try {
    const validationRoles = { ...roles, group, weightOptional: true };
    const { unmatched, ...validationSet } = await encodeLabeledDataWithSchema(
      data,
      dataSpec,
      validationRoles,
    );
    return { validationSet, notes: createUnmatchedNotes(unmatched, dataSpec).map((note) => prefix + note) };
  } catch (error) {
    if (error instanceof TabboostError && error.code !== 'ABORTED') error.message = prefix + error.message;
    throw error;
  }
}

/** Prepares the training set and the optional validation set of `train`, `tune` and `crossValidate`. */
export async function prepareTrainingData(
  data: Data,
  { roles, init, validationData }: ParsedTrainOptions,
): Promise<PreparedData & { validationSet?: LabeledDataset }> {
  const prepared = await (init
    ? prepareContinuationData(data, init.dataSpec, roles)
    : prepareData(data, roles));
  if (validationData === undefined) return prepared;
  const { validationSet, notes } = await prepareValidationData(validationData, prepared.dataSpec, roles);
  return { ...prepared, validationSet, notes: [...prepared.notes, ...notes] };
}
