// Finds the index, in new data, of each column of a model's schema.

import { createNameFinder, getDefaultColumnName } from '../base/column-names.ts';
import { formatCount, formatList } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import type { ColumnSpec } from '../table/encoded-data.ts';
import type { FeatureMatrix } from '../table/feature-matrix.ts';

export function matchColumnsByName(names: readonly string[], schema: readonly ColumnSpec[]): number[] {
  const findIndex = createNameFinder(names);
  const expectedNames = new Set(schema.map(({ name }) => name));
  // A case-insensitive match must not take a column that exactly matches another feature.
  const columnIndices = schema.map(({ name }) => {
    const columnIndex = findIndex(name);
    return columnIndex === undefined || (names[columnIndex] !== name && expectedNames.has(names[columnIndex]))
      ? -1
      : columnIndex;
  });
  const missingNames = schema.filter((_, index) => columnIndices[index] < 0).map(({ name }) => name);
  if (!missingNames.length) return columnIndices;
  const message = `The data lacks the model's column${missingNames.length > 1 ? 's' : ''} ${formatList(missingNames)}.`;
  throw new TabboostError(
    'MISSING_COLUMN',
    names.length ? `${message} It has ${formatList(names, 8)}.` : message,
  );
}

export function matchMatrixColumns(
  { cells, names, hasUnknownWidth }: FeatureMatrix,
  schema: readonly ColumnSpec[],
): number[] {
  const hasDefaultNames = schema.every(({ name }, columnIndex) => name === getDefaultColumnName(columnIndex));
  if (names && !hasDefaultNames) return matchColumnsByName(names, schema);
  const positions = schema.map(({ format }) => format.matrixPosition);
  if (positions.every((position) => position && (hasUnknownWidth || position[1] === cells.columnCount))) {
    return positions.map((position) => position?.[0] ?? 0);
  }
  if (cells.columnCount === schema.length || hasUnknownWidth)
    return schema.map((_, columnIndex) => columnIndex);
  throw new TabboostError(
    'INVALID_DATA',
    `The matrix has ${formatCount(cells.columnCount, 'column')}, but the model takes ${schema.length}.`,
  );
}
