// Records a release's model files and predictions: npx tsx tests/tools/record-model-fixtures.ts REVISION
import { mkdirSync, writeFileSync } from 'node:fs';
import { Random } from '../../bench/data/random.ts';
import { buildBaseline } from '../../bench/harness/baseline.ts';

const { commit, directory } = await buildBaseline(process.argv[2]);
const { loadModel, train } = await import(`${directory}/dist/node/index.js`);
const outputDirectory = `tests/fixtures/models-${commit}`;

const random = new Random(1);
function generateRow() {
  const [x, shop, day] = [random.nextNormal(), random.nextSkewedIndex(20), random.nextSkewedIndex(900)];
  const color = random.nextSkewedIndex(3);
  const signal = x + Math.sin(shop * shop) + color + (day % 7 < 2 ? 1 : 0) + 0.2 * random.nextNormal();
  return {
    x: x > 1.5 ? null : Number(x.toFixed(3)),
    color: ['red', 'green', 'blue'][color],
    shop: `shop ${shop}`,
    day: new Date(Date.UTC(2022, 0, 1 + day)).toISOString().slice(0, 10),
    logExposure: Number(random.nextUniform().toFixed(2)),
    value: signal,
    count: Math.round(Math.exp(signal / 2)),
    flag: signal > 1,
    band: signal < 0 ? 'low' : signal < 1.5 ? 'mid' : 'high',
  };
}
const trainRows = Array.from({ length: 400 }, generateRow);
const rows = [
  ...Array.from({ length: 20 }, generateRow),
  { ...trainRows[0], x: null, color: 'new', day: null },
];

const TARGETS = ['value', 'count', 'flag', 'band'];
const members = [{}, { growth: 'oblivious' }];
const cases = {
  regression: { target: 'value' },
  multiclass: { target: 'band' },
  'multi-output': { target: ['value', 'count'] },
  quantiles: { target: 'value', quantiles: [0.1, 0.9] },
  offset: { target: 'count', loss: 'poisson', offset: 'logExposure' },
  catboost: { target: 'flag', preset: 'catboost' },
  forest: { target: 'band', preset: 'forest' },
  'linear-stack': { target: 'band', stack: { layers: [members, members], folds: 2 } },
  ...Object.fromEntries(
    ['tree', 'average', 'vote'].map((combiner) => [
      `${combiner}-stack`,
      { target: 'flag', stack: { layers: [members], combiner, folds: 2 } },
    ]),
  ),
};

const models = {};
for (const [name, options] of Object.entries(cases)) {
  const ignore = TARGETS.filter((column) => ![options.target].flat().includes(column));
  models[name] = await train(trainRows, { rounds: 2, maxDepth: 3, ignore, ...options });
}
models.decision = models.catboost.withDecision({ positiveClass: false, threshold: 0.4 });

mkdirSync(outputDirectory, { recursive: true });
const expected = {};
for (const [name, model] of Object.entries(models)) {
  const file = await model.export();
  writeFileSync(`${outputDirectory}/${name}.json`, file);
  const loaded = await loadModel(file);
  expected[name] = { raw: [...(await loaded.predictRaw(rows))], predictions: await loaded.predict(rows) };
}
writeFileSync(`${outputDirectory}/expected.json`, `${JSON.stringify({ rows, expected })}\n`);
