import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { loadModel, optionTable } from 'tabboost';
import { afterAll, beforeAll, expect, test } from 'vitest';

const directory = mkdtempSync(join(tmpdir(), 'tabboost-cli-'));
const getPath = (name: string) => join(directory, name);
const runCli = (line: string, { input = '', TZ = 'UTC' } = {}) =>
  spawnSync(process.execPath, [resolve('dist/node/cli.js'), ...line.split(' ')], {
    cwd: directory,
    encoding: 'utf8',
    input,
    env: { ...process.env, TZ },
  });

beforeAll(() => {
  copyFileSync('web/app/samples/penguins.csv', getPath('penguins.csv'));
  expect(runCli('train penguins.csv --target species --rounds 10 --out model.json')).toMatchObject({
    status: 0,
    stdout: '',
  });
});
afterAll(() => rmSync(directory, { recursive: true }));

test('inspect prints the same JSON for another dialect, and its notes on standard error', () => {
  const clean = runCli('inspect - --json', { input: 'size,kind\n1.5,a\n,b\n2.5,a\n' });
  const styled = runCli('inspect - --json', {
    input: 'Title\r\n\r\nsize;kind\r\n1,5;a\r\nn/a;b\r\n2,5;a\r\n',
  });
  expect(JSON.parse(clean.stdout)).toEqual({
    rowCount: 3,
    columns: [
      { name: 'size', kind: 'number', missing: 1, mean: 2 },
      { name: 'kind', kind: 'category', missing: 0 },
    ],
  });
  expect([styled.stdout, styled.stderr]).toEqual([clean.stdout, expect.stringContaining('decimal comma')]);
  expect(runCli('inspect penguins.csv').stdout).toMatch(/344 rows, 7 columns[\s\S]*sex +category +11/);
});

test("predict writes the API's predictions as CSV", async () => {
  const model = await loadModel(getPath('model.json'));
  const [header, ...rows] = runCli('predict model.json penguins.csv --proba --keep island')
    .stdout.trimEnd()
    .split('\n')
    .map((line) => line.split(','));
  expect(header).toEqual(['island', 'prediction', ...model.classes.map((label) => `probability_${label}`)]);
  expect(rows.map((row) => row[1])).toEqual(await model.predict(getPath('penguins.csv')));
  expect(rows.flatMap((row) => row.slice(2).map(Number))).toEqual([
    ...(await model.predictProba(getPath('penguins.csv'))),
  ]);
});

test('predictions keep formulas as text, leave numbers alone, and ignore the time zone', () => {
  const rows = Array.from(
    { length: 48 },
    (_, hour) => `2024-03-${10 + Math.floor(hour / 24)} ${hour % 24}:30,${hour % 24 < 12 ? '=A1' : -1}`,
  );
  writeFileSync(getPath('hours.csv'), `when,label\n${rows.join('\n')}\n`);
  runCli('train hours.csv --target label --no-validation --out hours.json', { TZ: 'America/New_York' });
  expect(runCli('predict hours.json hours.csv', { TZ: 'Asia/Kolkata' }).stdout).toBe(
    `prediction\n${`${"'=A1\n".repeat(12)}${'-1\n'.repeat(12)}`.repeat(2)}`,
  );
});

test('flags reach the options, in each of their forms', async () => {
  const flags =
    '--max-leaves=5 --learningRate 0.25 --ignore island,sex --monotone bill_length_mm=1,bill_depth_mm=-1 --no-early-stopping --validation penguins.csv --missing -999';
  expect(runCli(`train penguins.csv --target body_mass_g --rounds 3 ${flags} --out mass.json`).status).toBe(
    0,
  );
  const model = await loadModel(getPath('mass.json'));
  expect(model.params).toMatchObject({
    maxLeaves: 5,
    learningRate: 0.25,
    earlyStopping: false,
    monotone: { bill_length_mm: 1, bill_depth_mm: -1 },
  });
  expect(model.features).not.toContain('sex');
});

test('export writes the same bytes as the API', async () => {
  expect(runCli('export model.json --out model.onnx').status).toBe(0);
  expect(new Uint8Array(readFileSync(getPath('model.onnx')))).toEqual(
    await (await loadModel(getPath('model.json'))).export('onnx'),
  );
});

test('help names every option of the table', () => {
  const help = runCli('--help').stdout.replaceAll('[no-]', '').replaceAll('-', '').toLowerCase();
  for (const { name, type } of optionTable)
    if (type !== 'host') expect(help).toContain(`  ${name.toLowerCase()}`);
});

