// Checks the manual against the installed package.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { exportFormats, readData, train } from 'tabboost';
import { afterAll, expect, test } from 'vitest';
import { listExamples, runExamples } from '../support/examples.ts';
import { createInstalledProject, runCommand } from '../support/install.ts';
import { generateMixedRows, LABEL_FUNCTIONS, sum, toBinaryLabel } from '../support/tables.ts';

const pages = [...readdirSync('.'), ...readdirSync('docs').map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);
const readExamples = (file: string) => listExamples(readFileSync(file, 'utf8'));

const installed = await createInstalledProject();
afterAll(() => rmSync(installed.directory, { recursive: true }));

test.for(pages.filter((file) => readExamples(file).length > 0))('the examples in %s run', (file) =>
  runExamples(readExamples(file), installed.directory),
);

test('docs/benchmarks.md names exactly the suites and flags of the benchmark command', async () => {
  const help = await runCommand('.', 'npm', ['run', '--silent', 'bench', '--', '--help']);
  const page = readFileSync('docs/benchmarks.md', 'utf8');
  const listMatches = (text: string, pattern: RegExp) => new Set(text.match(pattern));
  const suiteColumn = page.match(/^\| Suite .*?\n\n/ms)[0].replace(/^(\|.*?\|).*/gm, '$1');
  expect(listMatches(suiteColumn, /(?<=`)\w+(?=`)/g)).toEqual(
    listMatches(help.split('Suites:')[1], /(?<=^ {2})\w+/gm),
  );
  expect(listMatches(page, /--[a-z][a-z-]+/g)).toEqual(listMatches(`${help} --help`, /--[a-z][a-z-]+/g));
});

const SHAP_CASES: [name: string, rows: object[], options: object, outputCount: number][] = [
  ['binary', generateMixedRows(300, LABEL_FUNCTIONS.binary), { target: 'y' }, 1],
  ['multiclass', generateMixedRows(300, LABEL_FUNCTIONS.multiclass), { target: 'y' }, 3],
  ['regression', generateMixedRows(300), { target: 'y' }, 1],
  ['multi-output', generateMixedRows(300), { target: ['y', 'b'] }, 2],
  [
    'multi-label',
    generateMixedRows(300, toBinaryLabel).map((row) => ({ ...row, b: toBinaryLabel(row.b) })),
    { target: ['y', 'b'] },
    2,
  ],
  ['quantile', generateMixedRows(300), { target: 'y', loss: 'quantile', quantiles: [0.1, 0.9] }, 2],
];

test.for(SHAP_CASES)(
  "the SHAP example sums to its row's raw scores: %s",
  async ([, rows, options, outputCount]) => {
    const [example] = readExamples('docs/explaining.md')[0].code.match(/^.*model\.explain\(.*\n(.+\n)+/m);
    const data = await readData(rows);
    const model = await train(data, { ...options, rounds: 20 });
    for (const row of [0, 7, 299]) {
      const totals: number[] = [];
      const log = (baseValue: number, values: [string, number][]): number =>
        totals.push(baseValue + sum(values.map(([, value]) => value)));
      const body = `return (async () => { ${example.replace('row = 0', `row = ${row}`)} })()`;
      await new Function('model', 'data', 'console', body)(model, data, { log });
      const expected = await model.predictRaw([rows[row]]);
      expect(expected).toHaveLength(outputCount);
      expect(totals).toEqual(Array.from(expected, (score) => expect.closeTo(score, 6)));
    }
  },
);

test.for(pages)('the links in %s resolve', (file) => {
  const links = [...readFileSync(file, 'utf8').matchAll(/\]\((?!https?:|#)([\w./-]+)[#)]/g)].map(
    ([, path]) => path,
  );
  expect(links.filter((path) => !existsSync(join(dirname(file), path)))).toEqual([]);
});

test('docs/errors.md lists every error code', () => {
  const findCodes = (files: string[], pattern: RegExp) =>
    files.flatMap((file) => readFileSync(file, 'utf8').match(pattern) ?? []);
  const libraryFiles = readdirSync('web/lib', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => `web/lib/${name}`);
  const codes = new Set([
    ...findCodes(libraryFiles, /(?<=(TabboostError\(\s*|CRASHED = )')[A-Z_]+/g),
    ...findCodes(['engine/base/error.h', 'engine/wasm/exceptions.h'], /(?<=")[A-Z_]{4,}(?=")/g),
  ]);
  expect([...codes]).toEqual(expect.arrayContaining(['INVALID_MODEL', 'ENGINE_CRASHED', 'OUT_OF_MEMORY']));
  const page = readFileSync('docs/errors.md', 'utf8');
  expect([...codes].filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});

test('the docs show the lines that the export tests run', () => {
  const page = readFileSync('docs/export.md', 'utf8');
  for (const { usage } of exportFormats.slice(1)) {
    for (const paragraph of usage.split('\n\n')) expect(page).toContain(paragraph);
  }
});
