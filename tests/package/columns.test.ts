// How columns become features, labels and weights, and how prediction data is encoded with a model's schema.

import { loadModel, readData, train } from 'tabboost';
import { describe, expect, test } from 'vitest';
import { encodeText } from '../support/table-styles.ts';
import { matchError } from '../support/tables.ts';

const FAST_OPTIONS = {
  rounds: 30,
  learningRate: 0.5,
  validation: false,
  minLeafRows: 1,
  threads: 1,
} as const;
const generateArray = <Row>(length: number, row: (index: number) => Row) =>
  Array.from({ length }, (_, index) => row(index));
const generateCsv = (header: string, length: number, row: (index: number) => unknown[]) =>
  encodeText([header, ...generateArray(length, row)].join('\n'));
const trainOn = (data, options = {}) => train(data, { target: 'y', ...FAST_OPTIONS, ...options });

test('categories of any characters pass through the engine and its file unchanged', async () => {
  const ascii = generateArray(128, (code) => `a${String.fromCharCode(code)}z`);
  const labels = [...ascii, ...generateArray(9000, (index) => `c${index}`), 'é', '日本', '😀'];
  const rows = [...labels, ...labels].map((x, index) => ({ x, y: index % 2 }));
  const model = await trainOn(await readData(rows, { verbatim: ['x'] }), { rounds: 1, minCategoryRows: 1 });
  const [{ categories }] = (await loadModel(await model.export())).columns;
  expect(categories.toSorted()).toEqual(labels.toSorted());
});

test('categories get the same codes however their accents are composed', async () => {
  const getCategoriesForForm = async (form: string) => {
    const words = ['éa', 'ez', 'fa', 'e a'].map((word) => word.normalize(form));
    const { columns } = await trainOn(generateCsv('x,y', 40, (index) => [words[index % 4], index % 2]));
    return columns[0].categories.map((category) => category.normalize());
  };
  expect(await getCategoriesForForm('NFD')).toEqual(await getCategoriesForForm('NFC'));
});

describe('numbers with a unit', () => {
  const generateTable = (formatSize: (size: number, index: number) => string) =>
    generateCsv('x;y', 200, (index) => [
      `${formatSize((index % 50) + 0.5, index)};${index % 50 > 20 ? 'big' : 'small'}`,
    ]);
  const inMillimetres = generateTable((size) => `${size} mm`);

  test.each([
    ['a space', (size) => `${size} mm`],
    ['no space, and either case', (size, index) => `${size}${index % 2 ? 'kg' : 'KG'}`],
    ['a decimal comma', (size) => `${size} °C`.replace('.', ',')],
    ['a plural', (size) => `${size} ${size < 2 ? 'day' : 'days'}`],
  ])('with %s train and predict as bare numbers do', async (_, formatSize) => {
    const [unitlessModel, model] = [
      await trainOn(generateTable(String)),
      await trainOn(generateTable(formatSize)),
    ];
    const expected = await unitlessModel.predictProba(generateTable(String));
    expect(model.columns[0].kind).toBe('number');
    expect(await model.predictProba(generateTable(formatSize))).toEqual(expected);
    expect(await model.predictProba(generateTable(String))).toEqual(expected);
    expect(await unitlessModel.predictProba(generateTable(formatSize))).toEqual(expected);
    expect(await model.predict([{ x: formatSize(3.25, 0) }, { x: formatSize(40.25, 0) }])).toEqual([
      'small',
      'big',
    ]);
  });

  test('are rejected in another unit than the model learned', async () => {
    const model = await loadModel(await (await trainOn(inMillimetres)).export());
    for (const data of [generateTable((size) => `${size} cm`), [{ x: '4 cm' }]])
      await expect(model.predict(data)).rejects.toThrow('"x" is in "cm", but the model learned it in "mm"');
  });

  test('keep their text as classes, and in categorical columns', async () => {
    const sizes = generateCsv('x,y', 180, (index) => [`${index % 9} GB`, `${index % 9} kg`]);
    const model = await trainOn(sizes, { categorical: ['x'] });
    expect(await model.predict([{ x: '2 GB' }, { x: '7 GB' }])).toEqual(['2 kg', '7 kg']);
  });

  test('stay categories when units are mixed, and the note says why', async () => {
    const { columns, notes } = await readData(
      generateTable((size, index) => `${size} ${index % 10 ? 'kg' : 'g'}`),
    );
    expect(columns[0].kind).toBe('category');
    expect(notes.join()).toContain('not all in one unit');
  });
});

