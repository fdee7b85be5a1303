// Seeded tables that test the automatic defaults: each kind is generated on both sides of the thresholds in
// docs/defaults.md. Test rows are always unseen: new rows, new entities or later dates.
import { Random } from './random.ts';
import { type BenchData, type BenchTask, loadOrGenerate, type Rows } from './store.ts';

export interface StressShape {
  rows: number;
  columns: number;
  /** The categorical column's cardinality, or the number of classes. */
  levels: number;
}

/** `x` holds standard normal values, which a generator may overwrite. */
interface RowContext {
  x: Float32Array;
  index: number;
  isTest: boolean;
  shape: StressShape;
  random: Random;
}

interface GeneratedRow {
  y: number;
  /** Cells of `textColumns`. */
  texts?: string[];
  /** How often the row occurs in the training data. */
  copies?: number;
}

interface StressKind {
  task: BenchTask;
  /** Rows, columns and levels. */
  shapes: [number, number, number?][];
  textColumns?: string[];
  /** Training rows for each independent observation, where they are copies or share an entity. */
  rowsPerUnit?: number;
  generateRow(context: RowContext): GeneratedRow;
}

export interface StressCase {
  name: string;
  isLarge: boolean;
  /** The independent observations among the training rows. */
  unitCount: number;
  load(): BenchData;
}

const TEST_ROWS = 10_000;
const DAY_MS = 86_400_000;

// Around the width threshold of 64; then also around 100,000 rows.
const widthShapes: StressKind['shapes'] = [
  [500, 20],
  [3000, 60],
  [3000, 70],
];
const sizeShapes: StressKind['shapes'] = [...widthShapes, [99_000, 8], [101_000, 8]];
const cardinalityShapes: StressKind['shapes'] = [16, 17, 60, 70, 250].map((levels) => [3000, 2, levels]);

/** A standard normal value that depends only on its arguments, so that training and test rows share it. */
const getEffect = (level: number, stream = 0): number =>
  new Random(level * 7919 + stream * 104_729 + 1).nextNormal();
const drawLevel = ({ random, shape }: RowContext): number => Math.floor(random.nextUniform() * shape.levels);
const computeSignal = (x: Float32Array): number => 2 * x[0] + x[1];

function drawStudentT(random: Random, degrees: number): number {
  const squares = random.nextNormals(degrees).reduce((sum, value) => sum + value * value, 0);
  return random.nextNormal() / Math.sqrt(squares / degrees);
}

function defineNumeric(
  task: BenchTask,
  shapes: StressKind['shapes'],
  computeTarget: (x: Float32Array, random: Random, context: RowContext) => number | boolean,
): StressKind {
  return {
    task,
    shapes,
    generateRow: (context) => ({ y: Number(computeTarget(context.x, context.random, context)) }),
  };
}

function definePatients(column: string, formatId: (patient: number) => string, visits: number): StressKind {
  return {
    task: 'binary',
    shapes: [
      [900, 3],
      [3000, 70],
    ],
    textColumns: [column],
    rowsPerUnit: visits,
    generateRow({ x, index, isTest }) {
      const patient = Math.floor(index / visits) + (isTest ? 100_000 : 0);
      const patientRandom = new Random(patient * 31 + 5);
      const baseline = patientRandom.nextNormals(x.length);
      x.set(baseline.map((value, feature) => value + 0.2 * x[feature]));
      return { y: patientRandom.nextBinaryLabel(baseline[0]), texts: [formatId(patient)] };
    },
  };
}

function defineDated(computeTrend: (day: number) => number): StressKind {
  return {
    task: 'regression',
    shapes: [
      [1000, 2],
      [3000, 70],
    ],
    textColumns: ['date'],
    generateRow({ x, index, isTest, shape, random }) {
      const day = Math.floor(isTest ? 1000 + (200 * index) / TEST_ROWS : (1000 * index) / shape.rows);
      const date = new Date(Date.UTC(2020, 0, 1) + day * DAY_MS).toISOString().slice(0, 10);
      return { y: computeTrend(day) + x[0] + 0.3 * random.nextNormal(), texts: [date] };
    },
  };
}

