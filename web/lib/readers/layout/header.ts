// Header detection: skips the titles and comments before a table, and decides whether its first row holds
// column names.

import { formatCount, quoteText } from '../../base/messages.ts';
import { cleanText } from '../../base/strings.ts';
import { TabboostError } from '../../errors.ts';
import type { ReadSettings } from '../options.ts';
import {
  classifyCell,
  computeMode,
  countNonEmpty,
  getTrimmedLength,
  RowProfile,
  type TextRow,
} from './row-profile.ts';

/** The sample size for header detection, excluding comments. */
export const MAX_SAMPLED_ROWS = 120;
const MAX_PREAMBLE_LINES = 60;

export interface HeaderLayout {
  /** An index into the sampled rows. */
  firstDataRow: number;
  /** Absent if the table has no header. */
  header?: string[];
  /** The most frequent cell count of a data row. */
  width: number;
}

export function isComment(row: TextRow): boolean {
  return row[0]?.startsWith('#') ?? false;
}

interface SampledLine {
  index: number;
  cells: TextRow;
  isAfterBlank: boolean;
  /** Whether its delimiters look like punctuation: followed by a space, or after `label:`. */
  isProse: boolean;
}

function isTitle(lines: SampledLine[], lineIndex: number, profile: RowProfile, width: number): boolean {
  const { cells, isProse } = lines[lineIndex];
  const next = lines[lineIndex + 1];
  const nonEmptyCount = countNonEmpty(cells);
  const isFullWidth = cells.length >= width;
  if (isComment(cells) && !(isFullWidth && profile.isDataLike(cells) && !cells[0].startsWith('# '))) {
    const endsComments = !isComment(next.cells) || profile.isDataLike(next.cells);
    const mayBeHeader =
      getTrimmedLength(cells) <= width &&
      isFullWidth &&
      nonEmptyCount > profile.usedColumnCount / 2 &&
      endsComments;
    return !mayBeHeader || profile.isHeaderLike(next.cells) || (isProse && !profile.typedColumns.size);
  }
  // The header of a table whose first column is an unnamed row index.
  const isIndexedHeader = !cells[0] && nonEmptyCount === profile.usedColumnCount - 1 && isFullWidth;
  const isNearlyFull = nonEmptyCount > 2 && nonEmptyCount >= profile.usedColumnCount - 1 && !isProse;
  if (isIndexedHeader || isNearlyFull) return false;

  let hasBlankBetween = false;
  let pairCount = 0;
  for (const [offset, laterLine] of lines.slice(lineIndex + 1, MAX_PREAMBLE_LINES).entries()) {
    const laterNonEmptyCount = countNonEmpty(laterLine.cells);
    hasBlankBetween ||= laterLine.isAfterBlank;
    const hasRowsBelow =
      lineIndex + offset + 2 < lines.length &&
      getTrimmedLength(laterLine.cells) <= Math.max(width, lines[lineIndex + offset + 2].cells.length);
    if (
      hasRowsBelow &&
      profile.isHeaderLike(laterLine.cells) &&
      laterNonEmptyCount > profile.usedColumnCount / 2
    ) {
      const isStrongerCandidate =
        offset < 6 && lineIndex + offset < lines.length / 2 && (hasBlankBetween || isProse);
      if (
        laterNonEmptyCount > nonEmptyCount ||
        (isStrongerCandidate && laterLine.cells.join() !== cells.join())
      )
        return true;
    }
    if (laterNonEmptyCount <= profile.usedColumnCount / 2 || !profile.isDataLike(laterLine.cells)) continue;
    // A two-cell line may be metadata such as `Year,2024`, but not more than twice.
    if (laterNonEmptyCount > 2 || (!laterLine.isProse && ++pairCount > 2)) break;
  }
  if (nonEmptyCount > profile.usedColumnCount / 2 || (isFullWidth && profile.isDataLike(cells))) return false;
  // With no other header candidate, a partly filled row is the header.
  if (isFullWidth && nonEmptyCount > 1 && profile.isDataLike(next.cells)) return false;
  return !isFullWidth || nonEmptyCount < profile.usedColumnCount / 2 || !profile.typedColumns.size;
}

/** Detects names such as 2019, 2020 or 0, 1, 2 above columns that hold other numbers. */
function isNumericHeader(row: TextRow, profile: RowProfile): boolean {
  const columns = [...profile.typedColumns.keys()].filter((column) => classifyCell(row[column]) === 'number');
  const isZeroBasedSequence = (cells: TextRow): boolean =>
    columns.length >= 2 && columns.every((column, index) => cells[column] === String(index));
  const isYear = (cell = ''): boolean => /^(?:19|20)\d\d$/.test(cell);
  const areYears = (cells: TextRow): boolean =>
    columns.length > 0 && columns.every((column) => isYear(cells[column]));
  const isRare = (test: (cells: TextRow) => boolean): boolean =>
    profile.rows.filter((other) => other !== row && test(other)).length <= profile.rows.length / 50;
  const isIndexHeader =
    isZeroBasedSequence(row) &&
    (columns.length >= 3 || profile.rows.some((cells) => cells[columns[0]]?.includes('.')));
  return (
    (isIndexHeader && isRare(isZeroBasedSequence)) ||
    (areYears(row) && isRare(areYears) && new Set(row).size === row.length)
  );
}

