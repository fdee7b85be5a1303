// What a model file discloses about the training data, with default options.
import { exportFormats, readData, train } from 'tabboost';
import { describe, expect, test } from 'vitest';
import { makePatientVisits } from '../support/patients.ts';
import { computeError, exportAsText, generateRows, matchError } from '../support/tables.ts';

const PRESETS = [undefined, 'lightgbm', 'xgboost', 'catboost', 'friedman', 'forest', 'tree'];
const describeByEmail = (patient) => ({ email: `person${patient}@clinic.example` });

async function exportAll(model) {
  const files = await Promise.all(exportFormats.map(({ format }) => model.export(format)));
  return files.map((file) => new TextDecoder().decode(file));
}

describe('identifiers', () => {
  test.each(PRESETS)('no export holds an e-mail address, with preset %s', async (preset) => {
    const rows = makePatientVisits(300, describeByEmail);
    // A variant spelling gets a note that quotes it.
    rows.push({ ...rows[0], email: rows[0].email.toUpperCase() }, rows[0], rows[0], rows[0]);
    const model = await train(rows, { target: 'y', preset, ...(preset && { rounds: 10 }) });
    expect(model.features).toEqual(['a', 'b', 'c']);
    expect(model.notes.join()).toMatch(/"email" holds e-mail addresses/);
    for (const file of await exportAll(model)) expect(file).not.toMatch(/clinic\.example/i);
    const addressesOnly = rows.map(({ email }) => ({ email, a: null, b: null, c: null }));
    expect(new Set(await model.predictRaw(addressesOnly)).size).toBe(1);
  });

  const givenNames = ['Maria', 'John', 'Wei', 'Fatima', 'Lucas'];
  test.each([
    ['patient_id', (patient) => patient],
    ['PatientID', (patient) => `P${patient}`],
    ['USUBJID', (patient) => `01-701-${patient}`],
    ['customer', (patient) => `C-${patient}`],
    ['id', (patient) => patient],
    ['phone', (patient) => 4_790_000_000 + patient],
    ['reach', (patient) => `(555) 201-${String(patient).slice(1)}`],
    ['reach', (patient) => `+44 20 7946 ${patient}`],
    ['Surname', (patient) => `Family${patient}`],
    ['name', (patient) => `Person ${patient}`],
    ['who', (patient) => `${givenNames[patient % 5]} Fam${patient}`],
    ['token', (patient) => `x${(patient * 7919).toString(16)}`],
  ])('%s is excluded (%#)', async (name, format) => {
    const rows = makePatientVisits(150, (patient) => ({ [name]: format(patient) }), { visits: 6 });
    expect((await readData(rows)).leftOut).toEqual([name]);
    expect((await train(rows, { target: 'y', rounds: 5 })).features).toEqual(['a', 'b', 'c']);
  });

  test.each([
    ['store_id', (level) => `S${level}`],
    ['product name', (level) => `Blue Kettle ${level}`],
    ['zip', (level) => `0${1000 + level}`],
    ['code', (level) => `c${level}`],
    ['customer_age', (level) => level],
    ['mobile', (level) => level],
  ])('%s stays a feature', async (name, format) => {
    const rows = generateRows(900, (random, row) => ({
      [name]: format(row % 150),
      a: random.normal(),
      b: random.normal(),
      y: (row % 150) + random.normal(),
    }));
    expect((await readData(rows)).leftOut).toEqual([]);
  });

  test('a named column of a matrix is excluded too', async () => {
    const rows = makePatientVisits(150, (patient) => ({ patient }), { visits: 6 });
    const x = Float64Array.from(rows.flatMap(({ patient, a, b }) => [patient, a, b]));
    const model = await train({ x, columns: 3, names: ['patient_id', 'a', 'b'], y: rows.map(({ y }) => y) });
    expect(model.features).toEqual(['a', 'b']);
    expect(model.score.metrics.auc).toBeLessThan(0.85);
    expect(await model.predict({ x, columns: 3 })).toHaveLength(900);
  });

  test('categorical keeps an identifier', async () => {
    const rows = makePatientVisits(100, describeByEmail, { visits: 6 });
    const model = await train(rows, { target: 'y', categorical: ['email'], rounds: 5 });
    expect(model.columns[0].categories).toHaveLength(100);
  });
});

