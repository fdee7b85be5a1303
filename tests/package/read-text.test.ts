import { formatCsv, readData } from 'tabboost';
import { describe, expect, test } from 'vitest';
import { encodeText } from '../support/table-styles.ts';
import { matchError } from '../support/tables.ts';

const readText = (text: string, options = {}) => readData(encodeText(text), options);
const readColumn = (cells: string[], options = {}) =>
  readText(
    formatCsv([['value', 'n'], ...cells.map((cell, row) => [cell, row % 2])]).replaceAll("'", ''),
    options,
  );
const repeatCells = <Cell>(count: number, ...cells: Cell[]) =>
  Array.from({ length: count }, () => cells).flat();
const getColumnNames = (data) => data.columns.map(({ name }) => name);

describe('the table among other lines', () => {
  test.each([
    ['no header', '1,a\n2,b\n3,a\n', ['column_1', 'column_2'], 3],
    ['no header, and only words', 'red,S\nred,M\nblue,S\n', ['column_1', 'column_2'], 3],
    ['a header over only words', 'colour,size\nred,M\nblue,S\n', ['colour', 'size'], 2],
    ['no header, and decimal commas', '1,5;2,5\n3,5;4,5\n', ['column_1', 'column_2'], 2],
    [
      'no header, and a sparse first row',
      '1,,,,\n2,3,4,5,6\n7,8,9,1,2\n',
      [1, 2, 3, 4, 5].map((n) => `column_${n}`),
      3,
    ],
    ['years as names', 'country,2019,2020\nChad,1.5,2\nPeru,3,4\n', ['country', '2019', '2020'], 2],
    ["pandas' numbered columns", '0,1,2\n5,6,7\n8,9,1\n', ['0', '1', '2'], 2],
    ['repeated and empty names', 'a,a,,a_2\n1,2,3,4\n5,6,7,8\n', ['a', 'a_3', 'column_3', 'a_2'], 2],
    ['a header that is a comment', '# made today\n# x,y\n1,2\n3,4\n', ['x', 'y'], 2],
    ['a column called #', '#,name,hp\n1,Ivy,60\n2,Max,80\n', ['#', 'name', 'hp'], 2],
    ['rows that start with #', 'colour,n\n#ff0000,1\n#00ff00,2\n#N/A,3\n', ['colour', 'n'], 3],
    ["R's row names", '"x","y"\n"a",1,2\n"b",3,4\n"c",5,6\n', ['column_1', 'x', 'y'], 3],
    ['a row of units', 'mass,speed\nkg,m/s\n1,2\n3,4\n', ['mass', 'speed'], 2],
    [
      'a word in the first row of data',
      'name,age\nAnn,refused\nBo,31\nCy,40\nDi,22\nEd,35\n',
      ['name', 'age'],
      5,
    ],
    [
      'a last row that is only a name',
      'name,age,size\nAnn,30,1\nBo,31,2\nCy,,\n',
      ['name', 'age', 'size'],
      3,
    ],
    ['a last row graded Average', 'grade,n\nAverage,3\nGood,4\nPoor,1\nAverage,2\n', ['grade', 'n'], 4],
    ['a blank line inside the data', 'k,n\na,1\nb,2\n\nc,3\n', ['k', 'n'], 3],
    ['one column of decimal commas', 'x\n1,5\n2,25\n3\n', ['x'], 3],
    ['one column of words', 'city\nNew York\nOslo\n', ['city'], 2],
    ['lists inside cells', 'tags,n\na;b;c,1\nd;e;f,2\n', ['tags', 'n'], 2],
    ['aligned numbers', '  x     y\n1.5    20\n2.5   300\n', ['x', 'y'], 2],
    ['only a header', 'a,b\n', ['a', 'b'], 0],
  ])('%s', async (_, text, expected, rowCount) => {
    const data = await readText(text);
    expect([getColumnNames(data), data.rowCount]).toEqual([expected, rowCount]);
  });

  test('says what it skipped or filled', async () => {
    const { notes } = await readText('Report\n\na;b;c\n1;2;3\n\n4;5\n# checked\n6;7;8\n\nSource: us\n');
    expect(notes.join('\n')).toMatch(
      /semicolons[\s\S]*"Report"[\s\S]*blank[\s\S]*comment, on line 7[\s\S]*short row, on line 6[\s\S]*"Source: us"/,
    );
  });

  test('options override each detected setting', async () => {
    const text = 'junk;1\nx;y\n1;2\n3;-999\nTotal;4\n';
    expect((await readText(text, { skipRows: 1, missing: ['-999'] })).rows()).toEqual([
      [1, 2],
      [3, null],
    ]);
    expect((await readText(text, { skipRows: 1, footerRows: 0 })).rowCount).toBe(3);
    expect((await readText('a,b\n1,2\n', { header: false })).rowCount).toBe(2);
    expect(getColumnNames(await readText('1,2\n3,4\n', { header: true }))).toEqual(['1', '2']);
    expect(getColumnNames(await readText('a:b\n1:2\n', { delimiter: ':' }))).toEqual(['a', 'b']);
    expect((await readText('a,b\nx,y\n# z,w\n', { comments: false, footerRows: 0 })).rowCount).toBe(2);
    expect(
      getColumnNames(await readData(Uint8Array.of(0xe4, 0xe0, 10, 49), { encoding: 'windows-1251' })),
    ).toEqual(['да']);
    expect((await readColumn(['1', '2'], { kinds: { value: 'category' } })).values('value')).toEqual([
      '1',
      '2',
    ]);
    expect((await readColumn(['NA', 'null', 'a'], { verbatim: ['value'] })).columns[0].missing).toBe(0);
    await expect(readText(text, { delimeter: ';' })).rejects.toMatchObject(
      matchError('UNKNOWN_OPTION', /"delimiter"/),
    );
    await expect(readText(text, { dateOrder: 'day' })).rejects.toMatchObject(
      matchError('INVALID_OPTION', /dateOrder/),
    );
    await expect(readText(text, { kinds: { z: 'date' } })).rejects.toMatchObject(
      matchError('UNKNOWN_COLUMN', /"z"/),
    );
  });
});