describe('labels', () => {
  const sorted = [
    [
      ['b', 'c', 'a'],
      ['a', 'b', 'c'],
    ],
    [
      [true, false],
      [false, true],
    ],
    [
      [1, -1],
      [-1, 1],
    ],
    [
      [2, 1],
      [1, 2],
    ],
    [
      [42, 3, 7],
      [3, 7, 42],
    ],
  ];

  test.each(sorted)('%j come back as written, from rows, a file and a matrix', async (labels, classes) => {
    const rows = generateArray(30, (row) => ({ x: row % labels.length, y: labels[row % labels.length] }));
    const y = rows.map((row) => row.y);
    const matrix = { x: Uint8Array.from(rows, ({ x }) => x), columns: 1, y };
    for (const [data, target] of [
      [rows, 'y'],
      [generateCsv('x,y', 30, (row) => [rows[row].x, y[row]]), 'y'],
      [matrix],
    ]) {
      const model = await loadModel(await (await trainOn(data, { target })).export('json'));
      expect([model.classes, await model.predict(data as never)]).toEqual([classes, y]);
    }
  });

  test('keep their type and their spelling', async () => {
    expect((await trainOn(generateArray(20, (x) => ({ x, y: x < 9 ? '1' : '0' })))).classes).toEqual([
      '0',
      '1',
    ]);
    expect((await trainOn(generateArray(20, (x) => ({ x, y: x < 9 ? 'true' : 'false' })))).classes).toEqual([
      'false',
      'true',
    ]);
    expect((await trainOn(generateCsv('x,y', 20, (x) => [x, x < 9 ? 'True' : 'False']))).classes).toEqual([
      'False',
      'True',
    ]);
    expect((await trainOn(generateCsv('x,y', 20, (x) => [x, x < 9 ? '007' : '010']))).classes).toEqual([
      '007',
      '010',
    ]);
    expect(
      (
        await trainOn(
          generateCsv('x,y', 20, (x) => [x, ['Cat', ' Cat', 'Dog', x === 3 ? 'DOG' : 'Dog'][x % 4]]),
        )
      ).classes,
    ).toEqual(['Cat', 'Dog']);
  });

  test.each([
    ['fractions', (row) => row / 4, {}, 'regression'],
    ['many integers', (row) => row, {}, 'regression'],
    ['a few integers', (row) => row % 4, {}, 'multiclass'],
    ['counts under a Poisson loss', (row) => row % 4, { loss: 'poisson' }, 'regression'],
    ['numbers named as categorical', (row) => row % 12, { categorical: ['y'] }, 'multiclass'],
  ])('%s give their task', async (_, y, options, task) =>
    expect(
      (
        await trainOn(
          generateArray(40, (x) => ({ x, y: y(x) })),
          options,
        )
      ).task,
    ).toBe(task),
  );

  test('several targets come from names, or from a y with several values in each row', async () => {
    const x = Float32Array.from(generateArray(20, (row) => row));
    const pairs = generateArray(20, (row) => [Number(row < 10), Number(row >= 5)]);
    for (const y of [pairs, pairs.flat()])
      expect(await (await train({ x, columns: 1, y }, FAST_OPTIONS)).predict({ x, columns: 1 })).toEqual(
        pairs,
      );
    expect(
      (
        await trainOn(
          generateArray(20, (x) => ({ x, a: x, b: -x })),
          { target: ['a', 'b'] },
        )
      ).task,
    ).toBe('regression');
  });

  test('rows with no target are excluded and counted', async () => {
    const rows = generateArray(30, (x) => ({ x, c: 'ab'[x % 2], y: x * x }));
    const model = await trainOn([...rows, { x: 3, c: 'new', y: null }, { x: 4, c: 'a', y: '' }]);
    expect(model.notes.join()).toMatch(/2 rows with no target/);
    expect(await model.predict(rows)).toEqual(await (await trainOn(rows)).predict(rows));
  });

  test('validation data may use another spelling, but not add a class', async () => {
    const rows = generateArray(20, (x) => ({ x, y: x < 10 }));
    const model = await trainOn(rows, {
      validation: encodeText('x,y\n1,TRUE\n15,FALSE\n'),
      metrics: ['accuracy'],
    });
    expect(model.history.at(-1)?.validation.accuracy).toBe(1);
    await expect(trainOn(rows, { validation: [{ x: 1, y: 'maybe' }] })).rejects.toMatchObject(
      matchError('INVALID_TARGET', /"maybe" in row 1/),
    );
  });
});

