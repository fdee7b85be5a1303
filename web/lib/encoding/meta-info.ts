// Encodes the per-row data other than features and targets: offsets, times and groups.

import { type ColumnRoleResolver, createMetaCellError } from '../roles/column-roles.ts';
import { decodeColumn } from '../schema/typed-column.ts';
import type { MetaInfo, NumericArray } from '../table/encoded-data.ts';
import { getCellText } from '../table/raw-column.ts';

/** Returns 1 for each row that has a target and a non-zero weight, else 0. */
export function findActiveRows(rowCount: number, targets: NumericArray, weights?: Float32Array): Uint8Array {
  const activeRows = new Uint8Array(rowCount);
  for (let row = 0; row < rowCount; row++)
    activeRows[row] = Number.isNaN(targets[row]) || weights?.[row] === 0 ? 0 : 1;
  return activeRows;
}

function encodeFiniteColumn(
  resolver: ColumnRoleResolver,
  role: 'offset' | 'time',
  activeRows: Uint8Array,
): Float64Array | undefined {
  const column = resolver.getMetaColumn(role);
  if (!column) return undefined;
  const values = new Float64Array(decodeColumn(column));
  const isNumeric = column.kind === 'number' || (role === 'time' && column.kind === 'date');
  for (let row = 0; row < values.length; row++) {
    if (!activeRows[row]) values[row] = 0;
    else if (!isNumeric || !Number.isFinite(values[row])) {
      throw createMetaCellError(
        role,
        column,
        row,
        role === 'time' ? 'a date or a number' : 'a finite number',
      );
    }
  }
  return values;
}

/** Numbers the groups in order of first appearance. */
function encodeGroups(resolver: ColumnRoleResolver, activeRows: Uint8Array): Uint32Array | undefined {
  const column = resolver.getMetaColumn('group');
  if (!column) return undefined;
  const cells = decodeColumn(column);
  const codes = new Map<number | string, number>();
  const groups = new Uint32Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    if (!activeRows[row]) continue;
    if (Number.isNaN(cells[row])) throw createMetaCellError('group', column, row, 'a group id');
    const key = column.kind === 'text' ? getCellText(column.raw, row) : cells[row];
    if (!codes.has(key)) codes.set(key, codes.size);
    groups[row] = codes.get(key) ?? 0;
  }
  return groups;
}

/** `targets` is the result of `encodeTargets`. Only active rows are validated; the others get 0. */
export function encodeMetaInfo(
  resolver: ColumnRoleResolver,
  targets: Float64Array,
  weights?: Float32Array,
): { metaInfo: MetaInfo; activeRows: Uint8Array } {
  const activeRows = findActiveRows(resolver.table.rowCount, targets, weights);
  const offsets = encodeFiniteColumn(resolver, 'offset', activeRows);
  const times = encodeFiniteColumn(resolver, 'time', activeRows);
  const groups = encodeGroups(resolver, activeRows);
  return { metaInfo: { targets, weights, offsets, times, groups }, activeRows };
}
