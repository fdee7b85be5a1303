import { createReadStream, existsSync, readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { Decimal, makeData, makeVector, Table } from 'apache-arrow';
import { strToU8, zipSync } from 'fflate';
import { readData, train } from 'tabboost';
import { describe, expect, test } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { createSheetData, encodeText } from '../support/table-styles.ts';
import { matchError } from '../support/tables.ts';

const IRIS = 'web/app/samples/iris.csv';
const createIdxFile = (dimensions: number[], values: number[]) =>
  Uint8Array.from([
    0,
    0,
    8,
    dimensions.length,
    ...dimensions.flatMap((length) => [0, 0, 0, length]),
    ...values,
  ]);

test('every kind of content gives the same table', async () => {
  const bytes = new Uint8Array(readFileSync(IRIS));
  const expected = (await readData(IRIS)).rows();
  expect(expected[149]).toEqual([5.9, 3, 5.1, 1.8, 'virginica']);
  const padded = Uint8Array.from([7, ...bytes, 7]).subarray(1, -1);
  const contents = [
    pathToFileURL(IRIS),
    padded,
    bytes.buffer,
    new Blob([bytes]),
    new Blob([bytes]).stream(),
    new Response(gzipSync(bytes)),
    createReadStream(IRIS),
  ];
  for (const data of await Promise.all(contents.map((content) => readData(content as never))))
    expect(data.rows()).toEqual(expected);
  expect(bytes).toHaveLength(readFileSync(IRIS).length);
});

test.each([
  ['nothing', new Uint8Array(), 'EMPTY_DATA', /empty/],
  ['blank lines', encodeText('\n \n,,\n'), 'EMPTY_DATA', /empty/],
  ['an empty JSON array', encodeText('[]'), 'EMPTY_DATA', /empty/],
  ['a nonexistent path', 'no-such.csv', 'UNREADABLE_FILE', /no-such.csv.*does not exist/],
  ['text in place of a path', 'a,b\n1,2', 'UNREADABLE_FILE', /Blob/],
  ['a failed request', new Response('gone', { status: 404 }), 'UNREADABLE_FILE', /404/],
  ['a number', 7, 'INVALID_DATA', /must be/],
  ['a list of numbers', [[1, 2]], 'INVALID_DATA', /Row 1/],
  [
    'a picture',
    Uint8Array.of(0x89, 80, 78, 71, 13, 10, 26, 10, 0, 0, 0, 13, 1, 2, 3),
    'UNREADABLE_FILE',
    /binary/,
  ],
  ['an old workbook', Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0, 0, 0, 0), 'UNSUPPORTED', /\.xls/],
  ['a zip of other files', zipSync({ 'a.csv': strToU8('a\n1') }), 'UNSUPPORTED', /zip/],
  ['a web page', encodeText('<!DOCTYPE html><p>Sign in'), 'UNSUPPORTED', /web page/],
  ['a truncated gzip', gzipSync('a,b\n1,2\n'.repeat(999)).subarray(0, 40), 'UNREADABLE_FILE', /cut off/],
  ['a truncated JSON', encodeText('[{"a":1},\n{"a":2}'), 'BROKEN_ROW', /line 2.*cut off/],
  ['a bad JSON line', encodeText('{"a":1}\n{"a":}\n'), 'BROKEN_ROW', /line 2/],
  ['a bad LibSVM pair', encodeText('1 1:1\n0 2:1\n1 3:1\n0 2:x\n'), 'BROKEN_ROW', /line 4/],
  ['a huge LibSVM index', encodeText('1 1:1\n0 99999999999:1\n'), 'LIMIT_EXCEEDED', /5,000,000 columns/],
  ['a huge cell', encodeText(`a,b\n1,${'x'.repeat(4_000_001)}\n`), 'LIMIT_EXCEEDED', /line 2.*4,000,000/],
  ['too many columns', encodeText('a,'.repeat(100_002)), 'LIMIT_EXCEEDED', /100,000 columns/],
])('%s is rejected with its cause', (_, data, code, message) =>
  expect(readData(data as never)).rejects.toMatchObject(matchError(code, message)),
);

describe('progress and stopping', () => {
  const large = encodeText(`a,b\n${'1.5,x\n'.repeat(1_000_000)}`);

  test('progress rises to the size of the file', async () => {
    const fractions: number[] = [];
    await readData(large, { onProgress: ({ bytes, totalBytes = 0 }) => fractions.push(bytes / totalBytes) });
    expect(fractions.length).toBeGreaterThan(3);
    expect([fractions, fractions.at(-1)]).toEqual([fractions.toSorted((a, b) => a - b), 1]);
  });

  test('an abort ends the read, cancels a stalled stream, and the next read works', async () => {
    const controller = new AbortController();
    let cancelled = false;
    const stalled = new ReadableStream({
      start: (controller) => controller.enqueue(large),
      cancel: () => {
        cancelled = true;
      },
    });
    const onProgress = ({ bytes }) => bytes === large.length && setTimeout(() => controller.abort(), 20);
    await expect(readData(stalled, { signal: controller.signal, onProgress })).rejects.toMatchObject({
      code: 'ABORTED',
    });
    expect(cancelled).toBe(true);
    expect((await readData(IRIS)).rowCount).toBe(150);
  });

  test("a callback's error rejects the read", () => {
    const onProgress = () => {
      throw new RangeError('mine');
    };
    return expect(readData(large, { onProgress })).rejects.toThrow(RangeError);
  });
});