describe('malformed records', () => {
  const generateLines = (count: number) => '1,x,2\n'.repeat(count);
  test.each([
    ['too many cells', `a,b,c\n${generateLines(2)}1,x,y,2\n${generateLines(2)}`, /line 4 has 4 cells/],
    ['too many cells in the first row', `a,b,c\n1,x,y,2\n${generateLines(5)}`, /line 2 /],
    ['too many cells in the only row', 'a,b\n1,2,3\n', /line 2 /],
    ['too many cells in the last row', `a,b,c\n${generateLines(5)}1,x,y,2\n`, /line 7 /],
    ['too many cells in a last row of words', 'a,b\nx,1\ny,2\nSmith, John,3\n', /line 4 /],
    ['too many cells in every row', `a,b,c\n${'1,5,x,2\n'.repeat(9)}`, /line 2 /],
    [
      'too many cells far down',
      `a,b,c\n"1\n",x,2\n${generateLines(300_000)}1,x,y,2\n${generateLines(99)}`,
      /line 300004 /,
    ],
    ['too many cells before a trailing separator', 'a,b,\n1,2,\n3,4,5,\n6,7,\n', /line 3 /],
    [
      'a quote that is never closed',
      `a,b,c\n${generateLines(2)}1,"x,2\n${generateLines(2)}`,
      /line 4 is never closed/,
    ],
    [
      'a quote that only a later cell closes',
      `a,b,c\n1,"x,2\n${generateLines(2)}1,"y",2\n`,
      /line 2 is never closed/,
    ],
    [
      'a quote left open in a large file',
      `a,b,c\n${generateLines(200)}1,"x,2\n${generateLines(900_000)}`,
      /line 202 /,
    ],
  ])('%s', (_, text, message) =>
    expect(readText(text)).rejects.toMatchObject(matchError('BROKEN_ROW', message)),
  );

  test('a quote inside a cell is text', async () => {
    expect((await readText('item,n\n12" pizza,1\n"Big" Joe,2\n "a, b" ,3\n')).values('item')).toEqual([
      '12" pizza',
      '"Big" Joe',
      'a, b',
    ]);
  });
});