describe('categories', () => {
  test('belong to the model: their order and number in a later file do not matter', async () => {
    const words = ['red', 'green', 'blue', 'grey'];
    const model = await trainOn(generateArray(40, (row) => ({ colour: words[row % 4], y: (row % 4) * 1.5 })));
    const all = await model.predict(words.map((colour) => ({ colour })));
    expect(all.map((value) => Math.round(10 * Number(value)))).toEqual([0, 15, 30, 45]);
    expect(await model.predict(encodeText('other,colour\n1,grey\n2, GREEN\n'))).toEqual([all[3], all[1]]);
    const [unseen, missing] = await model.predict([{ colour: 'mauve' }, { colour: null }]);
    expect(unseen).toBe(missing);
  });

  test('are read as in training, whatever the later file alone suggests', async () => {
    const effects = { '007': 1, '120': 5, A4: 9, '1.50': 13, B2: 17 };
    const codes = Object.keys(effects);
    const model = await trainOn(
      generateCsv('code,size,y', 40, (row) => [codes[row % 5], row % 3, effects[codes[row % 5]] + 0.5]),
    );
    const predict = async (data) => (await model.predict(data)).map((value) => Math.floor(Number(value)));
    expect(await predict(encodeText('code,size\n120,\n1.50,\n'))).toEqual([5, 13]);
    expect(
      await predict([
        { code: 7, size: '1' },
        { code: '007', size: 'unknown' },
      ]),
    ).toEqual([1, 1]);
    expect(await predict(encodeText(`code,size\n${'120,1\n'.repeat(99)}A4,1\n`))).toEqual([
      ...Array(99).fill(5),
      9,
    ]);
  });

  test('may be negative, huge or far apart, in rows and in dense and sparse matrices', async () => {
    const values = generateArray(40, (row) => [-5, 0, 4e15, 17][row % 4]);
    const y = generateArray(40, (row) => 'abab'[row % 4]);
    const dense = { x: Float64Array.from(values.flatMap((value) => [1, value])), columns: 2, y };
    const sparse = {
      x: { rowStarts: generateArray(41, (row) => row), indices: Array(40).fill(1), values },
      columns: 2,
      y,
    };
    for (const data of [
      values.map((value, row) => ({ column_1: 1, column_2: value, y: y[row] })),
      dense,
      sparse,
    ]) {
      const model = await trainOn(data, { categorical: ['column_2'], ignore: ['column_1'] });
      expect([model.columns[0].categories.length, await model.predict(data)]).toEqual([4, y]);
    }
  });
});

