import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { createNameFinder } from '../base/column-names.ts';
import { checkLimit } from '../base/limits.ts';
import { quoteText } from '../base/messages.ts';
import { formatSuggestion } from '../base/suggestions.ts';
import { TabboostError } from '../errors.ts';
import type { RawTable } from '../table/raw-table.ts';
import { type Grid, isBlankRow, readGrid } from './layout/read-grid.ts';
import type { ReadSettings } from './options.ts';

const DAY_MILLISECONDS = 86_400_000;
/** A time without a date is stored on this day. */
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);

/** read-excel-file allocates a sheet's whole used range, so one distant cell could exhaust memory. */
function checkUsedRanges(bytes: Uint8Array): void {
  const sheets = unzipSync(bytes, { filter: ({ name }) => /^xl\/worksheets\/[^/]+\.xml$/.test(name) });
  for (const sheet of Object.values(sheets)) {
    let [rowCount, columnCount] = [0, 0];
    const nonEmptyCells = new TextDecoder()
      .decode(sheet)
      .matchAll(/<(?:\w+:)?c [^<>]*?\br="([A-Z]+)(\d+)"[^<>/]*>/g);
    for (const [, letters, row] of nonEmptyCells) {
      rowCount = Math.max(rowCount, Number(row));
      columnCount = Math.max(
        columnCount,
        [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
      );
    }
    checkLimit('sheetCells', rowCount * columnCount);
  }
}

/** Reads the sizes from the zip's central directory, without decompressing. */
function checkArchive(bytes: Uint8Array): void {
  let decompressedBytes = 0;
  let isWorkbook = false;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (/\.(?:xml|rels)$/.test(name)) decompressedBytes += originalSize;
      isWorkbook ||= name === 'xl/workbook.xml';
      return false;
    },
  });
  checkLimit('bufferedBytes', decompressedBytes);
  if (isWorkbook) return;
  throw new TabboostError(
    'UNSUPPORTED',
    'The file is a zip archive but not an .xlsx workbook. Extract it, or save it as .xlsx or CSV.',
  );
}

/**
 * Rounds to 10 ms, since a serial date is inexact: 18:00 may be 1 ms early. A time without a date becomes a
 * string.
 */
function normalizeDateCell(value: unknown): unknown {
  if (!(value instanceof Date)) return value;
  const time = Math.round(value.getTime() / 10) * 10;
  return time >= EXCEL_EPOCH && time < EXCEL_EPOCH + DAY_MILLISECONDS
    ? new Date(time).toISOString().slice(11, 19)
    : new Date(time);
}

function selectSheet(sheets: { sheet: string; data: Grid }[], requestedSheet: ReadSettings['sheet']): number {
  if (requestedSheet === undefined) {
    // Skips cover sheets, which have a few lines of text and no table.
    const countRowsWith = (minCellCount: number, data: Grid): number =>
      data.filter((row) => row.filter((value) => value != null).length >= minCellCount).length;
    const tableIndex = sheets.findIndex(({ data }) => countRowsWith(2, data) >= 2);
    return tableIndex >= 0
      ? tableIndex
      : Math.max(
          0,
          sheets.findIndex(({ data }) => !data.every(isBlankRow)),
        );
  }
  const names = sheets.map(({ sheet }) => sheet);
  const index =
    (typeof requestedSheet === 'string' ? createNameFinder(names)(requestedSheet) : undefined) ??
    Number(requestedSheet) - 1;
  if (sheets[index]) return index;
  throw new TabboostError(
    'INVALID_OPTION',
    `The workbook has no sheet ${quoteText(String(requestedSheet))}. ${formatSuggestion(String(requestedSheet), names)}`,
  );
}

export async function readXlsx(bytes: Uint8Array<ArrayBuffer>, settings: ReadSettings): Promise<RawTable> {
  checkArchive(bytes);
  checkUsedRanges(bytes);
  const sheets = await readWorkbook(bytes.buffer);
  const { sheet, data } = sheets[selectSheet(sheets, settings.sheet)];
  const isAutoSelected = sheets.length > 1 && settings.sheet === undefined;
  const notes = isAutoSelected
    ? [`The sheet ${quoteText(sheet)} is read: the first of ${sheets.length} that holds data.`]
    : [];
  const grid: unknown[][] = data;
  for (const row of grid) for (const [column, value] of row.entries()) row[column] = normalizeDateCell(value);
  return { ...readGrid(grid, settings, notes), sheets: sheets.map(({ sheet: name }) => name) };
}
