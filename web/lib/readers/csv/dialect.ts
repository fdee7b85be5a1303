// Detects the delimiter of a text file (CSV dialect sniffing).

import { parseNumber } from '../../base/literals/numbers.ts';
import { cleanText } from '../../base/strings.ts';
import { isComment, MAX_SAMPLED_ROWS } from '../layout/header.ts';
import {
  classifyCell,
  computeMode,
  countNonEmpty,
  getTrimmedLength,
  MAX_PROFILED_COLUMNS,
} from '../layout/row-profile.ts';
import type { ScanStatus, TokenizerModule } from './tokenizer.ts';

/** In tie-breaking order: a comma is the most likely to occur inside a cell. */
export const DELIMITER_NAMES: Record<string, string> = {
  '\t': 'tabs',
  ';': 'semicolons',
  '|': 'bars',
  ',': 'commas',
  ' ': 'spaces',
};
/** A delimiter that does not occur in text, for reading a single column. */
const UNIT_SEPARATOR = '\x1f';
const MAX_SAMPLED_CELLS = 20_000;
const MAX_SAMPLED_RECORDS = 5000;

/** The first records of a file, tokenized with one delimiter. */
export interface RecordSample {
  delimiter: string;
  rows: string[][];
  /** The first line of each row. */
  lineNumbers: number[];
  /** The tokenizer's last `ScanStatus`, and its line number. */
  status: ScanStatus;
  line: number;
}

export interface FilePrefix {
  head: Uint8Array;
  isComplete: boolean;
}

export function tokenizeSample(
  wasm: TokenizerModule,
  { head, isComplete }: FilePrefix,
  delimiter: string,
  skippedLines: number,
): RecordSample {
  const tokenizer = new wasm.Tokenizer(delimiter.charCodeAt(0));
  try {
    tokenizer.reserveInput(head.length).set(head);
    if (isComplete) tokenizer.closeInput();
    const sample: RecordSample = {
      delimiter,
      rows: [],
      lineNumbers: [],
      status: 'record',
      line: 1,
    };
    for (
      let dataRowCount = 0, cellCount = 0;
      dataRowCount < MAX_SAMPLED_ROWS && (cellCount < MAX_SAMPLED_CELLS || dataRowCount < 8);
    ) {
      sample.status = tokenizer.readRecord();
      sample.line = tokenizer.getLineNumber();
      if (sample.status !== 'record' || sample.rows.length > MAX_SAMPLED_RECORDS + skippedLines) break;
      const row = sample.line > skippedLines ? tokenizer.getUnescapedCells() : [];
      sample.rows.push(row);
      sample.lineNumbers.push(sample.line);
      if (isComment(row) || !countNonEmpty(row)) continue;
      dataRowCount++;
      cellCount += row.length;
    }
    return sample;
  } finally {
    tokenizer.delete();
  }
}

/** Scores how consistently the delimiter splits the rows into several columns. Zero rejects it. */
function scoreDelimiter({ delimiter, rows: sourceRows }: RecordSample): number {
  const nonEmptyRows = sourceRows.map((row) => row.map(cleanText)).filter(countNonEmpty);
  const uncommented = nonEmptyRows.filter((row) => !isComment(row));
  const rows = uncommented.length > 1 ? uncommented : nonEmptyRows;
  const width = computeMode(rows.map((row) => row.length).filter((length) => length > 1));
  if (!width) return 0;
  const regularRows = rows.filter((row) => row.length >= width && getTrimmedLength(row) <= width);
  const cells = regularRows
    .slice(-20)
    .flatMap((row) => row.slice(0, MAX_PROFILED_COLUMNS))
    .filter(Boolean);
  const typedFraction = cells.filter((cell) => classifyCell(cell) !== 'word').length / cells.length;
  const splitFraction = rows.filter((row) => row.length > 1).length / rows.length;
  if (delimiter === ' ')
    return typedFraction > 0.5 && regularRows.length > 0.9 * rows.length && rows[0].length > 1 ? 0.01 : 0;
  if (rows[0].length === 1) {
    const areUnsplitRowsTyped = rows.slice(1).every((row) => classifyCell(row.join(delimiter)) !== 'word');
    const hasDecimalCommas =
      delimiter === ',' &&
      areUnsplitRowsTyped &&
      rows.some((row) => !Number.isNaN(parseNumber(row.join(','))));
    if (hasDecimalCommas || (splitFraction < 0.5 && regularRows.length < 3) || splitFraction < 0.2) return 0;
  }
  const cleanCellFraction = cells.filter((cell) => !/[\t;|]|^"|"$/.test(cell)).length / cells.length;
  return (regularRows.length / rows.length + splitFraction) / 2 + typedFraction / 4 + cleanCellFraction / 4;
}

export function detectDelimiter(
  wasm: TokenizerModule,
  prefix: FilePrefix,
  skippedLines: number,
): RecordSample {
  const samples = Object.keys(DELIMITER_NAMES).map((delimiter) =>
    tokenizeSample(wasm, prefix, delimiter, skippedLines),
  );
  const scores = samples.map(scoreDelimiter);
  const bestScore = Math.max(...scores);
  if (bestScore > 0) return samples[scores.indexOf(bestScore)];
  // The file has one column. A comma is then malformed, unless it is part of a number or a date.
  const singleColumn = tokenizeSample(wasm, prefix, UNIT_SEPARATOR, skippedLines);
  const hasCommasInValues = singleColumn.rows.some(
    ([cell]) => cell?.includes(',') && classifyCell(cleanText(cell)) !== 'word',
  );
  return hasCommasInValues ? singleColumn : samples[Object.keys(DELIMITER_NAMES).indexOf(',')];
}