test('a value in the far corner of a sheet is rejected before the sheet is built', () => {
  const sheet = strToU8('<worksheet><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></worksheet>');
  const workbook = zipSync({ 'xl/workbook.xml': strToU8('<workbook/>'), 'xl/worksheets/sheet1.xml': sheet });
  return expect(readData(workbook)).rejects.toMatchObject(matchError('LIMIT_EXCEEDED', /50,000,000 cells/));
});

test('a workbook gives its first sheet with a table, or the chosen one', async () => {
  const noon = new Date(Date.UTC(2024, 1, 29, 18, 1));
  const workbook = await writeXlsxFile([
    { sheet: 'Cover', data: createSheetData([['Sales, 2024']]) },
    {
      sheet: 'North',
      data: createSheetData([
        [null, 'North'],
        [],
        [null, 'when', 'sold'],
        [null, noon, 3],
        [null, noon, '4'],
        [null, 'Total', 7],
      ]),
    },
    {
      sheet: 'South',
      data: createSheetData([
        ['sold', 'open'],
        [5, true],
      ]),
    },
  ]).toBuffer();
  const data = await readData(workbook);
  expect([data.sheets, data.rows()]).toEqual([
    ['Cover', 'North', 'South'],
    [
      ['2024-02-29T18:01:00Z', 3],
      ['2024-02-29T18:01:00Z', 4],
    ],
  ]);
  for (const sheet of ['South', 3])
    expect((await readData(workbook, { sheet })).row(0)).toEqual({ sold: 5, open: 'true' });
  await expect(readData(workbook, { sheet: 'Soth' })).rejects.toMatchObject(
    matchError('INVALID_OPTION', /"South"/),
  );
});

test("JSON may nest, vary its keys, hold Python's NaN, or be pandas' default", async () => {
  const nested = await readData(encodeText('{"a":{"b":1},"c":"} NaN \\""}\n{"a":{"b":NaN},"__proto__":2}'));
  expect(nested.columns.map(({ name }) => name)).toEqual(['a.b', 'c', '__proto__']);
  expect(nested.rows()).toEqual([
    [1, '} NaN "', null],
    [null, null, 2],
  ]);
  expect((await readData(encodeText('{"x":{"0":1,"1":2},"y":{"0":"a","1":"b"}}'))).rows()).toEqual([
    [1, 'a'],
    [2, 'b'],
  ]);
});

test("Arrow's decimals keep their scale", async () => {
  const data = makeData({
    type: new Decimal(2, 9),
    length: 2,
    data: Uint32Array.of(150, 0, 0, 0, -25, -1, -1, -1),
  });
  expect((await readData(new Table({ price: makeVector(data) }))).values('price')).toEqual([1.5, -0.25]);
});

test('in LibSVM an absent cell is zero, and a later file may be narrower or wider', async () => {
  const data = await readData(encodeText('# two rules\n+1 1:0.5 3:nan # first\n-1 2:2\n'.repeat(10)));
  expect(data.rows(0, 2)).toEqual([
    [0, 0.5, 0, null, 1],
    [0, 0, 2, 0, -1],
  ]);
  const model = await train(data, { validation: false });
  expect(await model.predict(encodeText('0 1:0.5 3:nan 9:1\n0 2:2\n'))).toEqual([1, -1]);
  expect(await model.predict(encodeText('0 2:2\n'))).toEqual([-1]);
});

test('an IDX pair is a matrix and its labels', async () => {
  const images = gzipSync(createIdxFile([2, 1, 2], [1, 2, 3, 255]));
  const data = await readData(images, { labels: createIdxFile([2], [7, 9]) });
  expect([data.target, data.rows(), data.columns[1].mean]).toEqual([
    ['label'],
    [
      [1, 2, 7],
      [3, 255, 9],
    ],
    128.5,
  ]);
  await expect(readData(images, { labels: createIdxFile([1], [7]) })).rejects.toMatchObject(
    matchError('INVALID_DATA', /2 images but 1 label/),
  );
});

test('many row objects read as few do', async () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => ({
    at: new Date(row * 6e4).toISOString(),
    cost: `$${row}.50`,
  }));
  const data = await readData(rows);
  expect([data.row(29_999), data.columns[1].mean]).toEqual([
    { at: '1970-01-21T19:59:00Z', cost: 29_999.5 },
    15_000,
  ]);
});

