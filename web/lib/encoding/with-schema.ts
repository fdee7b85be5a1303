// Encodes new data with a model's schema: columns are matched by name and parsed as their training kind.
// Synchronous and small, because `tabboost/predict` includes it.

import { runToCompletion } from '../base/generators.ts';
import { parseNumber } from '../base/literals/numbers.ts';
import { checkRow, type InMemoryData, type Row } from '../readers/in-memory.ts';
import { createFeatureMatrix } from '../readers/matrix-input.ts';
import { createCategoryLookup } from '../schema/category-lookup.ts';
import { type ColumnSource, parseColumnWithSpec } from '../schema/parse-with-spec.ts';
import { decodeColumn, type TypedColumn } from '../schema/typed-column.ts';
import { ColumnBuilder } from '../table/column-builder.ts';
import type { ColumnSpec, EncodedTable, NumericArray } from '../table/encoded-data.ts';
import {
  copyMatrixColumn,
  type FeatureMatrix,
  getMatrixColumnNames,
  selectSparseColumns,
} from '../table/feature-matrix.ts';
import { matchColumnsByName, matchMatrixColumns } from './match-columns.ts';
import {
  countUnmatched,
  countUnmatchedInMatrix,
  type MatrixCategoryColumn,
  type UnmatchedCells,
} from './unmatched.ts';

export interface EncodedFeatures {
  table: EncodedTable;
  /**
   * One entry for each column that has cells that the schema cannot encode, or a unit that it does not
   * record.
   */
  unmatched: UnmatchedCells[];
}

/** Yields after each column, for time slicing. */
export function* encodeColumnsWithSchema(
  source: ColumnSource,
  schema: readonly ColumnSpec[],
  columnIndices?: number[],
): Generator<void, EncodedFeatures> {
  const sourceIndices = columnIndices ?? matchColumnsByName(source.names, schema);
  const columns: NumericArray[] = [];
  const unmatched: UnmatchedCells[] = [];
  for (const [index, spec] of schema.entries()) {
    const column = parseColumnWithSpec(source, sourceIndices[index], spec);
    columns.push(decodeColumn(column));
    const counts = countUnmatched(column, spec);
    if (counts) unmatched.push(counts);
    yield;
  }
  return { table: { layout: 'columns', rowCount: source.rowCount, columns }, unmatched };
}

const numericCategoryCache = new WeakMap<ColumnSpec, boolean>();

/** A matrix holds the values of numeric categories, and the category indices of all others. */
function hasNumericCategories(spec: ColumnSpec): boolean {
  if (spec.kind !== 'category') return false;
  const result =
    numericCategoryCache.get(spec) ??
    spec.categories.some((category) => !Number.isNaN(parseNumber(category)));
  numericCategoryCache.set(spec, result);
  return result;
}

/** Returns, by feature index, the functions that map matrix values to category codes or to missing. */
function createValueEncoders(schema: readonly ColumnSpec[]): Map<number, (value: number) => number> {
  const encoders = new Map<number, (value: number) => number>();
  for (const [index, spec] of schema.entries()) {
    if (hasNumericCategories(spec)) {
      const findCode = createCategoryLookup(spec.categories, spec.format);
      encoders.set(index, (value) => findCode(String(value)));
    } else if (spec.kind === 'number' && spec.format.missingValues?.length) {
      const missingNumbers = new Set(spec.format.missingValues.map(parseNumber));
      encoders.set(index, (value) => (missingNumbers.has(value) ? Number.NaN : value));
    }
  }
  return encoders;
}

/** A matrix that needs no conversion is returned without a copy, and a sparse one without dates stays sparse. */
export function* encodeMatrixWithSchema(
  matrix: FeatureMatrix,
  schema: readonly ColumnSpec[],
): Generator<void, EncodedFeatures> {
  const { cells } = matrix;
  const columnIndices = matchMatrixColumns(matrix, schema);
  const categoryColumns: MatrixCategoryColumn[] = [];
  for (const [index, spec] of schema.entries()) {
    if (spec.kind !== 'category') continue;
    const findCode = hasNumericCategories(spec)
      ? createCategoryLookup(spec.categories, spec.format)
      : undefined;
    categoryColumns.push({ spec, columnIndex: columnIndices[index], findCode });
  }
  const hasDates = schema.some((spec) => spec.kind === 'date');
  const isInSchemaOrder =
    columnIndices.length === cells.columnCount &&
    columnIndices.every((columnIndex, index) => columnIndex === index);
  if (
    !hasDates &&
    isInSchemaOrder &&
    !schema.some((spec) => hasNumericCategories(spec) || spec.format.missingValues)
  )
    return { table: cells, unmatched: countUnmatchedInMatrix(matrix, categoryColumns) };
  if (!hasDates && cells.layout === 'sparse') {
    const table = selectSparseColumns(cells, columnIndices, createValueEncoders(schema));
    return { table, unmatched: countUnmatchedInMatrix(matrix, categoryColumns) };
  }

  const names = getMatrixColumnNames(matrix);
  const getColumn = (columnIndex: number): Pick<TypedColumn, 'raw'> => ({
    raw: { name: names[columnIndex], values: copyMatrixColumn(matrix, columnIndex), dictionary: [] },
  });
  const numericSchema = schema.map((spec) =>
    spec.kind === 'category' && !hasNumericCategories(spec) ? { ...spec, kind: 'number' as const } : spec,
  );
  const encoded = yield* encodeColumnsWithSchema(
    { rowCount: cells.rowCount, names, getColumn },
    numericSchema,
    columnIndices,
  );
  const indexColumns = categoryColumns.filter(({ findCode }) => !findCode);
  return { ...encoded, unmatched: [...encoded.unmatched, ...countUnmatchedInMatrix(matrix, indexColumns)] };
}

function* encodeRowsWithSchema(
  rows: readonly object[],
  schema: readonly ColumnSpec[],
): Generator<void, EncodedFeatures> {
  const keys = new Set<string>(rows.length ? [] : schema.map(({ name }) => name));
  for (const [index, row] of rows.entries()) {
    checkRow(row, index);
    if (index === 1 && schema.every(({ name }) => keys.has(name))) break;
    for (const key of Object.keys(row)) keys.add(key);
  }
  const names = [...keys];
  const getColumn = (columnIndex: number): Pick<TypedColumn, 'raw'> => {
    const name = names[columnIndex];
    const builder = new ColumnBuilder(name, rows.length);
    const isPrototypeKey = name in Object.prototype;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index] as Row;
      checkRow(row, index);
      if (!isPrototypeKey || Object.hasOwn(row, name)) builder.set(index, row[name]);
    }
    return { raw: builder.finish(rows.length) };
  };
  return yield* encodeColumnsWithSchema({ rowCount: rows.length, names, getColumn }, schema);
}

export function encodeInMemorySteps(
  data: InMemoryData,
  schema: readonly ColumnSpec[],
): Generator<void, EncodedFeatures> {
  return 'x' in data
    ? encodeMatrixWithSchema(createFeatureMatrix(data), schema)
    : encodeRowsWithSchema(data, schema);
}

export function encodeInMemoryWithSchema(data: InMemoryData, schema: readonly ColumnSpec[]): EncodedFeatures {
  return runToCompletion(encodeInMemorySteps(data, schema));
}
