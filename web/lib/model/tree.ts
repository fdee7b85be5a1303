// Converts the engine's description of a tree or a decision path to the public types, and to text.
import type { DecisionStep, TreeDescription } from '../bindings/engine.generated.ts';
import type { DecisionPath, ModelColumn, Tree, TreeLeaf, TreeNode, TreeSplit } from './types.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const DATE_PARTS: TreeSplit['input'][] = ['year', 'month', 'weekday', 'hour'];
const MAX_LISTED_CATEGORIES = 5;

type SplitCondition = Pick<TreeSplit, 'input' | 'columns' | 'threshold' | 'categories'>;

function formatNumber(value: number): string {
  // LightGBM writes a threshold of zero as 1e-35.
  if (Math.fround(value) === Math.fround(1e-35)) return '0';
  return String(
    Math.abs(value) >= 1e6 && Math.abs(value) < 1e15
      ? Number(value.toFixed(1))
      : Number(value.toPrecision(7)),
  );
}

function formatFeatureName({ input, columns }: SplitCondition): string {
  return input === 'column' ? columns[0] : `the ${input} of ${columns.join(' × ')}`;
}

function formatFeatureValue({ input }: SplitCondition, column: ModelColumn, value: number): string {
  if (DATE_PARTS.includes(input)) {
    // Date parts are integers, so a threshold between two of them is equivalent to the lower.
    const part = Math.floor(value);
    return (input === 'month' && MONTHS[part - 1]) || (input === 'weekday' && WEEKDAYS[part]) || String(part);
  }
  if (input !== 'column') return formatNumber(value);
  if (column.kind === 'category') return column.categories[value] ?? formatNumber(value);
  const date = column.kind === 'date' ? new Date(Math.floor(value)).toJSON() : undefined;
  return date?.replace(/(T00:00:00|:00)?\.\d+Z$/, '').replace('T', ' ') ?? formatNumber(value);
}

function formatCategories(categories: readonly string[], conjunction = 'or'): string {
  if (categories.length === 1) return categories[0];
  const items =
    categories.length > MAX_LISTED_CATEGORIES + 1
      ? [...categories.slice(0, MAX_LISTED_CATEGORIES), `${categories.length - MAX_LISTED_CATEGORIES} others`]
      : categories;
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

function formatCondition(condition: SplitCondition, column: ModelColumn): string {
  const { categories, threshold = 0 } = condition;
  const featureName = formatFeatureName(condition);
  if (categories) {
    if (categories.length === 0) return `${featureName} is missing`;
    const leftCategories = new Set(categories);
    const rightCategories = column.categories.filter((category) => !leftCategories.has(category));
    if (rightCategories.length === 0) return `${featureName} is not missing`;
    if (rightCategories.length >= leftCategories.size)
      return `${featureName} is ${formatCategories(categories)}`;
    return `${featureName} is ${rightCategories.length === 1 ? 'not' : 'neither'} ${formatCategories(rightCategories, 'nor')}`;
  }
  return threshold === Number.MAX_VALUE
    ? `${featureName} is not missing`
    : `${featureName} ≤ ${formatFeatureValue(condition, column, threshold)}`;
}

export function createTree(
  description: TreeDescription,
  treeIndex: number,
  schema: readonly ModelColumn[],
): Tree {
  const { splits, leafCovers, leafValues, firstOutput, outputCount } = description;
  const splitNodes = new Array<TreeSplit>(splits.length);
  const getNode = (childIndex: number): TreeNode => {
    if (childIndex >= 0) return splitNodes[childIndex];
    const leaf = ~childIndex;
    const values = [...leafValues.subarray(leaf * outputCount, (leaf + 1) * outputCount)];
    return { kind: 'leaf', leaf, cover: leafCovers[leaf], values };
  };
  // Children follow their parents, so reverse order builds them first.
  for (let splitIndex = splits.length - 1; splitIndex >= 0; splitIndex--) {
    const { columns, leftCategories, threshold, transformName, missingLeft, gain, ...children } =
      splits[splitIndex];
    const column = schema[columns[0]];
    const condition: SplitCondition = {
      columns: Array.from(columns, (columnIndex) => schema[columnIndex].name),
      ...(leftCategories
        ? { input: 'column', categories: Array.from(leftCategories, (code) => column.categories[code]) }
        : { input: transformName as TreeSplit['input'], threshold }),
    };
    const [left, right] = [getNode(children.left), getNode(children.right)];
    const cover = left.cover + right.cover;
    const leftFraction = cover > 0 ? left.cover / cover : 0.5;
    const values = left.values.map(
      (value, output) => leftFraction * value + (1 - leftFraction) * right.values[output],
    );
    const question = formatCondition(condition, column);
    splitNodes[splitIndex] = {
      kind: 'split',
      question,
      ...condition,
      missingLeft,
      gain,
      cover,
      values,
      left,
      right,
    };
  }
  return {
    index: treeIndex,
    round: description.round + 1,
    outputs: Array.from({ length: outputCount }, (_, output) => firstOutput + output),
    leafCount: splits.length + 1,
    root: getNode(splits.length > 0 ? 0 : ~0),
  };
}

function formatLeaf({ leaf, values, cover }: TreeLeaf): string {
  return `leaf ${leaf} adds ${values.map(formatNumber).join(', ')} (weight ${formatNumber(cover)})`;
}

export function formatTree({ root }: Tree): string {
  const lines: string[] = [];
  const stack = [{ node: root, prefix: '', indent: '' }];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    const { node, prefix, indent } = entry;
    if (node.kind === 'leaf') {
      lines.push(prefix + formatLeaf(node));
      continue;
    }
    lines.push(
      `${prefix}${node.question}?${node.input === 'statistic' ? '' : ` (missing: ${node.missingLeft ? 'yes' : 'no'})`}`,
    );
    stack.push({ node: node.right, prefix: `${indent}└─ no: `, indent: `${indent}   ` });
    stack.push({ node: node.left, prefix: `${indent}├─ yes: `, indent: `${indent}│  ` });
  }
  return lines.join('\n');
}

function formatStep(split: TreeSplit, { value, goesLeft }: DecisionStep, column: ModelColumn): string {
  const featureName = formatFeatureName(split);
  if (Number.isNaN(value)) return `${featureName} is missing${split.categories ? ' or unseen' : ''}`;
  const valueClause = `${featureName} is ${formatFeatureValue(split, column, value)}`;
  if (split.threshold === undefined) return valueClause;
  if (split.threshold === Number.MAX_VALUE) return `${valueClause}, not missing`;
  const isDate = column.kind === 'date';
  const relation = goesLeft ? (isDate ? 'not after' : 'at most') : isDate ? 'after' : 'above';
  return `${valueClause}, which is ${relation} ${formatFeatureValue(split, column, split.threshold)}`;
}

export function createDecisionPath(
  tree: Tree,
  decisionSteps: DecisionStep[],
  schema: readonly ModelColumn[],
): DecisionPath {
  let node = tree.root;
  const steps = decisionSteps.map((step) => {
    const split = node as TreeSplit;
    node = step.goesLeft ? split.left : split.right;
    const column = schema.find(({ name }) => name === split.columns[0]) as ModelColumn;
    return { split, left: step.goesLeft, text: formatStep(split, step, column) };
  });
  const leaf = node as TreeLeaf;
  return {
    tree: tree.index,
    steps,
    leaf,
    text: [...steps.map(({ text }) => text), `so ${formatLeaf(leaf)}`].join('\n'),
  };
}
