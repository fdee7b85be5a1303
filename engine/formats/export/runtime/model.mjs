// A model trained by tabboost. This module has no dependencies.
//
//   predict(row)       the predicted label or number
//   predictProba(row)  the class probabilities, in the order of `classes`
//
// A row maps each name in `features` to a value: a number, a category, or a date (a Date, an ISO 8601 string
// or milliseconds since the Unix epoch). null, undefined, NaN, '' and unseen categories are missing values.
// A row that lacks one of the names throws an error whose code is MISSING_COLUMN.

// A tree is [first output, output count, nodes, leaf values]. A node is five consecutive elements: feature
// index, threshold or the category codes that go left, whether missing values go left, left child, right child.
// A negative child is ~leafIndex.
const model = __MODEL_DATA__;

export const features = model.columns.map((column) => column.name);
export const classes = model.classes;

const NODE_SIZE = 5;
const MAX_TIMESTAMP_MS = 9e14;
const ZERO_THRESHOLD = Math.fround(1e-35);
const isSingleLabel = model.task === 'binary' || model.task === 'multiclass';
const codesByColumn = new Map(model.columns.map((column) => [column, new Map(column.codes)]));

function encodeCategory(column, text) {
  const codes = codesByColumn.get(column);
  const key = column.ignoresCase ? text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : text;
  const code = codes.get(key) ?? codes.get(key.trim());
  return code ?? (column.other >= 0 && /\d/.test(text) ? column.other : NaN);
}

function parseDate(text) {
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+) ?(Z|[-+]\d\d:?\d\d)?)?$/.exec(text);
  return match ? Date.parse(`${match[1]}T${match[2] ?? '00:00'}${match[3] ?? 'Z'}`) : NaN;
}

function parseText(column, text) {
  if (/^(true|false)$/i.test(text)) return Number(/^t/i.test(text));
  if (/^[-+]?inf(inity)?$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  if (!/\d/.test(text)) return NaN;
  const number = column.kind === 'date' ? parseDate(text) : Number(text);
  if (Number.isNaN(number)) throw new Error(`${column.name}: cannot parse "${text}" as a ${column.kind}`);
  return number;
}

/** Returns a number, a category code, a timestamp in milliseconds, or NaN for a missing value. */
function encodeCell(row, column) {
  if (!Object.hasOwn(row, column.name)) {
    const message = `The row lacks the model's column ${JSON.stringify(column.name)}. Use null for a missing value.`;
    throw Object.assign(new Error(message), { code: 'MISSING_COLUMN' });
  }
  const value = row[column.name];
  if (value === null || value === undefined || Number.isNaN(value)) return NaN;
  if (column.kind === 'category') return encodeCategory(column, String(value));
  const number = typeof value === 'string' ? parseText(column, value.trim()) : Number(value);
  if (column.missing.includes(number)) return NaN;
  return Math.min(Math.max(number, -Number.MAX_VALUE), Number.MAX_VALUE);
}

const toDate = (timestamp) => new Date(Math.abs(timestamp) <= MAX_TIMESTAMP_MS ? Math.floor(timestamp) : NaN);

// The feature transforms by kind. Each takes the cells of its columns, and its entry in `model.transforms`.
const transforms = {
  column: ([value]) => value,
  year: ([timestamp]) => toDate(timestamp).getUTCFullYear(),
  month: ([timestamp]) => toDate(timestamp).getUTCMonth() + 1,
  weekday: ([timestamp]) => (toDate(timestamp).getUTCDay() + 6) % 7,
  hour: ([timestamp]) => toDate(timestamp).getUTCHours(),
  lookup: (codes, { table, fallback }) => table[codes.map((code) => code + 1 || 0).join(' ')] ?? fallback,
  nonzero: ([value]) => (Math.abs(value) <= ZERO_THRESHOLD ? NaN : value),
};

function applyTransform(transform, cells) {
  const sourceCells = transform.columns.map((columnIndex) => cells[columnIndex]);
  return transforms[transform.kind](sourceCells, transform);
}

function findLeaf(nodes, featureValues) {
  let nodeIndex = nodes.length > 0 ? 0 : ~0;
  while (nodeIndex >= 0) {
    const start = NODE_SIZE * nodeIndex;
    const value = featureValues[nodes[start]];
    const condition = nodes[start + 1];
    const isMatch = typeof condition === 'number' ? value <= condition : condition.includes(value);
    const goesLeft = Number.isNaN(value) ? nodes[start + 2] : isMatch;
    nodeIndex = nodes[start + (goesLeft ? 3 : 4)];
  }
  return ~nodeIndex;
}

/** Returns the raw scores, before the inverse link function: for example, log-odds. */
export function predictRaw(row) {
  const cells = model.columns.map((column) => encodeCell(row, column));
  const featureValues = model.transforms.map((transform) => applyTransform(transform, cells));
  const offset = model.offset ? encodeCell(row, model.offset) : 0;
  if (Number.isNaN(offset)) throw new Error(`${model.offset.name}: the offset is missing`);
  const scores = model.baseScores.map((baseScore) => baseScore + offset);
  for (const [firstOutput, outputCount, nodes, leafValues] of model.trees) {
    const leafStart = findLeaf(nodes, featureValues) * outputCount;
    for (let i = 0; i < outputCount; i++) scores[firstOutput + i] += leafValues[leafStart + i];
  }
  return scores;
}

function applyLink(scores) {
  if (model.link === 'sigmoid') return scores.map((score) => 1 / (1 + Math.exp(-score)));
  if (model.link === 'exp') return scores.map(Math.exp);
  if (model.link === 'sorted') return scores.sort((a, b) => a - b);
  if (model.link !== 'softmax') return scores;
  const maxScore = Math.max(...scores);
  const exponentials = scores.map((score) => Math.exp(score - maxScore));
  const sum = exponentials.reduce((a, b) => a + b);
  return exponentials.map((exponential) => exponential / sum);
}

export function predictProba(row) {
  if (!isSingleLabel && model.task !== 'multilabel')
    throw new Error(`A ${model.task} model has no class probabilities. Call predict.`);
  const outputs = applyLink(predictRaw(row));
  return isSingleLabel && outputs.length === 1 ? [1 - outputs[0], outputs[0]] : outputs;
}

function selectClass(probabilities) {
  if (model.decision) {
    const { positiveClassIndex, threshold } = model.decision;
    if (probabilities[positiveClassIndex] >= threshold) return classes[positiveClassIndex];
    probabilities[positiveClassIndex] = -Infinity;
  }
  return classes[probabilities.indexOf(Math.max(...probabilities))];
}

export function predict(row) {
  if (isSingleLabel) return selectClass(predictProba(row));
  let outputs = applyLink(predictRaw(row));
  if (model.task === 'multilabel') {
    const [negativeLabel = 0, positiveLabel = 1] = classes;
    outputs = outputs.map((probability) => (probability > 0.5 ? positiveLabel : negativeLabel));
  }
  return outputs.length === 1 ? outputs[0] : outputs;
}
