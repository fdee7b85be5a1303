import { TabboostError } from '../errors.ts';
import { formatCount } from './messages.ts';

const LIMITS = {
  rows: [100_000_000, 'row', 'The table has'],
  columns: [100_000, 'column', 'The table has'],
  sparseColumns: [5_000_000, 'column', 'The sparse table has'],
  cells: [1_000_000_000, 'cell', 'The table has'],
  decompressedBytes: [4_000_000_000, 'byte', 'The decompressed file has'],
  // A format that is not streamed must fit in one string, and its parse tree in the heap.
  bufferedBytes: [500_000_000, 'byte', 'This format is parsed in memory, and the decompressed file has'],
  jsonDepth: [200, 'level', 'The JSON is nested'],
  sheetCells: [50_000_000, 'cell', 'The used range of a sheet has'],
  classes: [1000, 'value', 'A class target has'],
} as const;

export function getLimit(name: keyof typeof LIMITS): number {
  return LIMITS[name][0];
}

export function checkLimit(name: keyof typeof LIMITS, amount: number): void {
  const [limit, unit, subject] = LIMITS[name];
  if (amount <= limit) return;
  throw new TabboostError('LIMIT_EXCEEDED', `${subject} more than the limit of ${formatCount(limit, unit)}.`);
}

export function checkTableShape(rowCount: number, columnCount: number): void {
  checkLimit('rows', rowCount);
  checkLimit('columns', columnCount);
  checkLimit('cells', rowCount * columnCount);
}