test('uniformly distributed integers have a uniform histogram', async () => {
  const hours = await readData(Array.from({ length: 240 }, (_, row) => ({ hour: row % 24 })));
  const { bins } = hours.summary('hour');
  expect(bins.map(({ count }) => count)).toEqual(Array(12).fill(20));
  expect(bins.at(-1)).toMatchObject({ label: '22 – 23', from: 22, to: 23 });
});

test('a Dataset gives subsets and summaries', async () => {
  const data = await readData(IRIS);
  const subset = await data.subset([149, 0, 0]);
  expect(subset.values('species')).toEqual(['virginica', 'setosa', 'setosa']);
  expect(subset.columns[0].mean).toBeCloseTo((5.9 + 5.1 + 5.1) / 3, 12);
  expect(subset.summary('species')).toEqual({
    distinct: 2,
    bins: [
      { label: 'setosa', count: 2 },
      { label: 'virginica', count: 1 },
    ],
  });
  const { distinct, min, max, bins } = data.summary('sepal_length');
  expect([distinct, min, max, bins.reduce((sum, { count }) => sum + count, 0)]).toEqual([35, 4.3, 7.9, 150]);
  const sparse = await readData({
    x: { indptr: [0, 1, 1, 3], indices: [1, 0, 1], data: [5, Number.NaN, 7] },
    columns: 2,
    y: [1, 2, 3],
  });
  expect([(await sparse.subset([2, 1])).rows(), (await sparse.subset([2])).values('y')]).toEqual([
    [
      [null, 7],
      [0, 0],
    ],
    [3],
  ]);
  await expect(data.subset([150])).rejects.toThrow(/150/);
});

const PUBLIC_DATA_DIRECTORY = '../shared/data';

describe.skipIf(!existsSync(PUBLIC_DATA_DIRECTORY))('public files', () => {
  const readJson = (path: string) =>
    existsSync(PUBLIC_DATA_DIRECTORY)
      ? JSON.parse(readFileSync(`${PUBLIC_DATA_DIRECTORY}/${path}`, 'utf8'))
      : {};

  test.each(Object.keys(readJson('wild/manifest.json')))(
    '%s matches its manifest, and trains',
    async (file) => {
      const { rows, columns, target, expect: expected } = readJson('wild/manifest.json')[file];
      const data = await readData(`${PUBLIC_DATA_DIRECTORY}/wild/${file}`);
      expect([data.rowCount, data.columns.length]).toEqual([rows, columns]);
      for (const [name, { mean, ...rest }] of Object.entries<{ mean?: number }>(expected)) {
        const column = data.columns.find((column) => column.name === name);
        expect(column).toMatchObject(rest);
        if (mean !== undefined) expect(column?.mean).toBeCloseTo(mean, 5);
      }
      const model = await train(data, { target, rounds: 10, validation: false });
      expect(new Set(await model.predictRaw(data)).size).toBeGreaterThan(2);
      expect(
        model.features.filter(
          (name) => /^(id|rowid|Country|DMA|Why .*)$/i.test(name) && file !== 'marketing_data.csv',
        ),
      ).toEqual([]);
    },
  );

  test('csv-spectrum splits into the right cells', async () => {
    for (const file of readdirSync(`${PUBLIC_DATA_DIRECTORY}/csv-spectrum/csvs`)) {
      const data = await readData(`${PUBLIC_DATA_DIRECTORY}/csv-spectrum/csvs/${file}`);
      const rows = data
        .rows()
        .map((row) =>
          Object.fromEntries(
            row.map((cell, columnIndex) => [data.columns[columnIndex].name, String(cell ?? '')]),
          ),
        );
      expect(rows).toEqual(readJson(`csv-spectrum/json/${file.replace('.csv', '.json')}`));
    }
  });

  test('the mushrooms in LibSVM train to 0.999', async () => {
    const model = await train(`${PUBLIC_DATA_DIRECTORY}/libsvm/agaricus.txt.train`, {});
    const testSet = await readData(`${PUBLIC_DATA_DIRECTORY}/libsvm/agaricus.txt.test`);
    const labels = testSet.values('label');
    const correct = (await model.predict(testSet)).filter((label, row) => label === labels[row]);
    expect(correct.length / testSet.rowCount).toBeGreaterThanOrEqual(0.999);
  });
});

test('a Blob of several slices gives every row once', async () => {
  const rows = 2_000_000;
  const lines = Array.from({ length: rows }, (_, row) => `${row},1\n`);
  const data = await readData(new Blob(['at,one\n', lines.join('')]));
  expect(data.rowCount).toBe(rows);
  expect(data.numbers('at').every((value, row) => value === row)).toBe(true);
});