test.each([
  ['trian', /"train"/],
  ['train penguins.csv --target species --num_leaves 3 --out model.json', /--max-leaves/],
  ['train penguins.csv --target species --rounds many --out model.json', /--rounds must be a number/],
  ['train penguins.csv --target specie --out model.json', /"species".*UNKNOWN_COLUMN/],
  ['train penguins.csv --target --out model.json', /--target needs a value/],
  ['train penguins.csv --target species --out penguins.csv', /replace the input/],
  ['train penguins.csv --target species --out nowhere/model.json', /(directory|directory) does not exist/],
  ['train penguins.csv --target species --ruonds 3 --out model.json', /Did you mean "--rounds"/],
  ['train penguins.csv --target species --interval 3 --out model.json', /no flag --interval\. --help/],
  ['train penguins.csv --target species --repeats 3 --out model.json', /no flag --repeats\. --help/],
  ['predict model.json penguins.csv --seed 1', /no flag --seed\. --help/],
  ['predict model.json penguins.csv --n-jobs 1', /Did you mean "--threads"/],
  ['predict model.json penguins.csv --threads 0', /threads.*INVALID_OPTION/],
  ['predict model.json', /MODEL and FILE/],
  ['predict penguins.csv penguins.csv', /INVALID_MODEL/],
])('%s fails in one line, and changes no file', (line, message) => {
  const readAllFiles = () =>
    readdirSync(directory).map((name) => [name, readFileSync(getPath(name), 'latin1')]);
  const before = readAllFiles();
  const { status, stdout, stderr } = runCli(line);
  expect({ status, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    status: 1,
    stdout: '',
    lines: [expect.stringMatching(message)],
  });
  expect(readAllFiles()).toEqual(before);
});

test('predict gives the same output with --threads', () => {
  const { stdout } = runCli('predict model.json penguins.csv --proba');
  expect(runCli('predict model.json penguins.csv --proba --threads 1')).toMatchObject({
    status: 0,
    stdout,
  });
});

test('train prints every note of the model', async () => {
  const rows = Array.from(
    { length: 60 },
    (_, row) => `${row === 7 ? 'broken' : row},${row === 9 ? '' : row % 3}`,
  );
  const { stderr } = runCli('train - --target y --out noted.json', { input: `x,y\n${rows.join('\n')}\n` });
  const { notes } = await loadModel(getPath('noted.json'));
  expect(notes.length).toBeGreaterThan(1);
  expect(stderr).toContain(notes.map((note) => `note: ${note}\n`).join(''));
});

test('predict reports a few unknown categories, and fails on many without --allow-mismatch', () => {
  const penguins = readFileSync(getPath('penguins.csv'), 'utf8');
  const few = runCli('predict model.json -', {
    input: penguins.replace('Dream', 'Anvers').replace('3750', 'heavy'),
  });
  expect([few.status, ...few.stderr.trimEnd().split('\n')]).toEqual([
    0,
    expect.stringMatching(/^note: "island": 1 of 344 .*"Anvers"/),
    expect.stringMatching(/^note: "body_mass_g": 1 of 342 .*"heavy"/),
  ]);
  const input = penguins.replaceAll('Dream', 'Anvers');
  expect(runCli('predict model.json -', { input })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(
      /"island": 124 of 344 .*36%.*"Anvers".*--allow-mismatch\. \[DATA_MISMATCH\]\n$/,
    ),
  });
  expect(runCli('predict model.json - --proba --allow-mismatch', { input })).toMatchObject({
    status: 0,
    stdout: runCli('predict model.json - --proba', { input: penguins.replaceAll('Dream', '') }).stdout,
    stderr: expect.stringMatching(/^note: "island": 124 of 344 .*\n$/),
  });
});

test.each([
  'predict model.json penguins.csv > limited.txt',
  'export model.json --format js > limited.txt',
  'train penguins.csv --target species --rounds 3 --out - > limited.txt',
  '--help > limited.txt',
  'predict model.json penguins.csv --out limited.txt',
  'export model.json --format js --out limited.txt',
])('%s fails if the last write is short', (line) => {
  writeFileSync(getPath('limited.txt'), 'old');
  const script = `ulimit -f 1; exec "$0" "$1" ${line}`;
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, resolve('dist/node/cli.js')], {
    cwd: directory,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/EFBIG\. \[UNWRITABLE_FILE\]\n$/)]);
  if (!line.includes('>')) expect(readFileSync(getPath('limited.txt'), 'utf8')).toBe('old');
  expect(readdirSync(directory).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

test('an output that is a link stays one', () => {
  writeFileSync(getPath('real.json'), 'old');
  symlinkSync('real.json', getPath('link.json'));
  runCli('export model.json --format json --out link.json');
  expect([lstatSync(getPath('link.json')).isSymbolicLink(), readFileSync(getPath('real.json'))]).toEqual([
    true,
    readFileSync(getPath('model.json')),
  ]);
});