describe('encoding with a schema', () => {
  test('any name works, in any order, and a missing column is named', async () => {
    const names = ['a b', '"q"', '[0]', '身長', '__proto__', 'constructor'];
    const rows = generateArray(64, (row) =>
      Object.fromEntries([...names.map((name, bit) => [name, (row >> bit) & 1]), ['y', row + 0.5]]),
    );
    const model = await trainOn(rows);
    expect(model.features).toEqual(names);
    const reversed = rows.map((row) =>
      Object.fromEntries([['extra', 'x'], ...Object.entries(row).reverse()]),
    );
    expect(await model.predict(reversed)).toEqual(await model.predict(rows));
    await expect(model.predict([{ 'a b': 1, '"q"': 1, '[0]': 1, 身長: 1 }])).rejects.toMatchObject(
      matchError('MISSING_COLUMN', /"__proto__", "constructor"/),
    );
  });

  test('a matrix is matched by column index, or by its names', async () => {
    const model = await trainOn(
      generateArray(20, (row) => ({ a: row % 2, b: row % 5, y: 10.5 * (row % 2) })),
    );
    const expected = await model.predict([{ a: 1, b: 0 }]);
    expect(await model.predict({ x: Uint8Array.of(1, 0), columns: 2 })).toEqual(expected);
    expect(await model.predict({ x: Uint8Array.of(0, 9, 1), columns: 3, names: ['b', 'c', 'a'] })).toEqual(
      expected,
    );
    await expect(model.predict({ x: Uint8Array.of(1), columns: 1 })).rejects.toMatchObject(
      matchError('INVALID_DATA', /1 column.*2/),
    );
  });

  test("the model's column format resolves what a short file leaves ambiguous", async () => {
    const model = await trainOn(
      generateCsv('day,income,y', 28, (row) => [`${row + 1}/${(row % 12) + 1}/2024`, 500 * row, row + 0.5]),
    );
    const expected = await model.predict([{ day: new Date('2024-03-02'), income: 9500 }]);
    expect(await model.predict([{ day: '2024-02-03', income: 9.5 }])).not.toEqual(expected);
    for (const text of ['day,income\n02/03/2024,"9,500"\n', 'day;income\n02/03/2024;9.500\n'])
      expect(await model.predict(encodeText(text))).toEqual(expected);
    const iso = await trainOn(generateArray(20, (row) => ({ day: `2024-01-${10 + row}`, y: row + 0.5 })));
    await expect(iso.predict([{ day: '02/03/2024' }])).rejects.toMatchObject(
      matchError('AMBIGUOUS_DATA', /dateOrder/),
    );
  });
});

test('ids and free text are excluded with a note, and an ordinary counter is not', async () => {
  const rows = generateArray(30, (row) => ({
    step: row,
    userId: 900 - 7 * row,
    code: `u${row}`,
    remark: `the parcel number ${row} came a little late`,
    y: row / 2,
  }));
  const model = await trainOn(rows);
  expect(model.features).toEqual(['step']);
  expect(model.notes.join()).toMatch(/"userId".*"code".*"remark"/);
  const kept = await trainOn(rows, { categorical: ['code'], minCategoryRows: 1 });
  expect([kept.features, kept.notes.join().includes('"code"')]).toEqual([['step', 'code'], false]);
});

test.each([
  ['no such target', { target: 'lable' }, 'UNKNOWN_COLUMN', /"lable".*Did you mean "label"/],
  ['no target', { target: undefined }, 'INVALID_TARGET', /Set target/],
  ['one class', { target: 'same' }, 'INVALID_TARGET', /only one class/],
  ['an id as the target', { target: 'name' }, 'INVALID_TARGET', /like an id/],
  ['continuous classes', { target: 'x', task: 'multiclass' }, 'INVALID_TARGET', /continuous/],
  ['words as quantities', { task: 'regression' }, 'INVALID_TARGET', /must hold numbers/],
  ['three classes as two', { task: 'binary' }, 'INVALID_TARGET', /3 classes/],
  ['an infinite target', { target: 'ratio' }, 'INVALID_TARGET', /infinite in row 3/],
  ['a negative weight', { weight: 'ratio' }, 'INVALID_DATA', /"ratio".*row 1/],
  ['a column with two roles', { target: 'x', weight: 'x' }, 'INVALID_OPTION', /more than one role/],
  ['ambiguous dates', { ignore: [] }, 'AMBIGUOUS_DATA', /"day"/],
  ['nothing but ids', { ignore: ['x', 'same', 'ratio', 'day'] }, 'NO_FEATURES', /"name"/],
])('%s is an error that says so', (_, options, code, message) => {
  const rows = generateArray(30, (row) => ({
    x: row / 4,
    same: 'a',
    name: `n${row}`,
    ratio: 1 / (row - 2),
    day: '01/02/2024',
    label: 'abc'[row % 3],
  }));
  return expect(trainOn(rows, { target: 'label', ignore: ['day'], ...options })).rejects.toMatchObject(
    matchError(code, message),
  );
});

