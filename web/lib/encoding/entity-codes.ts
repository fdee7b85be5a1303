// Encodes identifier columns as entity codes, by which the engine keeps related rows in one fold.

import { decodeColumn, type TypedColumn } from '../schema/typed-column.ts';
import { getString } from '../table/string-array.ts';

/** A value in a larger fraction of the rows, such as "guest", is a placeholder and not an entity. */
const MAX_ENTITY_FRACTION = 0.2;

/**
 * Returns column-major entity codes for the columns with a duplicate value, by descending cardinality, or
 * undefined if there are none. A row's code is the index of the first row with the same value.
 */
export function encodeIdentifiers(columns: readonly TypedColumn[]): Uint32Array | undefined {
  const codeColumns: { codes: Uint32Array; distinctCount: number }[] = [];
  for (const column of columns) {
    const cells = decodeColumn(column);
    const firstRows = new Map<number | string, number>();
    const sizes = new Uint32Array(cells.length);
    const codes = sizes.map((_, row) => {
      if (Number.isNaN(cells[row])) return row;
      // The dictionary of a text column may hold duplicates.
      const key = column.kind === 'text' ? getString(column.raw.dictionary, cells[row]) : cells[row];
      const code = firstRows.get(key) ?? row;
      if (sizes[code]++ === 0) firstRows.set(key, row);
      return code;
    });
    if (!sizes.some((size) => size > 1)) continue;
    for (let row = 0; row < codes.length; row++)
      if (sizes[codes[row]] > MAX_ENTITY_FRACTION * codes.length) codes[row] = row;
    codeColumns.push({ codes, distinctCount: firstRows.size });
  }
  if (codeColumns.length === 0) return undefined;
  codeColumns.sort((a, b) => b.distinctCount - a.distinctCount);
  const rowCount = codeColumns[0].codes.length;
  const columnMajorCodes = new Uint32Array(codeColumns.length * rowCount);
  for (const [index, { codes }] of codeColumns.entries()) columnMajorCodes.set(codes, index * rowCount);
  return columnMajorCodes;
}
