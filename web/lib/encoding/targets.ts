// Encodes the target columns as class indices or numbers.

import { parseBoolean } from '../base/literals/booleans.ts';
import { isNumericMissingMarker } from '../base/literals/missing-markers.ts';
import { formatCount, formatList, quoteText } from '../base/messages.ts';
import { NumberMemo } from '../base/number-memo.ts';
import { cleanText } from '../base/strings.ts';
import { createTargetError, isBooleanTarget, type TargetColumn } from '../roles/target-column.ts';
import { createCategoryLookup, encodeWithCategories } from '../schema/category-lookup.ts';
import { decodeColumn } from '../schema/typed-column.ts';
import type { DataSpec, Label, NumericArray, Task } from '../table/encoded-data.ts';
import { getCellText } from '../table/raw-column.ts';

function toNumericTarget(target: TargetColumn, task: Task): NumericArray {
  const { column } = target;
  const cells = decodeColumn(column);
  if (task === 'multilabel' && !isBooleanTarget(target)) {
    throw createTargetError(target, 'must hold only 0 and 1, or true and false, for a multilabel task.');
  }
  if (column.kind === 'number') return cells;
  if (column.kind === 'category' && isBooleanTarget(target)) {
    const booleanValues = column.categories.map((text) => Number(parseBoolean(text)));
    return Float32Array.from(cells, (code) => booleanValues[code] ?? Number.NaN);
  }
  const nonNumeric = column.categories.filter((text) => Number.isNaN(Number(text)));
  if (column.kind === 'category' && !nonNumeric.length) {
    return Float64Array.from(cells, (code) => Number(column.categories[code]));
  }
  throw createTargetError(
    target,
    `must hold numbers for ${task}, but it holds ${nonNumeric.length ? formatList(nonNumeric, 3) : column.kind}.`,
  );
}

// The per-row loops are separate functions, so that the JIT compiles each once.
function mapValues(cells: NumericArray, memo: NumberMemo<number>, output: Float64Array): void {
  for (let row = 0; row < cells.length; row++) output[row] = memo.get(cells[row], row);
}

function findNonFiniteRows(cells: NumericArray): number[] {
  const rows = [];
  for (let row = 0; row < cells.length; row++) if (!Number.isFinite(cells[row])) rows.push(row);
  return rows;
}

function writeClassIndices(
  target: TargetColumn,
  classes: Label[],
  classIndices: Float64Array,
  weights?: Float32Array,
): void {
  const { column } = target;
  const cells = decodeColumn(column);
  const findClassIndex = createCategoryLookup(classes.map(String));
  if (column.kind === 'number' || column.kind === 'category') {
    const memo = new NumberMemo((cell) => {
      if (Number.isNaN(cell)) return Number.NaN;
      return findClassIndex(column.kind === 'number' ? String(cell) : column.categories[cell]);
    });
    mapValues(cells, memo, classIndices);
  } else classIndices.set(encodeWithCategories(column.raw, findClassIndex));

  for (const row of findNonFiniteRows(classIndices)) {
    if (weights?.[row] === 0 || Number.isNaN(column.raw.values[row])) continue;
    // Schema inference on new data may have parsed a class, such as NA or 3+, as a missing value.
    const text = cleanText(getCellText(column.raw, row));
    classIndices[row] = findClassIndex(text);
    if (!Number.isNaN(classIndices[row]) || Number.isNaN(cells[row]) || isNumericMissingMarker(text))
      continue;
    throw createTargetError(
      target,
      `has ${quoteText(text)} in row ${row + 1}, which is not one of the classes ${formatList(classes.map(String))}.`,
    );
  }
}

/** Returns column-major targets: [targetCount][rowCount]. A row that lacks any target is NaN in all of them. */
export function encodeTargets(
  targets: TargetColumn[],
  { task, classes }: Pick<DataSpec, 'task' | 'classes'>,
  weights: Float32Array | undefined,
  notes: string[],
): Float64Array {
  const rowCount = targets[0].column.raw.values.length;
  const encodedTargets = new Float64Array(targets.length * rowCount);
  const unlabeledRows = new Set<number>();
  for (const [index, target] of targets.entries()) {
    const cells = decodeColumn(target.column);
    for (const row of findNonFiniteRows(cells)) {
      if (Math.abs(cells[row]) === Infinity && weights?.[row] !== 0)
        throw createTargetError(target, `is infinite in row ${row + 1}.`);
    }
    const output = encodedTargets.subarray(index * rowCount, (index + 1) * rowCount);
    if (task === 'binary' || task === 'multiclass') writeClassIndices(target, classes, output, weights);
    else output.set(toNumericTarget(target, task));
    for (const row of findNonFiniteRows(output)) unlabeledRows.add(row);
  }
  if (unlabeledRows.size === rowCount) throw createTargetError(targets[0], 'has no value in any row.');
  let droppedCount = 0;
  for (const row of unlabeledRows) {
    if (weights?.[row] !== 0) droppedCount++;
    for (let index = 0; index < targets.length; index++) encodedTargets[index * rowCount + row] = Number.NaN;
  }
  if (droppedCount)
    notes.push(
      `${formatCount(droppedCount, 'row')} with no target ${droppedCount === 1 ? 'is' : 'are'} left out.`,
    );
  return encodedTargets;
}
