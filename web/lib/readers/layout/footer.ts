// Footer detection: totals and footnotes after a table.

import { cleanText } from '../../base/strings.ts';
import { getCellText, type RawColumn } from '../../table/raw-column.ts';
import {
  classifyCell,
  countNonEmpty,
  MAX_PROFILED_COLUMNS,
  RowProfile,
  type TextRow,
} from './row-profile.ts';

export const MAX_FOOTER_ROWS = 40;
const TOTAL_LABEL =
  /^(?:(?:grand|sub) ?)?(?:totals?|sum|summe|gesamt|totale|totaal|average|mean)(?: \(.*\))?:?$/i;
const FOOTNOTE =
  /^(?:[*†©#(]|[-=_`]{3}|(?:source|note|generated|exported|printed|page|end of)s?\b)|: |^\d+ (?:rows?|records?)\b/i;

/** What the reader recorded about a row besides its cells. */
export interface RowFlags {
  isAfterBlank(row: number): boolean;
  /** Whether the row had too few or too many cells. */
  isRagged(row: number): boolean;
}

export function getRowTexts(columns: readonly RawColumn[], row: number): TextRow {
  return columns.slice(0, MAX_PROFILED_COLUMNS).map((column) => cleanText(getCellText(column, row)));
}

/** Returns the number of trailing rows that are not data. */
export function countFooterRows(columns: readonly RawColumn[], rowCount: number, flags: RowFlags): number {
  const firstRow = Math.max(0, rowCount - 3 * MAX_FOOTER_ROWS);
  const rows = Array.from({ length: rowCount - firstRow }, (_, index) =>
    getRowTexts(columns, firstRow + index),
  );
  const referenceRows = rows.slice(0, Math.ceil(rows.length / 2));
  const profile = new RowProfile(referenceRows);
  let lastGap = rows.length - 1;
  while (lastGap > 0 && !flags.isAfterBlank(firstRow + lastGap)) lastGap--;
  // Some files have a blank line after every row.
  const isDoubleSpaced =
    referenceRows.length > 1 &&
    referenceRows.slice(1).every((_, index) => flags.isAfterBlank(firstRow + index + 1));
  let firstGap = isDoubleSpaced || !lastGap ? rows.length : lastGap;
  for (let index = firstGap - 1; index >= referenceRows.length && !isDoubleSpaced; index--)
    if (flags.isAfterBlank(firstRow + index)) firstGap = index;

  const isFooter = (index: number): boolean => {
    const cells = rows[index];
    const labelIndex = cells.findIndex(Boolean);
    const text = cells[labelIndex] ?? '';
    const nonEmptyCount = countNonEmpty(cells);
    const isSeparated = index >= firstGap;
    const isUniqueInColumn = (test: RegExp): boolean =>
      !rows.slice(0, Math.min(index, referenceRows.length)).some((row) => test.test(row[labelIndex]));
    if (TOTAL_LABEL.test(text) && isUniqueInColumn(TOTAL_LABEL) && profile.usedColumnCount > 1)
      return isTotalRow(columns, firstRow + index, cells, profile, isSeparated);
    if (
      classifyCell(text) !== 'word' ||
      referenceRows.some((row, other) => other !== index && row[labelIndex] === text)
    )
      return false;
    const isFootnote = FOOTNOTE.test(text) && isUniqueInColumn(FOOTNOTE);
    const hasTypeConflict = profile.typedColumns.has(labelIndex);
    if (profile.usedColumnCount === 1) return isSeparated && (isFootnote || hasTypeConflict);
    if (nonEmptyCount === 1 && labelIndex === referenceRows[0].findIndex(Boolean)) {
      return (
        isSeparated ||
        isFootnote ||
        hasTypeConflict ||
        (flags.isRagged(firstRow + index) && text.includes(' '))
      );
    }
    if (profile.isDataLike(cells))
      return (
        (isSeparated || isFootnote) &&
        nonEmptyCount === 2 &&
        (profile.usedColumnCount > 3 || text.endsWith(':'))
      );
    return isFootnote
      ? isSeparated || hasTypeConflict || nonEmptyCount < profile.usedColumnCount
      : isSeparated && (flags.isRagged(firstRow + index) || profile.isHeaderLike(cells));
  };
  let end = rows.length;
  while (end > Math.max(1, rows.length - MAX_FOOTER_ROWS) && isFooter(end - 1)) end--;
  return rows.length - end;
}

/** The label alone is not enough: Total may be a brand, and Average a grade. */
function isTotalRow(
  columns: readonly RawColumn[],
  row: number,
  cells: TextRow,
  profile: RowProfile,
  isSeparated: boolean,
): boolean {
  const labelIndex = cells.findIndex(Boolean);
  if (isSeparated || profile.typedColumns.has(labelIndex)) return true;
  const { values, typeTags } = columns[labelIndex];
  const isLabelRepeated = values.some(
    (value, other) => other < row && value === values[row] && typeTags?.[other] === typeTags?.[row],
  );
  const hasOtherWords = cells.some((cell, column) => column > labelIndex && classifyCell(cell) === 'word');
  return (
    !isLabelRepeated &&
    !hasOtherWords &&
    (countNonEmpty(cells) < profile.usedColumnCount || !/average|mean/i.test(cells[labelIndex]))
  );
}
