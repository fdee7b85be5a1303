import { formatCount, quoteText } from '../base/messages.ts';
import {
  type Data,
  type Dataset,
  type ExportFormat,
  exportFormats,
  formatCsv,
  loadModel,
  type Model,
  readData,
  type TrainOptions,
  train,
  type Value,
} from '../index.ts';
import {
  createUsageError,
  type Flag,
  type FlagValues,
  READING_FLAGS,
  selectFlagValues,
  splitColumns,
  TRAINING_FLAGS,
} from './flags.ts';
import { InterruptHandler } from './interrupt.ts';
import { openOutput, writeStandardOutput } from './output.ts';
import { formatNumber, formatTable, type Terminal } from './terminal.ts';

export interface Command {
  summary: string;
  operands: string[];
  /** The flags shown in the usage line. */
  example: string;
  flags: Flag[];
  run(operands: string[], flagValues: FlagValues, terminal: Terminal): Promise<void>;
}

const ROWS_PER_WRITE = 10_000;
const SCORE_LABELS: Record<string, string> = { forward: 'forward validation, on the latest rows' };

function createOutputFlag(name: string, type: string, help: string, choices?: string[]): Flag {
  return { name, type, help, choices, group: 'Output' };
}

const QUIET_FLAG = createOutputFlag('quiet', 'boolean', 'Show no notes and no progress.');
const OUT_FLAG = createOutputFlag('out', 'file', 'Write to this file, not to standard output.');

const PREDICTION_FLAGS: Flag[] = [
  {
    name: 'allowMismatch',
    type: 'boolean',
    help: 'Read unknown categories and unreadable cells as missing, however many there are.',
    group: 'Prediction',
  },
  ...TRAINING_FLAGS.filter(({ name }) => name === 'threads').map((flag) => ({
    ...flag,
    group: 'Prediction',
  })),
];

function readDataFile(file: string, flagValues: FlagValues, terminal: Terminal): Promise<Dataset> {
  const { verbatim, ...settings } = selectFlagValues(flagValues, READING_FLAGS);
  return readData(file === '-' ? (process.stdin as unknown as Data) : file, {
    ...settings,
    verbatim: verbatim ? splitColumns(verbatim) : undefined,
    onProgress: ({ bytes, totalBytes }) =>
      terminal.showProgress(totalBytes && bytes / totalBytes, `reading, ${Math.round(bytes / 1e6)} MB`),
  });
}

/** A model file stores an undefined metric as null. */
function formatMetrics(metrics: Record<string, number | null>): string {
  return Object.entries(metrics)
    .map(([name, value]) => `${name} ${formatNumber(value ?? Number.NaN)}`)
    .join(', ');
}

async function runInspect([file]: string[], flagValues: FlagValues, terminal: Terminal): Promise<void> {
  const { rowCount, columns, notes } = await readDataFile(file, flagValues, terminal);
  terminal.clearProgress();
  const rows = columns.map(({ name, kind, missing, mean }) => [
    name,
    kind,
    String(missing),
    mean === undefined ? '' : formatNumber(mean),
  ]);
  await writeStandardOutput(
    flagValues.json
      ? [`${JSON.stringify({ rowCount, columns }, null, 2)}\n`]
      : [
          `${formatCount(rowCount, 'row')}, ${formatCount(columns.length, 'column')}\n\n`,
          formatTable([['column', 'kind', 'missing', 'mean'], ...rows], 2),
        ],
  );
  terminal.printNotes(notes);
}

async function runTrain([file]: string[], flagValues: FlagValues, terminal: Terminal): Promise<void> {
  if (!flagValues.out)
    throw createUsageError('train needs --out, the file for the model. --out - is standard output.');
  const write = await openOutput(flagValues.out, [file, flagValues.validation, flagValues.labels]);
  const interrupt = new InterruptHandler(String(flagValues.out), terminal);
  const data = await readDataFile(file, flagValues, terminal);
  const options = selectFlagValues(flagValues, TRAINING_FLAGS);
  for (const { name, type } of TRAINING_FLAGS) {
    if (type === 'columns' && name in options) options[name] = splitColumns(options[name], data);
  }
  if (Array.isArray(options.target) && options.target.length === 1) [options.target] = options.target;
  if (typeof options.validation === 'string')
    options.validation = await readDataFile(options.validation, flagValues, terminal);
  if (typeof options.init === 'string') options.init = await loadModel(options.init);

  const start = performance.now();
  const model = await train(data, {
    ...(options as TrainOptions),
    stop: interrupt.stop,
    onRound: (event) => {
      interrupt.markRoundFinished();
      terminal.showProgress(
        event.progress,
        `round ${event.round}  ${formatMetrics({ ...event.train, ...event.validation })}`,
      );
    },
  });
  terminal.clearProgress();
  await interrupt.saveModel(async () => write([await model.export('json')]));
  terminal.printNotes(model.notes);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  terminal.printInfo(
    `Trained a ${model.task} model of ${formatCount(model.treeCount, 'tree')} on ${formatCount(model.features.length, 'feature')} in ${seconds} s.`,
  );
  if (model.score)
    terminal.printInfo(
      `${SCORE_LABELS[model.score.kind] ?? model.score.kind}: ${formatMetrics(model.score.metrics)}`,
    );
}