describe('values', () => {
  test.each([
    [
      ['1,234', '12,345.5', '7'],
      [1234, 12345.5, 7],
    ],
    [
      ['1.234', '1.234,5', '1.000'],
      [1234, 1234.5, 1000],
    ],
    [
      ['1,234', '0,5'],
      [1.234, 0.5],
    ],
    [
      ['1.200', '950', '12.345'],
      [1200, 950, 12345],
    ],
    [
      ['1.234', '2.500'],
      [1.234, 2.5],
    ],
    [
      ['($1,200.50)', '-$3', '$-4', '5-', '１２', '7 %', 'EUR 8', '$ -'],
      [-1200.5, -3, -4, -5, 12, 7, 8, null],
    ],
    [
      ['.5', '1e3', '2.5E-3', '0.1234567890123456789', '-inf', 'None'],
      [0.5, 1000, 0.0025, 0.12345678901234568, -Infinity, null],
    ],
    [
      ['06:30', '6:45 pm', '12:00:36 AM'],
      [6.5, 18.75, 0.01],
    ],
    [
      [...'123456789', '<1'],
      [1, 2, 3, 4, 5, 6, 7, 8, 9, null],
    ],
    [
      ['007', '120', '="042"'],
      ['007', '120', '042'],
    ],
    [repeatCells(4, '0', '1', '2', '3+'), repeatCells(4, '0', '1', '2', '3+')],
    [
      ['1.10', '1.1', '1.2.3', '2.0.1'],
      ['1.10', '1.1', '1.2.3', '2.0.1'],
    ],
    [
      repeatCells(2, '1234567890123456788', '1234567890123456789'),
      repeatCells(2, '1234567890123456788', '1234567890123456789'),
    ],
    [
      ['NA', 'ZA', 'DE', ''],
      ['NA', 'ZA', 'DE', null],
    ],
    [
      ['NA', 'EMEA', 'APAC'],
      ['NA', 'EMEA', 'APAC'],
    ],
    [
      ['NA', 'MALE', 'FEMALE'],
      [null, 'MALE', 'FEMALE'],
    ],
    [
      ['None', 'Brick', '?', '-', 'Nan'],
      ['None', 'Brick', null, '-', 'Nan'],
    ],
    [[...repeatCells(6, 'Oslo'), 'OSLO', ' Oslo'], repeatCells(8, 'Oslo')],
    [repeatCells(5, 'AA', 'Aa', 'Aa', 'aa'), repeatCells(5, 'AA', 'Aa', 'Aa', 'aa')],
    [
      ['true', 'TRUE', 'true', 'false'],
      ['true', 'true', 'true', 'false'],
    ],
    [['é', 'e\u0301', 'é'], repeatCells(3, 'é')],
  ])('%j', async (cells, expected) => expect((await readColumn(cells)).values('value')).toEqual(expected));

  test('an ambiguous decimal separator is reported, and resolved by another column or an option', async () => {
    expect((await readText('a;b\n1,234;x\n2,345;y\n')).notes.join()).toMatch(/"1,234" is ambiguous/);
    expect((await readText('a;b\n1.234;0,5\n2.345;1,5\n')).values('a')).toEqual([1234, 2345]);
    expect((await readText('a;b\n1,234;x\n2,345;y\n', { decimal: '.' })).values('a')).toEqual([1234, 2345]);
  });

  test('evidence at the end of a long file counts for all of it', async () => {
    const data = await readData(
      Buffer.from(`n;d;w\n${'1.234;01/02/2024;a\n'.repeat(100_000)}1.234,5;01/25/2024;é\n`, 'latin1'),
    );
    expect([data.row(0), data.row(100_000)]).toEqual([
      { n: 1234, d: '2024-01-02', w: 'a' },
      { n: 1234.5, d: '2024-01-25', w: 'é' },
    ]);
  });

  test('text in two encodings is rejected', () =>
    expect(
      readData(
        Buffer.concat([encodeText(`w,n\né,1\n${'a,2\n'.repeat(5000)}`), Buffer.from('ü,3\n', 'latin1')]),
      ),
    ).rejects.toMatchObject(matchError('UNREADABLE_FILE', /encoding/)));

  test('many categories that recur late stay categories, and unique ones do not', async () => {
    const data = await readText(
      `shop,receipt\n${Array.from({ length: 120_000 }, (_, row) => `s${row % 40_000},r${row}`).join('\n')}`,
    );
    expect(data.columns.map(({ kind }) => kind)).toEqual(['category', 'text']);
    expect([data.categories('shop').length, data.row(119_999)]).toEqual([
      40_000,
      { shop: 's39999', receipt: 'r119999' },
    ]);
  });
});

