// The kind, missing count and mean of each column, as `Dataset.columns` lists them.

import { computeTotals, countCells, countParsedCells, type ValueTotals } from '../table/cell-counts.ts';
import type { ColumnKind } from '../table/column-kind.ts';
import { type FeatureMatrix, getMatrixColumnNames } from '../table/feature-matrix.ts';
import { decodeRows, isAlreadyDecoded, type TypedColumn } from './typed-column.ts';

export interface ColumnInfo {
  name: string;
  kind: ColumnKind;
  /** The number of missing cells. */
  missing: number;
  /** The mean of the finite values, for a number column that has any. */
  mean?: number;
}

const decodeBuffer = /* @__PURE__ */ new Float64Array(4096);

function computeColumnTotals(column: TypedColumn): ValueTotals {
  const { values } = column.raw;
  if (isAlreadyDecoded(column)) return countCells(column.raw).totals ?? computeTotals(values);
  let totals = computeTotals(decodeBuffer.subarray(0, 0));
  for (let start = 0; start < values.length; start += decodeBuffer.length) {
    const cells = decodeBuffer.subarray(0, values.length - start);
    decodeRows(column, start, cells);
    totals = computeTotals(cells, totals);
  }
  return totals;
}

export function describeColumn(column: TypedColumn): ColumnInfo {
  const { raw, kind, parsedValues } = column;
  const { frequencies, numberCount, timestampCount } = countCells(raw);
  if (kind !== 'number' && !numberCount) {
    return {
      name: raw.name,
      kind,
      missing: raw.values.length - countParsedCells(frequencies, parsedValues) - timestampCount,
    };
  }
  const { missingCount, finiteCount, sum } = computeColumnTotals(column);
  return {
    name: raw.name,
    kind,
    missing: missingCount,
    ...(kind === 'number' && finiteCount ? { mean: sum / finiteCount } : {}),
  };
}

export function describeMatrixColumns(matrix: FeatureMatrix): ColumnInfo[] {
  const { cells } = matrix;
  const { rowCount, columnCount, values } = cells;
  const indices = cells.layout === 'sparse' ? cells.indices : undefined;
  const sums = new Float64Array(columnCount);
  const missingCounts = new Uint32Array(columnCount);
  const infiniteCounts = new Uint32Array(columnCount);
  for (let offset = 0, nextColumn = 0; offset < values.length; offset++) {
    const columnIndex = indices ? indices[offset] : nextColumn;
    if (++nextColumn === columnCount) nextColumn = 0;
    if (values[offset] === 0) continue;
    if (Number.isFinite(values[offset])) sums[columnIndex] += values[offset];
    else (Number.isNaN(values[offset]) ? missingCounts : infiniteCounts)[columnIndex]++;
  }
  return getMatrixColumnNames(matrix).map((name, columnIndex) => {
    const finiteCount = rowCount - missingCounts[columnIndex] - infiniteCounts[columnIndex];
    return {
      name,
      kind: 'number',
      missing: missingCounts[columnIndex],
      ...(finiteCount ? { mean: sums[columnIndex] / finiteCount } : {}),
    };
  });
}