const kinds: Record<string, StressKind> = {
  tailRule: defineNumeric('binary', [...sizeShapes, [3000, 100], [12_000, 300]], (x) => x[0] > 2.33),
  centralRule: defineNumeric('binary', [...widthShapes, [12_000, 300]], (x) => x[0] > 0.3),
  twoColumnRule: defineNumeric('binary', widthShapes, (x) => x[0] > 0.5 && x[1] < 1),
  xor: defineNumeric('binary', [[200, 4], ...sizeShapes], (x) => x[0] > 0 !== x[1] > 0),
  logistic: defineNumeric(
    'binary',
    [[15, 3], [16, 3], [28, 3], [32, 3], [99, 10], [100, 10], ...sizeShapes],
    (x, random) => random.nextBinaryLabel(computeSignal(x)),
  ),
  noise: defineNumeric('binary', widthShapes, (_, random) => random.nextBinaryLabel(0)),
  rareClass: defineNumeric('binary', sizeShapes, (x, random) =>
    random.nextBinaryLabel(computeSignal(x) - 6.5),
  ),
  rareClasses: defineNumeric(
    'multiclass',
    [
      [3000, 10, 5],
      [3000, 70, 5],
    ],
    (x, random) =>
      [0, 1.2, 2.2, 3].filter((edge) => x[0] + 0.3 * x[1] + 0.2 * random.nextNormal() > edge).length,
  ),
  classIds: defineNumeric(
    'multiclass',
    [
      [1200, 6, 10],
      [1200, 6, 40],
      [300, 70, 4],
      [6000, 200, 6],
    ],
    (x, _, context) => {
      const level = drawLevel(context);
      x.set(x.map((value, feature) => value + (feature < 6 ? 1.5 : 0.05) * getEffect(level, feature)));
      return level;
    },
  ),
  linear: defineNumeric(
    'regression',
    [[28, 3], [32, 3], ...widthShapes],
    (x, random) =>
      x.reduce((sum, value, feature) => sum + value / (1 + feature), 0) + 0.5 * random.nextNormal(),
  ),
  product: defineNumeric('regression', sizeShapes, (x, random) => x[0] * x[1] + 0.3 * random.nextNormal()),
  smooth: defineNumeric(
    'regression',
    widthShapes,
    (x, random) => 2 * Math.sin(2 * x[0]) + x[1] ** 2 + 0.2 * random.nextNormal(),
  ),
  steps: defineNumeric(
    'regression',
    widthShapes,
    (x, random) => 5 * Math.floor(x[0]) + (x[1] > 0.7 ? 3 : 0) + 0.2 * random.nextNormal(),
  ),
  logNormalColumn: defineNumeric('regression', [...sizeShapes, [3000, 100]], (x, random) => {
    x[0] = Math.exp(x[0]);
    return x[0] + 0.1 * random.nextNormal();
  }),
  logNormalTarget: defineNumeric('regression', widthShapes, (x, random) =>
    Math.exp(0.7 * (x[0] + random.nextNormal())),
  ),
  heavyTailedNoise: defineNumeric(
    'regression',
    sizeShapes,
    (x, random) => computeSignal(x) + drawStudentT(random, 3),
  ),
  outlier: defineNumeric(
    'regression',
    [1000, 60, 20].flatMap((levels) => [
      [1500, 5, levels],
      [1500, 70, levels],
    ]),
    (x, random, { index, isTest, shape }) =>
      index === 700 && !isTest ? shape.levels : computeSignal(x) + 0.4 * random.nextNormal(),
  ),
  rareFlag: defineNumeric('regression', widthShapes, (x, random) => {
    x[2] = Number(x[2] > 2.2);
    return x[0] + 10 * x[2] + 0.5 * random.nextNormal();
  }),
  missingSignal: defineNumeric('binary', widthShapes, (x, random) => {
    const isMissing = x[2] > 1.5;
    x[2] = isMissing ? Number.NaN : random.nextNormal();
    return random.nextBinaryLabel(x[0] + (isMissing ? 5 : -1));
  }),
  rating: defineNumeric(
    'regression',
    [
      [3000, 5, 5],
      [3000, 5, 10],
      [3000, 70, 10],
    ],
    (x, random, { shape: { levels } }) =>
      Math.min(levels, Math.max(1, Math.round(levels * (0.55 + 0.2 * x[0] + 0.1 * random.nextNormal())))),
  ),
  sparseRule: defineNumeric(
    'binary',
    [
      [2000, 4900],
      [2000, 5100],
    ],
    (x, random) => {
      x.set(x.map((value, feature) => Number(value > (feature < 5 ? 1 : 2.7))));
      return random.nextBinaryLabel(4 * (x[0] + x[1] - x[2]) - 1);
    },
  ),
  storeEffect: {
    task: 'regression',
    shapes: [...cardinalityShapes, [10_000, 2, 500], [3000, 70, 70], [101_000, 2, 2000]],
    textColumns: ['store'],
    generateRow(context) {
      const level = drawLevel(context);
      return { y: 10 * getEffect(level) + context.x[0] + context.random.nextNormal(), texts: [`s${level}`] };
    },
  },
  exactLookup: {
    task: 'regression',
    shapes: [16, 60, 100, 300].map((levels) => [20 * levels, 0, levels]),
    textColumns: ['key'],
    generateRow(context) {
      const level = context.index % context.shape.levels;
      return { y: getEffect(level), texts: [`k${level}`] };
    },
  },
  skewedCategories: {
    task: 'binary',
    shapes: [...cardinalityShapes.slice(1, 4), [10_000, 2, 3000]],
    textColumns: ['item'],
    generateRow({ x, random, shape }) {
      const level = random.nextSkewedIndex(shape.levels);
      return { y: random.nextBinaryLabel(2 * getEffect(level) + x[0]), texts: [`i${level}`] };
    },
  },
  categorySlopes: {
    task: 'regression',
    shapes: [
      [6000, 2, 16],
      [6000, 2, 60],
      [6000, 2, 70],
      [3000, 2, 150],
      [20_000, 2, 250],
      [20_000, 2, 300],
    ],
    textColumns: ['region'],
    generateRow(context) {
      const level = drawLevel(context);
      return { y: 3 * getEffect(level) * context.x[0] + context.random.nextNormal(), texts: [`r${level}`] };
    },
  },
  categoryPairs: {
    task: 'regression',
    shapes: [
      [6000, 1, 16],
      [6000, 1, 17],
      [20_000, 1, 70],
    ],
    textColumns: ['origin', 'destination'],
    generateRow(context) {
      const [first, second] = [drawLevel(context), drawLevel(context)];
      const y = 2 * getEffect(first) * getEffect(second, 1) + context.random.nextNormal();
      return { y, texts: [`o${first}`, `d${second}`] };
    },
  },
  noiseCategories: {
    task: 'regression',
    shapes: cardinalityShapes.slice(2),
    textColumns: ['batch'],
    generateRow: (context) => ({
      y: context.x[0] + context.random.nextNormal(),
      texts: [`b${drawLevel(context)}`],
    }),
  },
  duplicates: {
    task: 'binary',
    shapes: [
      [800, 5],
      [3000, 70],
      [102_000, 8],
    ],
    rowsPerUnit: 2,
    generateRow: ({ random }) => ({ y: random.nextBinaryLabel(0), copies: 2 }),
  },
  oversampled: {
    task: 'binary',
    shapes: widthShapes,
    rowsPerUnit: 9,
    generateRow({ x, random, isTest }) {
      // Test rows have the classes in the proportions of the oversampled table.
      const y = Number(random.nextUniform() < (isTest ? 0.5 : 0.1));
      x[0] += 0.8 * y;
      return { y, copies: y ? 9 : 1 };
    },
  },
  patientIds: definePatients('patient_id', (patient) => `P${patient}`, 6),
  patientAddresses: definePatients('contact', (patient) => `p${patient}@example.org`, 3),
  trend: defineDated((day) => day / 50),
  season: defineDated((day) => (day % 7 < 2 ? 3 : 0)),
};