test.each([
  [[], 'EMPTY_DATA', /empty/],
  [{ x: new Float32Array(5), columns: 2, y: [0, 1] }, 'INVALID_DATA', /no multiple/],
  [{ x: new Float32Array(4), columns: 2, y: [0, 1, 0] }, 'INVALID_DATA', /2 rows.*3 values/],
  [
    { x: { rowStarts: [0, 2, 1], indices: [0], values: [1] }, columns: 1, y: [0, 1] },
    'INVALID_DATA',
    /rowStarts/,
  ],
])('malformed data is rejected (%#)', (data, code, message) =>
  expect(train(data, FAST_OPTIONS)).rejects.toMatchObject(matchError(code, message)),
);

describe('reading options from training apply to prediction data', () => {
  test('a short year written first', async () => {
    const generateFile = () =>
      generateCsv('day,y', 240, (row) => [`${10 + (row % 12)}/03/0${1 + (row % 7)}`, row % 12]);
    const data = await readData(generateFile(), { dateOrder: 'ymd' });
    const model = await trainOn(data, { task: 'regression' });
    for (const later of [generateFile(), data, generateArray(12, (row) => ({ day: `${10 + row}/03/05` }))]) {
      const years = [...(await model.predict(later))].slice(0, 12).map((year) => Math.round(year + 1) - 1);
      expect(years).toEqual(generateArray(12, (row) => row));
    }
  });

  test('a number that means missing, in sparse rows too', async () => {
    const file = generateCsv('a,y', 90, (row) => [[-999, 1, 2][row % 3], [50, 10, 20][row % 3]]);
    const model = await trainOn(await readData(file, { missing: ['-999'] }), { task: 'regression' });
    const x = { rowStarts: [0, 1], indices: [0], values: [-999] };
    expect((await model.predict({ x, columns: 1 }))[0]).toBeCloseTo(50, 0);
    await expect(readData({ x, columns: 1 }, { missing: ['-999'] })).rejects.toMatchObject(
      matchError('INCOMPATIBLE_OPTIONS', /NaN/),
    );
  });

  test('a misspelled weight column is rejected by every call that takes one', async () => {
    const data = generateArray(40, (row) => ({ a: row % 7, w: 1 + (row % 2), y: (row % 7) / 3 }));
    const init = await trainOn(data, { weight: 'w' });
    const unknownColumnError = matchError('UNKNOWN_COLUMN', /wait/);
    await expect(trainOn(data, { init, weight: 'wait' })).rejects.toMatchObject(unknownColumnError);
    await expect(init.importance('permutation', { data, weight: 'wait' })).rejects.toMatchObject(
      unknownColumnError,
    );
  });
});

test('integers above 2^53 are written back unchanged', async () => {
  const formatLongId = (row: number) => `12345678901234567${10 + row}`;
  const data = await readData(
    generateCsv('id,card,y', 30, (row) => [formatLongId(row), formatLongId(row), row % 2]),
  );
  expect(data.leftOut).toEqual(['id']);
  expect(await data.toCsv().text()).toContain(`${formatLongId(9)},${formatLongId(9)},1`);
});