function getPredictionColumnNames({ targets, params }: Model, width: number): string[] {
  if (width === 1) return ['prediction'];
  const parts = targets.length === width ? targets : Array.isArray(params.quantiles) ? params.quantiles : [];
  return Array.from({ length: width }, (_, index) => `prediction_${parts[index] ?? index + 1}`);
}

async function runPredict(
  [modelFile, file]: string[],
  flagValues: FlagValues,
  terminal: Terminal,
): Promise<void> {
  const write = await openOutput(flagValues.out, [modelFile, file, flagValues.labels]);
  const model = await loadModel(modelFile);
  const data = await readDataFile(file, flagValues, terminal);
  const options = selectFlagValues(flagValues, PREDICTION_FLAGS);
  const predictions = await model.predict(data, options);
  const probabilities = flagValues.proba ? await model.predictProba(data, options) : [];
  const outcomes = flagValues.proba ? (model.task === 'multilabel' ? model.targets : model.classes) : [];
  const keptNames = splitColumns(flagValues.keep ?? [], data);
  const keptValues = keptNames.map((name) => data.values(name));
  const width = model.task === 'multiclass' ? 1 : model.outputCount;
  const getOutputRow = (index: number): Value[] => [
    ...keptValues.map((column) => column[index]),
    ...[predictions[index]].flat(),
    ...outcomes.map((_, outcome) => probabilities[index * outcomes.length + outcome]),
  ];
  function* generateCsv(): Generator<string> {
    yield formatCsv([
      [
        ...keptNames,
        ...getPredictionColumnNames(model, width),
        ...outcomes.map((outcome) => `probability_${outcome}`),
      ],
    ]);
    for (let start = 0; start < predictions.length; start += ROWS_PER_WRITE) {
      yield formatCsv(
        predictions.slice(start, start + ROWS_PER_WRITE).map((_, index) => getOutputRow(start + index)),
      );
    }
  }
  terminal.clearProgress();
  await write(generateCsv());
  // The model's schema determines how its columns are parsed, so its notes supersede the reader's notes and
  // questions.
  const prefixes = model.features
    .map(quoteText)
    .filter((name) => predictions.notes.some((note) => note.startsWith(name)));
  const isSuperseded = (note: string): boolean =>
    prefixes.some((prefix) => note.startsWith(prefix)) ||
    data.questions.some(({ message }) => message === note);
  terminal.printNotes([...data.notes.filter((note) => !isSuperseded(note)), ...predictions.notes]);
}

async function runExport([modelFile]: string[], flagValues: FlagValues): Promise<void> {
  const format =
    flagValues.format ??
    exportFormats.find(({ extension }) => String(flagValues.out).endsWith(`.${extension}`))?.format;
  if (!format)
    throw createUsageError(
      `export needs --format: one of ${exportFormats.map((known) => known.format).join(', ')}.`,
    );
  const write = await openOutput(flagValues.out, [modelFile]);
  await write([await (await loadModel(modelFile)).export(format as ExportFormat)]);
}

export const COMMANDS: Record<string, Command> = {
  inspect: {
    summary: "Shows how a file is read: its rows, and each column's kind, missing cells and mean.",
    operands: ['FILE'],
    example: '[--json]',
    flags: [createOutputFlag('json', 'boolean', 'Print JSON.'), QUIET_FLAG, ...READING_FLAGS],
    run: runInspect,
  },
  train: {
    summary: 'Trains a model and saves it.',
    operands: ['FILE'],
    example: '--target NAME --out model.json',
    flags: [
      createOutputFlag('out', 'file', 'The file for the model.'),
      QUIET_FLAG,
      ...TRAINING_FLAGS,
      ...READING_FLAGS,
    ],
    run: runTrain,
  },
  predict: {
    summary: 'Writes a prediction for each row, as CSV.',
    operands: ['MODEL', 'FILE'],
    example: '[--proba]',
    flags: [
      createOutputFlag('proba', 'boolean', "Add each class's probability."),
      createOutputFlag('keep', 'columns', 'Copy these columns, such as an id, into the output.'),
      OUT_FLAG,
      QUIET_FLAG,
      ...PREDICTION_FLAGS,
      ...READING_FLAGS,
    ],
    run: runPredict,
  },
  export: {
    summary: 'Writes a model in another format.',
    operands: ['MODEL'],
    example: '--format onnx --out model.onnx',
    flags: [
      createOutputFlag(
        'format',
        'choice',
        "By default, the one that --out's extension names.",
        exportFormats.map(({ format }) => format),
      ),
      OUT_FLAG,
    ],
    run: runExport,
  },
};