function generateRows(kind: StressKind, shape: StressShape, isTest: boolean, seed: number): Rows {
  const random = new Random(seed);
  const { columns } = shape;
  const rowCount = isTest ? Math.min(TEST_ROWS, Math.floor(2e7 / columns)) : shape.rows;
  const x = new Float32Array(rowCount * columns);
  const y = new Float64Array(rowCount);
  const texts: string[][] = [];
  for (let index = 0; index < rowCount; ) {
    const context = { x: random.nextNormals(columns), index, isTest, shape, random };
    const row = kind.generateRow(context);
    for (const end = Math.min(rowCount, index + (isTest ? 1 : (row.copies ?? 1))); index < end; index++) {
      x.set(context.x, index * columns);
      y[index] = row.y;
      texts.push(row.texts ?? []);
    }
  }
  if (!kind.textColumns) return { x, columns, y };
  return {
    names: [...kind.textColumns, ...Array.from({ length: columns }, (_, feature) => `x${feature}`)],
    cells: texts.map((cells, row) => [
      ...cells,
      ...Array.from(x.subarray(row * columns, (row + 1) * columns), (value) => value.toFixed(4)),
    ]),
    categorical: kind.textColumns.filter((name) => name !== 'date'),
    y,
  };
}

/** The cases of each kind, by its name. */
export function listStressCases(seed: number): Map<string, StressCase[]> {
  const entries = Object.entries(kinds).map(([kindName, kind], kindIndex): [string, StressCase[]] => [
    kindName,
    kind.shapes.map(([rows, columns, levels = 0], shapeIndex) => {
      const name = `${kindName}-${rows}x${columns}${levels ? `-${levels}` : ''}`;
      const generate = (isTest: boolean): Rows =>
        generateRows(
          kind,
          { rows, columns, levels },
          isTest,
          ((seed * 100 + kindIndex) * 100 + shapeIndex) * 2 + Number(isTest),
        );
      const classes = { regression: 0, binary: 2, multiclass: levels }[kind.task];
      return {
        name,
        isLarge: rows * Math.max(columns, 8) > 500_000,
        unitCount: rows / (kind.rowsPerUnit ?? 1),
        load: () =>
          loadOrGenerate(`stress-${seed}-${name}`, () => ({
            task: kind.task,
            classes,
            splits: [{ train: generate(false), test: generate(true) }],
          })),
      };
    }),
  ]);
  return new Map(entries);
}
