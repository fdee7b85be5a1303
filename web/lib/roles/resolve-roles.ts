// Decides, for training data, which columns are targets, features and identifiers, and infers the task.

import { formatList, quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { getColumnName } from '../schema/column-access.ts';
import { findExcludedColumns } from '../schema/exclusions.ts';
import type { TypedColumn } from '../schema/typed-column.ts';
import type { TypedTable } from '../schema/typed-table.ts';
import { listUsableColumns } from '../table/feature-matrix.ts';
import { ColumnRoleResolver, type ColumnRoles } from './column-roles.ts';
import type { TargetColumn } from './target-column.ts';
import { type InferredTask, inferTask } from './task-inference.ts';
import { readWeights } from './weights.ts';

export interface ResolvedRoles {
  resolver: ColumnRoleResolver;
  targets: TargetColumn[];
  weights?: Float32Array;
  inferredTask: InferredTask;
  /** Ascending column indices. */
  featureIndices: number[];
  /** The features that the option `categorical` lists. */
  categoricalIndices: ReadonlySet<number>;
  /** The columns that group the rows into entities. They include ignored identifiers. */
  identifierColumns: TypedColumn[];
  /** One note for each column that is excluded automatically. */
  exclusionNotes: string[];
}

/** Returns the indices of the target, weight, offset and group columns, which must be distinct. */
function getReservedIndices(resolver: ColumnRoleResolver): number[] {
  const indices = (['target', 'weight', 'offset', 'group'] as const).flatMap((role) =>
    resolver.getIndices(role),
  );
  const duplicate = indices.find((columnIndex, index) => indices.indexOf(columnIndex) !== index);
  if (duplicate === undefined) return indices;
  const name = quoteText(getColumnName(resolver.table, duplicate));
  throw new TabboostError('INVALID_OPTION', `The column ${name} has more than one role.`);
}

function createNoFeaturesError(excludedColumns: TypedColumn[]): TabboostError {
  const reason = excludedColumns.length
    ? `the only other columns hold ids or free text (${formatList(excludedColumns.map(({ raw }) => raw.name))}). To learn from an id, list it in the option categorical`
    : 'every column is the target or is ignored';
  return new TabboostError('NO_FEATURES', `There is no usable feature: ${reason}.`);
}

function selectFeatures(
  resolver: ColumnRoleResolver,
  reservedIndices: readonly number[],
  categoricalIndices: ReadonlySet<number>,
): Pick<ResolvedRoles, 'featureIndices' | 'identifierColumns' | 'exclusionNotes'> {
  const { table } = resolver;
  // An explicit role overrides automatic exclusion.
  const excluded = findExcludedColumns(table);
  for (const columnIndex of [...reservedIndices, ...categoricalIndices, ...resolver.getIndices('time')])
    excluded.delete(columnIndex);
  const identifierColumns = [...excluded.values()].filter(({ isIdentifier }) => isIdentifier);

  const ignoredIndices = resolver.getIndices('ignore');
  const nonFeatureIndices = new Set([...reservedIndices, ...ignoredIndices, ...excluded.keys()]);
  const featureIndices = (table.matrix ? listUsableColumns(table.matrix) : [...table.columns.keys()]).filter(
    (columnIndex) => !nonFeatureIndices.has(columnIndex),
  );
  for (const columnIndex of featureIndices)
    if (!categoricalIndices.has(columnIndex)) resolver.rejectAmbiguous(columnIndex);

  for (const columnIndex of ignoredIndices) excluded.delete(columnIndex);
  const excludedColumns = [...excluded.values()];
  if (!featureIndices.length) throw createNoFeaturesError(excludedColumns);
  const exclusionNotes = excludedColumns.flatMap(({ exclusionNote }) => exclusionNote ?? []);
  return { featureIndices, identifierColumns, exclusionNotes };
}

/** Yields between passes over the rows, for time slicing. */
export function* resolveRoles(table: TypedTable, roles: ColumnRoles): Generator<void, ResolvedRoles> {
  const resolver = new ColumnRoleResolver(table, roles);
  const targets = resolver.getTargets();
  const reservedIndices = getReservedIndices(resolver);
  const weights = readWeights(resolver, targets);

  // Listing the target in `categorical` requests classification.
  const categoricalIndices = new Set(resolver.getIndices('categorical'));
  const isTargetCategorical = resolver
    .getIndices('target')
    .every((index) => categoricalIndices.delete(index));
  const inferredTask = inferTask(targets, weights, {
    task: roles.task,
    loss: roles.loss ?? (isTargetCategorical ? 'logistic' : undefined),
    hasQueries: table.roles?.group !== undefined && roles.group === undefined,
    targetScale: roles.targetScale,
  });
  yield;
  const features = selectFeatures(resolver, reservedIndices, categoricalIndices);
  return { resolver, targets, weights, inferredTask, categoricalIndices, ...features };
}
