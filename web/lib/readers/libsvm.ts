// Reads LibSVM text: a label, an optional qid, then index:value pairs.

import { checkLimit } from '../base/limits.ts';
import { formatCount, quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { GrowableTypedArray } from '../table/growable-typed-array.ts';
import type { RawColumn } from '../table/raw-column.ts';
import type { RawTable } from '../table/raw-table.ts';
import { type ChunkStream, decodeUtf8Stream } from './io/chunks.ts';

const MAX_LINE_LENGTH = 32_000_000;
const ROW_PATTERN = /^[-+]?[\d.]+(?:e[-+]?\d+)?(?:[ \t]+(?:qid|\d+):(?:[-+]?[\d.]+(?:e[-+]?\d+)?|nan))*$/i;

/** `start` is a prefix of the file, so its last line may be truncated. */
export function isLibsvm(start: string): boolean {
  const lines = start
    .replace(/\s\S*$/, '')
    .split(/[\r\n]+/)
    .map(stripComment)
    .filter(Boolean);
  return (
    lines.some((line) => line.includes(':')) &&
    lines.filter((line) => ROW_PATTERN.test(line)).length > 0.6 * lines.length &&
    ROW_PATTERN.test(lines[0])
  );
}

function stripComment(line: string): string {
  return line.split('#', 1)[0].trim();
}

async function forEachLine(chunks: ChunkStream, visit: (line: string) => void): Promise<void> {
  let pending = '';
  for await (const text of decodeUtf8Stream(chunks)) {
    // A trailing CR may be the first half of a CRLF.
    const lines = (pending + text).split(/\r\n|\n|\r(?!$)/);
    pending = lines.pop() ?? '';
    if ([pending, ...lines].some(({ length }) => length > MAX_LINE_LENGTH))
      throw new TabboostError(
        'LIMIT_EXCEEDED',
        `A line is longer than the limit of ${formatCount(MAX_LINE_LENGTH, 'byte')}.`,
      );
    for (const line of lines) visit(line);
  }
  visit(pending);
}

/**
 * Index i maps to column index i in both 0-based and 1-based files, so that training and test files always
 * align.
 */
export async function readLibsvm(chunks: ChunkStream, notes: string[]): Promise<RawTable> {
  const [rowStarts, indices] = [new GrowableTypedArray(Uint32Array), new GrowableTypedArray(Uint32Array)];
  const [values, labels, queries] = [0, 1, 2].map(() => new GrowableTypedArray(Float64Array));
  let columnCount = 1;
  let lineNumber = 0;
  let hasQueries = false;
  const createRowError = (reason: string): TabboostError =>
    new TabboostError('BROKEN_ROW', `The LibSVM row on line ${lineNumber} ${reason}.`);
  const parseToken = (text: string, token: string): number => {
    if (text && (!Number.isNaN(Number(text)) || /^nan$/i.test(text))) return Number(text);
    throw createRowError(`has ${quoteText(token)} where a number is expected`);
  };

  rowStarts.push(0);
  await forEachLine(chunks, (line) => {
    lineNumber++;
    const [label, ...pairs] = stripComment(line).split(/[ \t]+/);
    if (!label) return;
    labels.push(parseToken(label, label));
    const query = pairs[0]?.startsWith('qid:') ? (pairs.shift() as string) : undefined;
    queries.push(query ? parseToken(query.slice(4), query) : Number.NaN);
    hasQueries ||= Boolean(query);
    let maxIndex = -1;
    let isAscending = true;
    for (const pair of pairs) {
      const colon = pair.indexOf(':');
      const index = colon > 0 ? Number(pair.slice(0, colon)) : -1;
      if (!Number.isInteger(index) || index < 0)
        throw createRowError(`has ${quoteText(pair)} where index:value is expected`);
      isAscending &&= index > maxIndex;
      maxIndex = Math.max(maxIndex, index);
      indices.push(index);
      values.push(parseToken(pair.slice(colon + 1), pair));
    }
    if (!isAscending && new Set(pairs.map((pair) => Number.parseInt(pair, 10))).size < pairs.length)
      throw createRowError('has a duplicate index');
    columnCount = Math.max(columnCount, maxIndex + 1);
    checkLimit('sparseColumns', columnCount);
    checkLimit('rows', labels.length);
    rowStarts.push(indices.length);
  });

  const rowCount = labels.length;
  const columns: RawColumn[] = [{ name: 'label', values: labels.finish(), dictionary: [] }];
  if (hasQueries) columns.push({ name: 'qid', values: queries.finish(), dictionary: [] });
  const cells = {
    rowCount,
    columnCount,
    rowStarts: rowStarts.finish(),
    indices: indices.finish(),
    values: values.finish(),
  };
  return {
    rowCount,
    matrix: { cells: { layout: 'sparse', ...cells }, hasUnknownWidth: true },
    columns,
    roles: { target: ['label'], group: hasQueries ? 'qid' : undefined },
    notes: [...notes, 'The file is read as LibSVM: an absent cell is zero, and index 0 is column_1.'],
  };
}
