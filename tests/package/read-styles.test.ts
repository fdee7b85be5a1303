import { tableFromArrays } from 'apache-arrow';
import fc from 'fast-check';
import { readData, TabboostError, train } from 'tabboost';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  type Cell,
  DATE_STYLES,
  encodeText,
  LAYOUTS,
  NUMBER_STYLES,
  type Style,
  type Table,
  toRowObjects,
  writeDelimited,
  writeParquet,
  writeWorkbook,
} from '../support/table-styles.ts';

const getDate = (index: number) => new Date(Date.UTC(2023, 0, 1 + index));
const generateTable = (names: string[], length: number, row: (index: number) => Cell[]): Table => ({
  names,
  rows: Array.from({ length }, (_, index) => row(index)),
});

// The last column is the target.
const TABLES = {
  orders: generateTable(['placed', 'city', 'zip', 'price', 'change', 'member', 'churned'], 40, (row) => [
    getDate((row * 37) % 400),
    ['Zürich', 'São Paulo', 'Oslo', 'Washington, D.C.'][row % 4],
    ['01234', '90210', '08540'][row % 3],
    ((row * 7919) % 400_000) / 4,
    row % 9 === 4 ? null : (((row * 13) % 21) - 10) / 2,
    row % 5 < 2,
    (row * 7919) % 400_000 > 150_000 ? 'left' : 'stayed',
  ]),
  pair: generateTable(['hours', 'points'], 24, (row) => [((row * 7) % 24) / 2, 900 + 70 * ((row * 7) % 24)]),
  survey: generateTable(['answer', 'size', 'score'], 30, (row) => [
    ['said "fine"', 'two\nlines', 'a;b|c'][row % 3],
    row % 10 === 3 ? null : ['small', 'large'][row % 2],
    (row % 3) * 1000.25 - 7.5 * (row % 2) + row / 4,
  ]),
};

const listStyleVariants = <Key extends keyof Style>(
  key: Key,
  values: Record<string, Style[Key]>,
  baseStyle: Style = {},
) => Object.entries(values).map(([name, value]): [string, Style] => [name, { ...baseStyle, [key]: value }]);

const STYLES: [string, Style][] = [
  ...listStyleVariants('delimiter', { semicolons: ';', tabs: '\t', bars: '|' }),
  ...listStyleVariants('lineEnd', { CRLF: '\r\n', CR: '\r' }),
  ...(['utf8-bom', 'utf16le', 'utf16be', 'windows-1252'] as const).map((encoding): [string, Style] => [
    encoding,
    { encoding },
  ]),
  ...['NA', 'N/A', 'null', 'NaN', '?', '#N/A'].map((missing): [string, Style] => [
    `${missing} for missing`,
    { missing },
  ]),
  ...listStyleVariants('number', NUMBER_STYLES),
  ...listStyleVariants('number', NUMBER_STYLES, { delimiter: ';' }).map(([name, style]): [string, Style] => [
    `${name} and semicolons`,
    style,
  ]),
  ...listStyleVariants('date', DATE_STYLES),
  ...listStyleVariants('lines', LAYOUTS),
  ...listStyleVariants('boolean', {
    'TRUE and FALSE': (value) => String(value).toUpperCase(),
    'yes and no': (value) => (value ? 'yes' : 'no'),
  }),
  ['euros in Windows-1252', { encoding: 'windows-1252', delimiter: ';', number: NUMBER_STYLES.euros }],
  [
    'stray spaces and case',
    { word: (text, row) => (row === 5 ? text.toUpperCase() : row % 4 ? text : ` ${text} `) },
  ],
  ['padded names', { name: (name) => ` ${name} ` }],
  ['quotes everywhere', { quoteAll: true }],
  ['gzip', { gzip: true }],
];

const toJsonLines = (table: Table) => toRowObjects(table).map((row) => JSON.stringify(row));
const toColumns = ({ names, rows }: Table) =>
  Object.fromEntries(names.map((name, column) => [name, rows.map((row) => row[column])]));

const FORMATS: Record<string, (table: Table) => unknown> = {
  'row objects': toRowObjects,
  JSON: (table) => encodeText(JSON.stringify(toRowObjects(table), null, 2)),
  'JSON Lines': (table) => encodeText(toJsonLines(table).join('\r\n')),
  'JSON in a wrapper': (table) => encodeText(JSON.stringify({ page: 1, results: toRowObjects(table) })),
  'JSON by column': (table) => encodeText(JSON.stringify(toColumns(table))),
  'JSON with a header row': ({ names, rows }) => encodeText(JSON.stringify([names, ...rows])),
  "pandas' split JSON": ({ names, rows }) => encodeText(JSON.stringify({ columns: names, data: rows })),
  Excel: writeWorkbook,
  Parquet: writeParquet,
  Arrow: (table) => tableFromArrays(toColumns(table) as never),
};

describe.each(Object.entries(TABLES))('the table %s', (_, table) => {
  const options = {
    target: table.names.at(-1),
    rounds: 8,
    validation: false,
    minLeafRows: 2,
    threads: 1,
  } as const;
  const predictRaw = async (model, data) => [...(await model.predictRaw(data))];
  let clean, model, expected;
  beforeAll(async () => {
    clean = await readData(writeDelimited(table));
    model = await train(clean, options);
    expected = await predictRaw(model, clean);
    expect(new Set(expected).size).toBeGreaterThan(1);
    expect(clean.rows()).toEqual(
      table.rows.map((row) =>
        row.map((cell) =>
          cell instanceof Date
            ? cell.toISOString().slice(0, 10)
            : typeof cell === 'boolean'
              ? String(cell)
              : cell,
        ),
      ),
    );
  });

  async function expectSame(source) {
    const data = await readData(source);
    expect({ rows: data.rowCount, columns: data.columns }).toEqual({
      rows: clean.rowCount,
      columns: clean.columns,
    });
    expect(await predictRaw(model, data)).toEqual(expected);
    expect(await predictRaw(await train(data, options), clean)).toEqual(expected);
  }

  test.each(STYLES)('reads, predicts and trains the same with %s', (_, style) =>
    expectSame(writeDelimited(table, style)),
  );
  test.each(Object.entries(FORMATS))('reads, predicts and trains the same as %s', async (_, write) =>
    expectSame(await write(table)),
  );
});

