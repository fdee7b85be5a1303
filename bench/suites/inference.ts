import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { loadModel } from 'tabboost';
import { generateDense } from '../data/synthetic.ts';
import type { Bench, ReportRow, Suite } from '../harness/bench.ts';
import { computeMedian } from '../harness/measure.ts';
import { runInChromium, runInNode, runInPython } from '../harness/runners.ts';
import type { InferenceResult } from '../trials/inference.ts';

const ROW_COUNT = 200_000;
const OUTPUT_DIRECTORY = 'build/bench/inference';
const EXTENSIONS = { lightgbm: 'txt', xgboost: 'json' };

const CASES = {
  lightgbm: {
    library: 'lightgbm',
    title: "LightGBM's defaults: 100 trees of 31 leaves",
    train: {},
    explainedRows: 5000,
  },
  xgboost: {
    library: 'xgboost',
    title: "XGBoost's defaults: 100 trees of depth 6",
    train: {},
    explainedRows: 5000,
  },
  deep: {
    library: 'lightgbm',
    title: '100 LightGBM trees of 1,000 leaves',
    train: { num_leaves: 1000, min_data_in_leaf: 5 },
    explainedRows: 300,
  },
} as const;

const CONTENDERS = [
  { name: 'LightGBM', host: 'peers', run: runInPython<InferenceResult>, library: 'lightgbm' },
  { name: 'XGBoost', host: 'peers', run: runInPython<InferenceResult>, library: 'xgboost' },
  { name: 'tabboost, Node', host: 'node', run: runInNode<InferenceResult>, library: undefined },
  { name: 'tabboost, Chromium', host: 'chromium', run: runInChromium<InferenceResult>, library: undefined },
] as const;

async function compareInference(bench: Bench, name: keyof typeof CASES): Promise<void> {
  const { library, title, train, explainedRows } = CASES[name];
  const rows = generateDense(ROW_COUNT, 28).splits[0].train;
  const job = {
    rows,
    explainedRows,
    threads: bench.settings.threads,
    repeats: Math.max(bench.settings.repeats, 5),
  };
  const getModelPath = (format: keyof typeof EXTENSIONS): string =>
    `${OUTPUT_DIRECTORY}/${name}.${EXTENSIONS[format]}`;

  // The library that did not train the model loads tabboost's export of it.
  mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
  if (!existsSync(getModelPath(library)))
    await runInPython('inference', { ...job, library, train, file: getModelPath(library) });
  const exportFormat = library === 'lightgbm' ? 'xgboost' : 'lightgbm';
  writeFileSync(
    getModelPath(exportFormat),
    await (await loadModel(getModelPath(library))).export(exportFormat),
  );

  const reportRows: ReportRow[] = [];
  let fastestPeerMs: number | undefined;
  let lightGbmShapMs: number | undefined;
  for (const contender of CONTENDERS.filter(({ host }) => bench.isHostEnabled(host))) {
    const { timings, mean } = await contender.run('inference', {
      ...job,
      library: contender.library,
      file: getModelPath(contender.library ?? library),
    });
    const getMilliseconds = (stage: string): number => 1000 * computeMedian(timings[stage]);
    if (contender.library)
      fastestPeerMs = Math.min(fastestPeerMs ?? Number.POSITIVE_INFINITY, getMilliseconds('predict'));
    if (contender.library === 'lightgbm') lightGbmShapMs = getMilliseconds('SHAP');
    reportRows.push({
      contender: contender.name,
      'predict, ms': getMilliseconds('predict'),
      'times the faster peer': contender.library
        ? undefined
        : fastestPeerMs && fastestPeerMs / getMilliseconds('predict'),
      'SHAP, ms': getMilliseconds('SHAP'),
      'times LightGBM': lightGbmShapMs && lightGbmShapMs / getMilliseconds('SHAP'),
      'one row, µs': 1000 * getMilliseconds('one row'),
      'save, ms': getMilliseconds('save'),
      'load, ms': getMilliseconds('load'),
      'mean probability': mean.toFixed(7),
    });
  }
  bench.printTable(`Predicting 200,000 rows and explaining ${explainedRows}, with ${title}`, reportRows);
}

export default {
  description:
    'Prediction, SHAP, saving and loading on the same imported model. Cases: lightgbm, xgboost, deep',
  async run(bench) {
    for (const name of ['lightgbm', 'xgboost', 'deep'] as const) {
      if (bench.isCaseSelected(name, { slow: name !== 'lightgbm' })) await compareInference(bench, name);
    }
  },
} satisfies Suite;