describe('dates', () => {
  test.each([
    ['2024-02-29T23:59:59.250Z', '2024-02-29T23:59:59.250Z'],
    ['2024-03-10 02:30', '2024-03-10T02:30:00Z'],
    ['2024-03-10 02:30:00.123456-0500', '2024-03-10T07:30:00.123Z'],
    ['3/25/24 12:05 AM', '2024-03-25T00:05:00Z'],
    ['25-Dec-99', '1999-12-25'],
    ['1st March 2021', '2021-03-01'],
    ['Sept. 5, 2021', '2021-09-05'],
    ['05.03.2021', '2021-03-05'],
    ['2021年3月5日', '2021-03-05'],
    ['2021-03', '2021-03-01'],
    ['March 2021', '2021-03-01'],
    ['Mon Jan 4 21:54:59 UTC 2027', '2027-01-04T21:54:59Z'],
    ['Mon Jan 04 2027 21:54:59 GMT+0100 (Central European Standard Time)', '2027-01-04T20:54:59Z'],
  ])('%s', async (cell, expected) =>
    expect((await readColumn([cell, cell])).values('value')).toEqual([expected, expected]),
  );

  test('an impossible date is missing, with a note', async () => {
    const data = await readColumn([...repeatCells(9, '2023-02-28'), '2023-02-29']);
    expect([data.columns[0].missing, data.notes.join()]).toEqual([1, expect.stringContaining('2023-02-29')]);
  });

  test('an ambiguous date order is a question', async () => {
    const cells = ['01/02/2024', '03/04/2024'];
    const { questions, notes } = await readColumn(cells);
    expect(questions).toMatchObject([{ column: 'value', option: 'dateOrder', choices: ['dmy', 'mdy'] }]);
    expect(notes.join()).toMatch(/ambiguous.*01\/02\/2024.*dateOrder/);
    expect((await readColumn(['25/02/2024', '02/25/2024'])).questions).toHaveLength(1);
    expect((await readColumn(cells, { dateOrder: 'mdy' })).values('value')).toEqual([
      '2024-01-02',
      '2024-03-04',
    ]);
    expect(
      (await readText('from,to\n01/02/2024,25/02/2024\n03/04/2024,26/04/2024\n')).values('from'),
    ).toEqual(['2024-02-01', '2024-04-03']);
  });
});

test('written CSV keeps text as text and numbers as numbers, and reads back', async () => {
  const cells = ['=1+1', '@cmd', '+x', '-2+3', 'a,"b"', '#tag'];
  expect(formatCsv([[...cells, -1, '-1', null, true]])).toBe(
    `'=1+1,'@cmd,'+x,'-2+3,"a,""b""","#tag",-1,-1,,true\n`,
  );
  const data = await readData(cells.map((text, n) => ({ text, n: -n - 1 })));
  expect((await readData(data.toCsv())).rows()).toEqual(data.rows());
});