describe('rare categories', () => {
  // 20 frequent jobs, and 60 with one to four rows.
  const jobs = [
    ...Array.from({ length: 600 }, (_, row) => `frequent ${row % 20}`),
    ...Array.from({ length: 60 }, (_, job) => Array(1 + (job % 4)).fill(`secret ${job}`)).flat(),
  ];
  const rows = generateRows(jobs.length, (random, row) => ({
    job: jobs[row],
    a: random.normal(),
    y: (row % 20) + random.normal(),
  }));

  test.each(PRESETS)('are in no export, and predict like unseen ones, with preset %s', async (preset) => {
    const model = await train(rows, { target: 'y', preset, rounds: 10 });
    expect(model.columns[0].categories).toHaveLength(20);
    for (const file of await exportAll(model)) expect(file).not.toContain('secret');
    const predictJob = (job) => model.predict([{ job, a: 0 }]);
    expect(await predictJob('secret 3')).toEqual(await predictJob('never seen'));
  });

  test('minCategoryRows lowers the pooling threshold', async () => {
    const countStored = async (minCategoryRows) =>
      (await train(rows, { target: 'y', minCategoryRows, rounds: 5 })).columns[0].categories.length;
    expect([await countStored(4), await countStored(1)]).toEqual([35, 80]);
  });

  test.each([undefined, 'catboost'])(
    'have no target encoding inside a feature cross, with preset %s',
    async (preset) => {
      const pairs = generateRows(6000, (random) => {
        const [first, second] = [0, 1].map(() => Math.floor(40 * random.uniform() ** 2));
        const y = Math.sin(first * 40 + second) > 0 ? 'yes' : 'no';
        return { first: `f${first}`, second: `s${second}`, y };
      });
      const model = await train(pairs, { target: 'y', preset, rounds: 30 });
      const file = JSON.parse(await exportAsText(model));
      const rowCounts = new Map();
      for (const { first, second } of pairs) {
        const key = [first, second].map((text, column) => file.columns[column].categories.indexOf(text) + 1);
        rowCounts.set(key.join(), (rowCounts.get(key.join()) ?? 0) + 1);
      }
      const keys = readCombinationKeys(Buffer.from(file.trees, 'base64'));
      expect(keys.length).toBeGreaterThan(100);
      expect(Math.min(...keys.map((key) => rowCounts.get(key)))).toBe(5);
    },
  );

  test('a category of one person is pooled, however many rows that person has', async () => {
    const describePatient = (patient) => ({ patient_id: patient, town: `town ${patient % 3 ? patient : 0}` });
    const model = await train(makePatientVisits(90, describePatient, { visits: 6 }), {
      target: 'y',
      rounds: 5,
    });
    expect(model.columns[0].categories).toEqual(['town 0']);
  });

  test('a small table still learns from categories of a few rows', async () => {
    const small = generateRows(12, (_, row) => ({
      color: ['red', 'green', 'blue', 'gray'][row % 4],
      y: `class ${row % 4}`,
    }));
    expect(await computeError(await train(small, { target: 'y' }), small)).toBe(0);
  });

  test('a table of nothing else says which option keeps them', async () => {
    const rare = generateRows(90, (_, row) => ({
      job: `job ${'abcdefghijklmnopqrstuvwxyzäöüß'[row % 30]}`,
      y: row % 30 < 15,
    }));
    await expect(train(rare, { target: 'y' })).rejects.toMatchObject(
      matchError('NO_FEATURES', /minCategoryRows/),
    );
  });
});

test("a model's notes quote no cell", async () => {
  const lines = generateRows(
    60,
    (random, row) => `${row === 7 ? 'ask Jane Roe' : random.normal()},${row % 2}`,
  );
  const csv = new Blob([['Export for John Doe', '', 'dose,y', ...lines].join('\n')]);
  expect((await readData(csv)).notes.join()).toMatch(/John Doe.*Jane Roe/);
  const model = await train(csv, { target: 'y' });
  expect(model.notes).toContain('"dose": 1 cell that is no number is read as missing.');
  expect(await exportAsText(model)).not.toMatch(/Doe|Roe/);
});

/** The keys of the two-column lookups, read as docs/model-format.md lays them out. */
function readCombinationKeys(bytes) {
  let offset = 2;
  const readVarint = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value += (bytes[offset] & 127) * 2 ** shift;
      if (bytes[offset++] < 128) return value;
    }
  };
  const readList = () => Array.from({ length: readVarint() }, readVarint);
  const skipList = (itemBytes) => {
    const length = readVarint();
    offset += length * itemBytes;
  };
  skipList(8);
  const keys = [];
  for (let inputCount = readVarint(); inputCount > 0; inputCount--) {
    const isLookup = bytes[offset++] === 5;
    const columns = readList();
    if (!isLookup) continue;
    const key = readList();
    skipList(4);
    offset += 4;
    for (let index = 0; columns.length === 2 && index < key.length; index += 2)
      keys.push(`${key[index]},${key[index + 1]}`);
  }
  return keys;
}
