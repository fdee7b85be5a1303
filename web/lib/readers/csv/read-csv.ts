// Reads CSV and other delimited text.

import { checkLimit, checkTableShape } from '../../base/limits.ts';
import type { RawColumn } from '../../table/raw-column.ts';
import type { RawTable } from '../../table/raw-table.ts';
import { type ChunkStream, peekBytes } from '../io/chunks.ts';
import { assembleTable } from '../layout/assemble-table.ts';
import { detectHeader, type HeaderLayout } from '../layout/header.ts';
import { MalformedRecordLog } from '../layout/malformed-records.ts';
import { classifyCell, countNonEmpty, getTrimmedLength } from '../layout/row-profile.ts';
import type { ReadSettings } from '../options.ts';
import { ColumnAccumulator } from './column-accumulator.ts';
import {
  DELIMITER_NAMES,
  detectDelimiter,
  type FilePrefix,
  type RecordSample,
  tokenizeSample,
} from './dialect.ts';
import { getScanError, type ScanStatus, type TextLayout, type TokenizerModule } from './tokenizer.ts';

const INITIAL_SAMPLE_BYTES = 500_000;
const MAX_SAMPLE_BYTES = 40_000_000;

function sampleRecords(
  wasm: TokenizerModule,
  prefix: FilePrefix,
  settings: ReadSettings,
): { sample: RecordSample; skippedLines: number } {
  const declaredDelimiter = /^"?sep=([\t -~])"?[,;\t]*[\r\n]/i.exec(
    new TextDecoder().decode(prefix.head.subarray(0, 1000)),
  )?.[1];
  const skippedLines = settings.skipRows ?? (declaredDelimiter ? 1 : 0);
  const delimiter = settings.delimiter ?? declaredDelimiter;
  return {
    sample: delimiter
      ? tokenizeSample(wasm, prefix, delimiter, skippedLines)
      : detectDelimiter(wasm, prefix, skippedLines),
    skippedLines,
  };
}

/** R and some other tools write a row name before each row, and no header cell for it. */
function hasRowNames(
  { rows, delimiter }: RecordSample,
  { header, firstDataRow, width }: HeaderLayout,
  head: Uint8Array,
): boolean {
  const dataRows = rows.slice(firstDataRow).filter(countNonEmpty);
  if (header?.length !== width - 1 || dataRows.length < 3 || !dataRows.every((row) => row.length === width))
    return false;
  const names = dataRows.map(([name]) => name);
  if (!dataRows.some((row) => row[width - 1].trim()) || new Set(names).size < names.length) return false;
  const isQuotedLikeR = head[0] === '"'.charCodeAt(0) || delimiter === '\t';
  return names.every(
    (name, row) =>
      Number(name) === row + 1 || (isQuotedLikeR && (classifyCell(name) === 'word' || /^\d+$/.test(name))),
  );
}

async function readColumns(
  wasm: TokenizerModule,
  chunks: ChunkStream,
  delimiter: string,
  layout: TextLayout,
  malformedRecords: MalformedRecordLog,
): Promise<RawColumn[]> {
  const tokenizer = new wasm.Tokenizer(delimiter.charCodeAt(0));
  const reader = new wasm.ColumnReader(layout);
  const columns = Array.from({ length: layout.columnCount }, () => new ColumnAccumulator());
  let rowCount = 0;
  let expectedRows: number | undefined;
  const readBatches = (): void => {
    for (let status: ScanStatus = 'record'; status === 'record'; ) {
      status = reader.readBatch(tokenizer);
      // Four integers per record: kind, row, line and cell count.
      const records = reader.getMalformedRecords();
      for (let offset = 0; offset < records.length; offset += 4) {
        malformedRecords.add({
          kind: records[offset],
          row: rowCount + records[offset + 1],
          line: records[offset + 2],
          cellCount: records[offset + 3],
        });
      }
      rowCount += reader.getRowCount();
      malformedRecords.checkWhileReading(rowCount);
      const scanError = getScanError(status, tokenizer.getLineNumber());
      if (scanError) throw scanError;
      checkTableShape(rowCount, layout.columnCount);
      const rowProgress = expectedRows && Math.min(1, rowCount / expectedRows);
      if (reader.getRowCount())
        for (const [columnIndex, column] of columns.entries())
          column.append(reader, columnIndex, rowProgress);
    }
  };
  try {
    for await (const { bytes, progress } of chunks) {
      tokenizer.reserveInput(bytes.length).set(bytes);
      readBatches();
      expectedRows = progress && rowCount / progress;
    }
    tokenizer.closeInput();
    readBatches();
    return columns.map((column) => column.finish());
  } finally {
    reader.delete();
    tokenizer.delete();
  }
}

export async function readCsv(
  wasm: TokenizerModule,
  source: ChunkStream,
  settings: ReadSettings,
  notes: string[],
): Promise<RawTable> {
  let prefix = await peekBytes(source, INITIAL_SAMPLE_BYTES);
  let { sample, skippedLines } = sampleRecords(wasm, prefix, settings);
  while (
    sample.status === 'needsInput' &&
    sample.rows.filter(countNonEmpty).length < 8 &&
    prefix.head.length < MAX_SAMPLE_BYTES
  ) {
    prefix = await peekBytes(prefix.chunks, 4 * prefix.head.length);
    ({ sample, skippedLines } = sampleRecords(wasm, prefix, settings));
  }
  // A tokenizer error in the sample takes precedence over any layout error.
  const scanError = getScanError(sample.status, sample.line);
  if (scanError) throw scanError;
  const { delimiter, rows, lineNumbers } = sample;
  for (const row of rows) checkLimit('columns', getTrimmedLength(row));
  if (delimiter !== ',' && DELIMITER_NAMES[delimiter] && !settings.delimiter)
    notes.push(`Cells are separated by ${DELIMITER_NAMES[delimiter]}.`);

  const headerLayout = detectHeader(
    rows,
    lineNumbers.filter((line) => line <= skippedLines).length,
    settings,
    notes,
  );
  const withRowNames = hasRowNames(sample, headerLayout, prefix.head);
  if (withRowNames)
    notes.push("The header is one cell short, so the first column is read as the rows' names.");
  const header = headerLayout.header && withRowNames ? ['', ...headerLayout.header] : headerLayout.header;
  const columns = header?.length ?? headerLayout.width;
  checkLimit('columns', columns);
  const expectedColumns = header
    ? getTrimmedLength(header)
    : Math.min(columns, Math.max(...rows.slice(headerLayout.firstDataRow).map(getTrimmedLength)));
  const layout = {
    skippedRecordCount: headerLayout.firstDataRow,
    columnCount: columns,
    expectedColumnCount: expectedColumns,
    header: headerLayout.header?.slice(0, expectedColumns) ?? [],
    allowsComments: settings.comments ?? true,
  };
  const malformedRecords = new MalformedRecordLog(expectedColumns, settings);
  const rawColumns = await readColumns(wasm, prefix.chunks, delimiter, layout, malformedRecords);
  return {
    ...assembleTable(rawColumns, header, malformedRecords, settings, notes),
    decimalHint: delimiter === ';' ? ',' : undefined,
  };
}