const optionalChoice = <Value>(values: Value[]) => fc.constantFrom(undefined, ...values);
const word = fc
  .string({ unit: fc.constantFrom(...'abcdéñ ,;|"\n'), maxLength: 8 })
  .map((text) => `w${text.replace(/ +/g, ' ').replaceAll('\n', 'n\nn')}x`);
const COLUMNS = {
  number: fc.integer({ min: -4e8, max: 4e8 }).map((value) => (2 * value + 1) / 4),
  date: fc.integer({ min: -9000, max: 9000 }).map(getDate),
  category: word,
};

const randomTable = fc
  .tuple(
    fc.array(fc.constantFrom(...(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[])), {
      minLength: 1,
      maxLength: 5,
    }),
    fc.integer({ min: 14, max: 60 }),
  )
  .chain(([kinds, length]) =>
    fc
      .array(
        fc.tuple(
          COLUMNS.number,
          ...kinds.map((kind) => fc.option(COLUMNS[kind] as fc.Arbitrary<Cell>, { freq: 10 })),
        ),
        { minLength: length, maxLength: length },
      )
      .map(
        (rows): Table => ({
          names: ['amount', ...kinds.map((kind, column) => `${kind} ${column}`)],
          // A day above 12 determines the date order.
          rows: [
            [0.25, ...kinds.map((kind) => ({ number: 0.75, date: getDate(24), category: 'wax' })[kind])],
            ...rows,
          ],
        }),
      ),
  );

const randomStyle = fc.record({
  delimiter: optionalChoice([';', '\t', '|']),
  lineEnd: optionalChoice(['\r\n', '\r']),
  encoding: optionalChoice(['utf8-bom', 'utf16le', 'utf16be'] as const as Style['encoding'][]),
  quoteAll: fc.boolean(),
  missing: optionalChoice(['NA', 'null', 'n/a']),
  number: optionalChoice(Object.values(NUMBER_STYLES)),
  date: optionalChoice(Object.values(DATE_STYLES).filter((style) => style !== DATE_STYLES.compact)),
  lines: optionalChoice(Object.values(LAYOUTS)),
  gzip: fc.boolean(),
});

function toChunkedStream(bytes: Uint8Array, size: number): ReadableStream<Uint8Array> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      controller.enqueue(bytes.slice(offset, offset + size));
      offset += size;
      if (offset >= bytes.length) controller.close();
    },
  });
}

test('a random table in a random style reads back cell for cell', () =>
  fc.assert(
    fc.asyncProperty(
      randomTable,
      randomStyle,
      fc.integer({ min: 50, max: 5000 }),
      async (table, style, size) => {
        const data = await readData(toChunkedStream(writeDelimited(table, style), size));
        expect(data.columns.map(({ name }) => name)).toEqual(table.names);
        expect(data.rows()).toEqual(
          table.rows.map((row) =>
            row.map((cell) => (cell instanceof Date ? cell.toISOString().slice(0, 10) : cell)),
          ),
        );
      },
    ),
    { seed: 4, numRuns: Number(process.env.RUNS ?? 250), endOnFailure: true },
  ));

const FILES = {
  CSV: () => writeDelimited(TABLES.orders),
  'UTF-16': () => writeDelimited(TABLES.survey, { encoding: 'utf16le' }),
  gzip: () => writeDelimited(TABLES.orders, { gzip: true }),
  JSON: () => FORMATS.JSON(TABLES.orders),
  'JSON Lines': () => FORMATS['JSON Lines'](TABLES.survey),
  Excel: () => writeWorkbook(TABLES.orders),
  Parquet: () => writeParquet(TABLES.orders),
  LibSVM: () => encodeText('1 qid:1 1:0.5 7:2\n0 qid:1 2:1e-3\n2 qid:2 3:4 9:1\n'.repeat(5)),
  IDX: () => Uint8Array.from([0, 0, 8, 3, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 2, ...Array(12).keys()]),
};

test.each(Object.entries(FILES))(
  'random corruption of %s gives a table or a coded error',
  async (_, write) => {
    const original = (await write()) as Uint8Array;
    const edit = fc.tuple(
      fc.nat(original.length),
      fc.constantFrom(0, 1, 1, 1, 9, 1e6),
      fc.uint8Array({ maxLength: 2 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
        const bytes = [...original];
        for (const [offset, removed, added] of edits)
          bytes.splice(offset, removed, ...(removed === 1 ? [added[0] ?? 255] : added));
        const outcome = await readData(Uint8Array.from(bytes), { signal: AbortSignal.timeout(20_000) }).catch(
          (error) => error,
        );
        if (!(outcome instanceof Error)) return void expect(outcome.rows()).toHaveLength(outcome.rowCount);
        expect(outcome).toBeInstanceOf(TabboostError);
        expect([
          'BROKEN_ROW',
          'UNREADABLE_FILE',
          'EMPTY_DATA',
          'INVALID_DATA',
          'LIMIT_EXCEEDED',
          'UNSUPPORTED',
        ]).toContain((outcome as TabboostError).code);
      }),
      { seed: 5, numRuns: Number(process.env.RUNS ?? 100), endOnFailure: true },
    );
  },
);
