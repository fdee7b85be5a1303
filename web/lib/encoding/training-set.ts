// Encodes training data whose roles are resolved, and builds its `DataSpec`.

import { DATE_ORDERS } from '../base/literals/dates.ts';
import { formatList } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { DEFAULT_MIN_CATEGORY_ROWS } from '../options.generated.ts';
import type { ResolvedRoles } from '../roles/resolve-roles.ts';
import type { TypedTable } from '../schema/typed-table.ts';
import type { DataSpec, LabeledDataset } from '../table/encoded-data.ts';
import { encodeIdentifiers } from './entity-codes.ts';
import { type FittedFeatures, fitFeatures } from './fit-features.ts';
import { encodeMetaInfo } from './meta-info.ts';
import { redactNotes } from './redact-notes.ts';
import { encodeTargets } from './targets.ts';

export interface PreparedData {
  dataSpec: DataSpec;
  trainingSet: LabeledDataset;
  notes: string[];
  /** As `TypedTable.sourceRows`. */
  sourceRows?: Uint32Array;
}

/** Returns the reader's notes without cell values, and without exclusion notes, which roles may override. */
function getRedactedReaderNotes(table: TypedTable, { classes, schema }: DataSpec): string[] {
  const exclusionNotes = new Set(table.columns.map(({ exclusionNote }) => exclusionNote));
  const publicTexts = [
    ...table.columns.map(({ raw }) => raw.name),
    ...table.columns.flatMap(({ unit }) => unit ?? []),
    ...classes.map(String),
    ',',
    ...DATE_ORDERS,
  ];
  return redactNotes(
    table.notes.filter((note) => !exclusionNotes.has(note)),
    publicTexts,
    schema,
  );
}

/** Throws NO_FEATURES if pooling left no usable feature. */
function createPoolingNotes({ schema, pooledColumns }: FittedFeatures, minCategoryRows: number): string[] {
  if (!pooledColumns.length) return [];
  const note = `In ${formatList(pooledColumns)}, categories with fewer than ${minCategoryRows} rows are pooled, and the model does not store them. The option minCategoryRows changes that.`;
  if (schema.every(({ kind, categories }) => kind === 'category' && categories.length === 0))
    throw new TabboostError('NO_FEATURES', `There is no usable feature. ${note}`);
  return [note];
}

/** Yields between passes over the rows, for time slicing. */
export function* encodeTrainingSet(
  { resolver, targets, weights, inferredTask, ...columns }: ResolvedRoles,
  minCategoryRows = DEFAULT_MIN_CATEGORY_ROWS,
): Generator<void, PreparedData> {
  const { table } = resolver;
  const { task, classes, targetNames } = inferredTask;
  const targetNotes = [...inferredTask.notes];
  const encodedTargets = encodeTargets(targets, inferredTask, weights, targetNotes);
  yield;
  const { metaInfo, activeRows } = encodeMetaInfo(resolver, encodedTargets, weights);
  yield;
  const identifiers = encodeIdentifiers(columns.identifierColumns);
  yield;
  const { featureIndices, categoricalIndices } = columns;
  const settings = { featureIndices, categoricalIndices, activeRows, minCategoryRows, identifiers };
  const features = yield* fitFeatures(table, settings);

  const dataSpec = { task, classes, targetNames, schema: features.schema };
  return {
    dataSpec,
    trainingSet: { table: features.table, metaInfo: { ...metaInfo, identifiers } },
    notes: [
      ...getRedactedReaderNotes(table, dataSpec),
      ...columns.exclusionNotes,
      ...targetNotes,
      ...createPoolingNotes(features, minCategoryRows),
    ],
    sourceRows: table.sourceRows,
  };
}