function isHeader(row: TextRow, profile: RowProfile, rowsBelow: TextRow[]): boolean {
  if (!rowsBelow.length) return !row.some((cell) => classifyCell(cell) === 'number');
  const { matchCount, conflictCount } = profile.compareTypes(row);
  const words = [...row.keys()].filter(
    (column) => !profile.typedColumns.has(column) && classifyCell(row[column]) === 'word',
  );
  const recurringCount = words.filter((column) =>
    rowsBelow.some((other) => other[column] === row[column]),
  ).length;
  if (conflictCount > matchCount) return conflictCount > 1 || recurringCount < 2;
  if (conflictCount)
    return (
      recurringCount <= words.length / 2 &&
      (conflictCount === matchCount ||
        !profile.rows.some((other) => other !== row && profile.compareTypes(other).conflictCount))
    );
  if (matchCount) return isNumericHeader(row, profile);
  return recurringCount <= words.length / 2;
}

/** Detects a second header row of units, or a horizontal rule. */
function isUnitsRow(row: TextRow, profile: RowProfile): boolean {
  const { matchCount, conflictCount } = profile.compareTypes(row);
  const isBracketed = row.every((cell) => !cell || /^[[(].*[\])]$/.test(cell));
  const isHorizontalRule = row.every((cell) => /^(?::?[-=]{3,}:?)?$/.test(cell));
  // Symbols such as $, % and -, provided that no data row consists only of symbols.
  const isSymbolsOnly = (cells: TextRow): boolean => cells.every((cell) => /^[^\p{L}\d?.]{0,2}$/u.test(cell));
  if (
    profile.typedColumns.size &&
    isSymbolsOnly(row) &&
    !profile.rows.some((other) => other !== row && isSymbolsOnly(other))
  )
    return true;
  return (
    isHorizontalRule ||
    (!matchCount &&
      (conflictCount >= Math.max(2, profile.typedColumns.size / 2) || (conflictCount > 0 && isBracketed)))
  );
}

/**
 * `sourceRows` are the first rows, not yet cleaned. The first `skippedRowCount` are known to precede the
 * table.
 */
export function detectHeader(
  sourceRows: readonly TextRow[],
  skippedRowCount: number,
  settings: ReadSettings,
  notes: string[],
): HeaderLayout {
  const lines: SampledLine[] = [];
  for (let index = skippedRowCount; index < sourceRows.length; index++) {
    const cells = sourceRows[index].map(cleanText);
    const isProse = sourceRows[index].some((cell) => /^ \S|:$/.test(cell));
    if (countNonEmpty(cells))
      lines.push({ index, cells, isProse, isAfterBlank: index > 0 && lines.at(-1)?.index !== index - 1 });
  }
  if (!lines.length) throw new TabboostError('EMPTY_DATA', 'The file is empty: it holds no table.');
  // If most rows have a space after the delimiter, that does not indicate prose.
  if (lines.filter(({ isProse }) => isProse).length > lines.length / 2)
    for (const line of lines) line.isProse = false;

  const uncommented = lines.filter(({ cells }) => !isComment(cells));
  const candidates = (uncommented.length > 1 ? uncommented : lines).map(({ cells }) => cells);
  const laterRows = candidates.slice(Math.ceil(candidates.length / 4));
  const width = computeMode((laterRows.length ? laterRows : candidates).map((cells) => cells.length));
  const maxNonEmptyCount = Math.max(
    0,
    ...laterRows.filter((cells) => cells.length === width).map(countNonEmpty),
  );
  const profile = new RowProfile(
    laterRows.filter((cells) => cells.length === width && countNonEmpty(cells) >= maxNonEmptyCount / 3),
  );

  let lineIndex = 0;
  if (settings.skipRows === undefined)
    while (lineIndex < lines.length - 1 && isTitle(lines, lineIndex, profile, width)) lineIndex++;
  if (lineIndex) {
    const firstText = quoteText(lines[0].cells.filter(Boolean).join(' '));
    notes.push(
      `${formatCount(lineIndex, 'line')} above the table ${lineIndex === 1 ? 'is' : 'are'} skipped, starting with ${firstText}.`,
    );
  }
  const firstLine = lines[lineIndex];
  const rowsBelow = lines
    .slice(lineIndex + 1)
    .map(({ cells }) => cells)
    .filter((cells) => cells.join() !== firstLine.cells.join());
  if (!(settings.header ?? isHeader(firstLine.cells, profile, rowsBelow))) {
    if (settings.header === undefined)
      notes.push('The first row looks like data, so the columns are named by position.');
    return { firstDataRow: firstLine.index, width };
  }
  const header = [firstLine.cells[0].replace(/^# +(?!of )/, ''), ...firstLine.cells.slice(1)];
  const secondLine = lines[lineIndex + 1];
  if (
    settings.header !== undefined ||
    !secondLine ||
    lines.length < lineIndex + 3 ||
    !isUnitsRow(secondLine.cells, profile)
  ) {
    return { firstDataRow: firstLine.index + 1, header, width };
  }
  notes.push(
    `The row under the header, ${quoteText(secondLine.cells.join(' ').trim())}, holds no data and is skipped.`,
  );
  return { firstDataRow: secondLine.index + 1, header, width };
}
