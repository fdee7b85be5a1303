// Counts a target's distinct values, and derives the class labels from them.

import { getLimit } from '../base/limits.ts';
import { formatList, quoteText } from '../base/messages.ts';
import { NumberMemo } from '../base/number-memo.ts';
import { cleanText } from '../base/strings.ts';
import { TabboostError } from '../errors.ts';
import type { Label, NumericArray, Task } from '../table/encoded-data.ts';
import { BOOLEAN_TAG, getCellText, STRING_TAG } from '../table/raw-column.ts';
import { createTargetError, type TargetColumn } from './target-column.ts';

export interface ValueOccurrence {
  firstRow: number;
  rowCount: number;
}

/**
 * Counts the distinct values in the rows with a target and a non-zero weight. Stops after `limit` + 1 values.
 */
export function countOccurrences(
  cells: NumericArray,
  weights: Float32Array | undefined,
  limit: number,
): Map<number, ValueOccurrence> {
  const occurrences = new Map<number, ValueOccurrence>();
  const memo = new NumberMemo((cell, firstRow) => {
    const occurrence = { firstRow, rowCount: 0 };
    occurrences.set(cell, occurrence);
    return occurrence;
  });
  for (let row = 0; row < cells.length && occurrences.size <= limit; row++) {
    if (Number.isNaN(cells[row]) || weights?.[row] === 0) continue;
    memo.get(cells[row], row).rowCount++;
  }
  return occurrences;
}

export function sumRowCounts(occurrences: Map<number, ValueOccurrence>): number {
  return [...occurrences.values()].reduce((sum, { rowCount }) => sum + rowCount, 0);
}

function getClassLabel({ column, isSourceTyped }: TargetColumn, row: number, cell: number): Label {
  const typeTag = column.raw.typeTags?.[row];
  const isStringLabel = typeTag === STRING_TAG && (isSourceTyped || column.unit);
  if (column.kind === 'number') return isStringLabel ? cleanText(getCellText(column.raw, row)) : cell;
  const text = column.categories[cell];
  const originalTag = column.originalRaw?.typeTags?.[row];
  if (originalTag === BOOLEAN_TAG) return text === 'true';
  if (isSourceTyped)
    return column.originalRaw && originalTag !== STRING_TAG && String(Number(text)) === text
      ? Number(text)
      : text;
  const areBooleanLiterals = column.categories.every(
    (category) => category === 'true' || category === 'false',
  );
  return areBooleanLiterals ? text === 'true' : text;
}

function compareLabels(a: Label, b: Label): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a < b ? -1 : Number(a > b);
}

export function listClasses(
  target: TargetColumn,
  occurrences: Map<number, ValueOccurrence>,
  task: Task | undefined,
): Label[] {
  const { kind } = target.column;
  if (kind === 'number' && occurrences.size > 20 && ![...occurrences.keys()].every(Number.isInteger)) {
    throw createTargetError(
      target,
      `holds continuous numbers, which cannot be classes. Use task: 'regression'.`,
    );
  }
  const advice = kind === 'number' ? `Use task: 'regression'.` : 'Choose another target.';
  if (occurrences.size > 20 && occurrences.size > sumRowCounts(occurrences) * 0.6) {
    throw createTargetError(
      target,
      `has a distinct value in nearly every row, like an id, so it cannot hold classes. ${advice}`,
    );
  }
  if (occurrences.size > getLimit('classes')) {
    const message = `The target ${quoteText(target.column.raw.name)} has more classes than the limit of ${getLimit('classes')}. ${advice}`;
    throw new TabboostError('LIMIT_EXCEEDED', message);
  }
  const classes = [...occurrences]
    .map(([cell, { firstRow }]) => getClassLabel(target, firstRow, cell))
    .sort(compareLabels);
  if (classes.length === 1) {
    throw createTargetError(
      target,
      `has only one class, ${quoteText(String(classes[0]))}. Training needs at least two.`,
    );
  }
  if (task === 'binary' && classes.length > 2) {
    throw createTargetError(
      target,
      `has ${classes.length} classes (${formatList(classes.map(String))}), but a binary task needs two.`,
    );
  }
  return classes;
}
