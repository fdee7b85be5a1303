// Reads JSON and JSON Lines. Rows are parsed one at a time from the stream, so the file is never held as an
// array of objects.

import { deduplicateNames } from '../base/column-names.ts';
import { checkLimit, checkTableShape } from '../base/limits.ts';
import { quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { createRawColumn } from '../table/column-builder.ts';
import type { RawTable } from '../table/raw-table.ts';
import { RawTableBuilder } from './in-memory.ts';
import { type ChunkStream, decodeUtf8Stream } from './io/chunks.ts';
import { readGrid } from './layout/read-grid.ts';
import type { ReadSettings } from './options.ts';

type JsonObject = Record<string, unknown>;

/** Removes leading comment lines and a Markdown code fence. */
export function stripLeadingComments(start: string): string {
  return start.replace(/^(?:\s*[/#`].*\r?\n)+/, '');
}

function createSyntaxError(line: number, reason: string): TabboostError {
  return new TabboostError('BROKEN_ROW', `The JSON on line ${line} ${reason}.`);
}

function parseJsonValue(text: string, line: number): unknown {
  // Python writes NaN and Infinity, which standard JSON does not allow.
  const standardJson = /NaN|Infinity/.test(text)
    ? text.replace(
        /"(?:[^"\\]+|\\.)*"|NaN|Infinity/g,
        (token) => ({ NaN: 'null', Infinity: '1e999' })[token] ?? token,
      )
    : text;
  try {
    return JSON.parse(standardJson);
  } catch (error) {
    throw createSyntaxError(line, `is not valid (${(error as Error).message})`);
  }
}

/** Visits each top-level object or array; with `isTopLevelArray`, each element of the top-level array. */
async function forEachValue(
  chunks: ChunkStream,
  isTopLevelArray: boolean,
  visit: (value: unknown, line: number) => void,
): Promise<void> {
  const rowDepth = isTopLevelArray ? 1 : 0;
  let pending = '';
  let depth = 0;
  let line = 1;
  let firstLine = 1;
  let inString = false;
  let isEscaped = false;
  let inComment = false;
  for await (const text of decodeUtf8Stream(chunks)) {
    let start = 0;
    for (let offset = 0; offset < text.length; offset++) {
      const character = text[offset];
      if (inString) {
        if (character === '\n') throw createSyntaxError(line, 'has a quote that is never closed');
        inString = isEscaped || character !== '"';
        isEscaped = !isEscaped && character === '\\';
      } else if (character === '\n') [line, inComment] = [line + 1, false];
      else if (inComment || (depth <= rowDepth && '/#`'.includes(character))) inComment = true;
      else if (character === '{' || character === '[') {
        if (depth++ === rowDepth) [start, firstLine] = [offset, line];
        checkLimit('jsonDepth', depth);
      } else if (depth > 0 && (character === '}' || character === ']')) {
        if (--depth !== rowDepth) continue;
        visit(parseJsonValue(pending + text.slice(start, offset + 1), firstLine), firstLine);
        pending = '';
      } else if (depth > rowDepth) inString = character === '"';
      else if (!/[\s,]/.test(character))
        throw createSyntaxError(
          line,
          `has ${quoteText(text.slice(offset, offset + 20))} where a row should start`,
        );
    }
    if (depth > rowDepth) pending += text.slice(start);
    checkLimit('bufferedBytes', pending.length);
  }
  if (depth > 0) throw createSyntaxError(depth > rowDepth ? firstLine : line, 'is cut off before its end');
}

function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Flattens nested objects into dotted column names. */
function flattenObject(row: JsonObject): JsonObject {
  if (!Object.values(row).some(isJsonObject)) return row;
  const listEntries = (fields: JsonObject, prefix: string): [string, unknown][] =>
    Object.entries(fields).flatMap(([key, value]) =>
      isJsonObject(value) ? listEntries(value, `${prefix}${key}.`) : [[prefix + key, value]],
    );
  return Object.fromEntries(listEntries(row, ''));
}

function readColumnArrays(columns: [string, unknown[]][]): RawTable {
  const rowCount = columns[0][1].length;
  checkTableShape(rowCount, columns.length);
  const mismatched = columns.find(([, values]) => values.length !== rowCount);
  if (mismatched)
    throw new TabboostError(
      'INVALID_DATA',
      `The JSON's column ${quoteText(mismatched[0])} has ${mismatched[1].length} values, but the first has ${rowCount}.`,
    );
  return {
    rowCount,
    columns: columns.map(([name, values]) => createRawColumn(name, values)),
    isSourceTyped: true,
    notes: [],
  };
}

function readRowArray(rows: JsonObject[], notes: string[]): RawTable {
  const tableBuilder = new RawTableBuilder(rows.length);
  for (const row of rows) tableBuilder.addRow(flattenObject(row));
  return { ...tableBuilder.finish(), notes };
}

/**
 * Reads a file of one object: an array of rows under a key, one of pandas' `orient` layouts, or a single row.
 */
function readDocument(document: JsonObject): RawTable {
  const { columns, data } = document;
  if (Array.isArray(columns) && columns.length && Array.isArray(data) && data.every(Array.isArray)) {
    const longRowIndex = data.findIndex((row) => row.length > columns.length);
    if (longRowIndex >= 0)
      throw new TabboostError(
        'BROKEN_ROW',
        `Row ${longRowIndex + 1} of the JSON's data has ${data[longRowIndex].length} cells, but columns has ${columns.length} names.`,
      );
    return readColumnArrays(
      columns.map((name, columnIndex) => [String(name), data.map((row) => row[columnIndex])]),
    );
  }
  const rowArrays = Object.entries(flattenObject(document)).filter(
    (entry): entry is [string, JsonObject[]] =>
      Array.isArray(entry[1]) && entry[1].length > 0 && entry[1].every(isJsonObject),
  );
  if (rowArrays.length) {
    const [key, rows] =
      rowArrays.find(([name]) => name === 'data') ??
      rowArrays.reduce((a, b) => (b[1].length > a[1].length ? b : a));
    return readRowArray(rows, [`The rows are read from ${quoteText(key)}.`]);
  }
  const entries = Object.entries(document);
  if (entries.length && entries.every(([, values]) => Array.isArray(values)))
    return readColumnArrays(entries as [string, unknown[]][]);
  const parts = Object.values(document);
  if (!parts.length || !parts.every(isJsonObject)) return readRowArray([document], []);
  const keys = [...new Set(parts.flatMap(Object.keys))];
  const areIntegers = (names: string[]): boolean => names.every((name) => /^\d+$/.test(name));
  const isRowOriented =
    !areIntegers(keys) && (areIntegers(Object.keys(document)) || parts.length > keys.length);
  if (isRowOriented) return readRowArray(parts, ['Each key of the JSON is read as a row.']);
  checkTableShape(keys.length, parts.length);
  return readColumnArrays(
    entries.map(([name], columnIndex) => [name, keys.map((key) => parts[columnIndex][key])]),
  );
}

export async function readJson(
  chunks: ChunkStream,
  start: string,
  settings: ReadSettings,
  notes: string[],
): Promise<RawTable> {
  const tableBuilder = new RawTableBuilder(0);
  const grid: unknown[][] = [];
  const isTopLevelArray = /^\s*\[\s*[[{\]]/.test(stripLeadingComments(start));
  let firstObject: JsonObject | undefined;
  let objectCount = 0;
  await forEachValue(chunks, isTopLevelArray, (value, line) => {
    if (isJsonObject(value) ? grid.length : objectCount)
      throw createSyntaxError(line, 'mixes objects and arrays as rows');
    if (!isJsonObject(value)) grid.push(value as unknown[]);
    else if (objectCount++ === 0) firstObject = value;
    else {
      if (objectCount === 2) tableBuilder.addRow(flattenObject(firstObject ?? {}));
      tableBuilder.addRow(flattenObject(value));
    }
  });
  if (grid.length) return { ...readGrid(grid, settings, notes), isSourceTyped: true };
  const table =
    firstObject && objectCount === 1
      ? isTopLevelArray
        ? readRowArray([firstObject], [])
        : readDocument(firstObject)
      : tableBuilder.finish();
  const names = deduplicateNames(
    table.columns.map(({ name }) => name),
    table.notes,
  );
  const columns = table.columns.map((column, columnIndex) => ({ ...column, name: names[columnIndex] }));
  return { ...table, columns, notes: [...notes, ...table.notes] };
}
