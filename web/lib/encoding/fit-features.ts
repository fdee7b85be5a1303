// Encodes the feature columns of training data, and builds the schema that encodes new data in the same way.

import type { ResolvedRoles } from '../roles/resolve-roles.ts';
import { parseCategoryColumn } from '../schema/categories.ts';
import { getColumn, getColumnName } from '../schema/column-access.ts';
import { decodeColumn, type TypedColumn } from '../schema/typed-column.ts';
import type { TypedTable } from '../schema/typed-table.ts';
import type { ColumnFormat } from '../table/column-format.ts';
import type { ColumnSpec, EncodedTable, NumericArray } from '../table/encoded-data.ts';
import { copyMatrixColumn, type FeatureMatrix, selectSparseColumns } from '../table/feature-matrix.ts';
import { fitColumnFormat, roundRate } from './fit-column-format.ts';
import { type PoolingSettings, poolCategories } from './rare-categories.ts';

export interface FittedFeatures {
  schema: ColumnSpec[];
  table: EncodedTable;
  /** The names of the columns whose rare categories were pooled. */
  pooledColumns: string[];
}

type FeatureSettings = PoolingSettings & Pick<ResolvedRoles, 'featureIndices' | 'categoricalIndices'>;

function toCategoryColumn(column: TypedColumn): TypedColumn {
  if (column.kind === 'category') return column;
  if (column.kind !== 'number' || column.unit) return parseCategoryColumn(column.raw, {}, []);
  // Compares by value, so that 1 and 1.0 are one category.
  return parseCategoryColumn({ name: column.raw.name, values: decodeColumn(column), dictionary: [] }, {}, []);
}

function filterCategories(column: TypedColumn, isKept: readonly boolean[]): TypedColumn {
  if (!isKept.includes(false)) return column;
  const categories: string[] = [];
  const newCodes = column.categories.map((text, code) =>
    isKept[code] ? categories.push(text) - 1 : Number.NaN,
  );
  return {
    ...column,
    categories,
    parsedValues: column.parsedValues.map((code) => newCodes[code] ?? Number.NaN),
  };
}

function getMatrixPosition(
  { cells }: FeatureMatrix,
  { featureIndices }: FeatureSettings,
  columnIndex: number,
): ColumnFormat['matrixPosition'] {
  return featureIndices.length < cells.columnCount ? [columnIndex, cells.columnCount] : undefined;
}

/** Produces one array for each feature. */
function* fitColumnFeatures(table: TypedTable, settings: FeatureSettings): Generator<void, FittedFeatures> {
  const { featureIndices, categoricalIndices, activeRows } = settings;
  const schema: ColumnSpec[] = [];
  const columns: NumericArray[] = [];
  const pooledColumns: string[] = [];
  for (const columnIndex of featureIndices) {
    let column = getColumn(table, columnIndex);
    if (categoricalIndices.has(columnIndex)) column = toCategoryColumn(column);
    let unmatchedRate = column.invalidRate;
    if (column.kind === 'category') {
      const pooling = poolCategories(decodeColumn(column), column.categories.length, settings);
      column = filterCategories(column, pooling.isKept);
      unmatchedRate = pooling.unmatchedRate;
      if (pooling.pooledCount > 0) pooledColumns.push(column.raw.name);
      yield;
    }
    const cells = decodeColumn(column);
    // A column that was empty in training may hold anything in new data.
    if (cells.every(Number.isNaN)) unmatchedRate = 1;
    const format: ColumnFormat = {
      ...fitColumnFormat(column, cells, activeRows),
      ...(table.matrix
        ? { matrixPosition: getMatrixPosition(table.matrix, settings, columnIndex) }
        : { missingValues: table.missingValues }),
      unmatchedRate: roundRate(unmatchedRate),
    };
    const kind = column.kind === 'text' ? 'category' : column.kind;
    schema.push({ name: column.raw.name, kind, categories: column.categories, format });
    columns.push(cells);
    yield;
  }
  return { schema, pooledColumns, table: { layout: 'columns', rowCount: table.rowCount, columns } };
}

function createCodeLookup(values: readonly number[]): (value: number) => number {
  const codes = new Map(values.map((value, code) => [value, code]));
  return (value) => codes.get(value) ?? Number.NaN;
}

/** Keeps the matrix layout. A dense matrix must have only number features, and no other columns. */
function fitMatrixFeatures(
  table: TypedTable,
  matrix: FeatureMatrix,
  settings: FeatureSettings,
): FittedFeatures {
  const { featureIndices, categoricalIndices } = settings;
  const pooledColumns: string[] = [];
  const encoders = new Map<number, (value: number) => number>();
  const schema = featureIndices.map((columnIndex, featureIndex): ColumnSpec => {
    const name = getColumnName(table, columnIndex);
    const matrixPosition = getMatrixPosition(matrix, settings, columnIndex);
    if (!categoricalIndices.has(columnIndex))
      return { name, kind: 'number', categories: [], format: { matrixPosition } };
    const cells = copyMatrixColumn(matrix, columnIndex);
    // Zero always has code 0, so that the absent cells of a sparse matrix stay absent.
    const distinctValues = [0, ...[...new Set(cells.filter(Boolean))].sort((a, b) => a - b)];
    const codes = Float64Array.from(cells, createCodeLookup(distinctValues));
    const { isKept, pooledCount, unmatchedRate } = poolCategories(codes, distinctValues.length, settings);
    if (pooledCount > 0) pooledColumns.push(name);
    const keptValues = distinctValues.filter((_, code) => code === 0 || isKept[code]);
    encoders.set(featureIndex, createCodeLookup(keptValues));
    const format = { matrixPosition, unmatchedRate: roundRate(unmatchedRate) };
    return { name, kind: 'category', categories: keptValues.map(String), format };
  });
  const { cells } = matrix;
  const needsCopy = cells.layout === 'sparse' && !isUsedUnchanged(matrix, settings);
  return {
    schema,
    pooledColumns,
    table: needsCopy ? selectSparseColumns(cells, featureIndices, encoders) : cells,
  };
}

function isUsedUnchanged(
  { cells }: FeatureMatrix,
  { featureIndices, categoricalIndices }: FeatureSettings,
): boolean {
  return featureIndices.length === cells.columnCount && !categoricalIndices.size;
}

/** A matrix in which every column is a number feature is passed on without a copy. A sparse one stays sparse. */
export function* fitFeatures(table: TypedTable, settings: FeatureSettings): Generator<void, FittedFeatures> {
  const { matrix } = table;
  const keepsLayout =
    matrix &&
    settings.featureIndices.length > 0 &&
    (matrix.cells.layout === 'sparse' || isUsedUnchanged(matrix, settings));
  return keepsLayout ? fitMatrixFeatures(table, matrix, settings) : yield* fitColumnFeatures(table, settings);
}
