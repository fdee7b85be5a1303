// The reader's limits in docs/limits.md.
import { gzipSync } from 'node:zlib';
import { readData } from 'tabboost';
import { expect, test } from 'vitest';
import { matchError } from '../support/tables.ts';

const readText = (text: string): ReturnType<typeof readData> => readData(new Blob([text]));
const nestObjects = (depth: number): string => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
const nestArrays = (depth: number): string => `{"a":${'['.repeat(depth - 1)}1${']'.repeat(depth - 1)}}`;
const makeNames = (count: number): string[] => Array.from({ length: count }, (_, index) => `c${index}`);
// Longer than the sample from which the delimiter and the header are detected.
const CSV_START = `a,b\n${'1,2\n'.repeat(300_000)}`;

function makeIdxHeader(rowCount: number, columnCount: number): Uint8Array {
  const header = Buffer.from([0, 0, 8, 2, ...new Array(8).fill(0)]);
  header.writeUInt32BE(rowCount, 4);
  header.writeUInt32BE(columnCount, 8);
  return header;
}

test.for<[string, (depth: number) => string]>([
  ['objects', nestObjects],
  ['arrays', nestArrays],
  ['a list of rows', (depth) => `[${nestObjects(depth - 1)}]`],
])('JSON nests 200 levels and no more: %s', async ([, nest]) => {
  expect((await readText(nest(200))).rowCount).toBe(1);
  await expect(readText(nest(201))).rejects.toMatchObject(matchError('LIMIT_EXCEEDED', /200 levels/));
});

test.for<[string, () => string, RegExp]>([
  ['a late CSV cell', () => `${CSV_START}1,${'x'.repeat(4_000_001)}\n`, /4,000,000/],
  ['a quoted CSV cell', () => `a;b\n1;"${'x'.repeat(4_000_001)}"\n`, /4,000,000/],
  ['a CSV row', () => `${makeNames(9)}\n${new Array(9).fill('x'.repeat(3_600_000))}\n`, /32,000,000/],
  ['a late CSV row', () => `${CSV_START}${new Array(9).fill('x'.repeat(3_600_000))}\n`, /32,000,000/],
  [
    'a row of semicolons',
    () => `${makeNames(9).join(';')}\n${new Array(9).fill('x'.repeat(3_600_000)).join(';')}\n`,
    /32,000,000/,
  ],
  ['CSV columns', () => `${makeNames(100_001)}\n${'1,'.repeat(100_000)}1\n`, /100,000 columns/],
  ['TSV columns', () => `${makeNames(100_005).join('\t')}\n${'1\t'.repeat(100_004)}1\n`, /100,000 columns/],
  ['JSON keys', () => `[{${makeNames(100_001).map((name) => `"${name}":1`)}}]`, /100,000 columns/],
  ['a JSON array', () => `[[${'1,'.repeat(100_000)}1]]`, /100,000 columns/],
  ['a LibSVM line', () => `1 1:1\n0 2:1\n1 1:1 #${'x'.repeat(34_000_000)}\n`, /32,000,000/],
  ['a LibSVM index', () => '1 1:1\n0 5000000:1\n', /5,000,000 columns/],
])('%s past the limit is LIMIT_EXCEEDED', ([, makeText, message]) =>
  expect(readText(makeText())).rejects.toMatchObject(matchError('LIMIT_EXCEEDED', message)),
);

test.for<[string, Uint8Array | Response, RegExp]>([
  ['rows', makeIdxHeader(100_000_001, 1), /100,000,000 rows/],
  ['cells', makeIdxHeader(1_000_001, 1000), /1,000,000,000 cells/],
  ['gzipped columns', gzipSync(makeIdxHeader(1, 100_001)), /100,000 columns/],
  ['bytes', new Response('a', { headers: { 'Content-Length': '4000000001' } }), /4,000,000,000 bytes/],
])('a header that declares too many %s is LIMIT_EXCEEDED', ([, content, message]) =>
  expect(readData(content)).rejects.toMatchObject(matchError('LIMIT_EXCEEDED', message)),
);
