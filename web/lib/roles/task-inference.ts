// Infers the task and the classes from the target columns.

import { getLimit } from '../base/limits.ts';
import { quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { decodeColumn } from '../schema/typed-column.ts';
import type { DataSpec, Task } from '../table/encoded-data.ts';
import { STRING_TAG } from '../table/raw-column.ts';
import { countOccurrences, listClasses, sumRowCounts, type ValueOccurrence } from './class-labels.ts';
import type { ColumnRoles } from './column-roles.ts';
import { createTargetError, isBooleanTarget, type TargetColumn } from './target-column.ts';

const REGRESSION_LOSSES = ['squared', 'absolute', 'huber', 'quantile', 'poisson', 'gamma', 'tweedie'];
/** Any set of up to this many integers may be classes. */
const MAX_INTEGER_CLASSES = 10;
/** A larger set may be classes only if its integers are consecutive. */
const MAX_CONSECUTIVE_CLASSES = 100;
const MAX_COUNTED_VALUES = 100_000;

/** Whether the order of an integer target's values is informative. */
export type TargetScale = 'nominal' | 'ordinal' | 'unknown';

/**
 * Decides from the value counts alone whether numbers are classes. `isAmbiguous` lets a validation probe
 * overrule that.
 */
function classifyIntegerTarget(occurrences: Map<number, ValueOccurrence>): {
  areClasses: boolean;
  isAmbiguous: boolean;
} {
  const values = [...occurrences.keys()];
  const meanRowCount = sumRowCounts(occurrences) / occurrences.size;
  if (
    !values.every(Number.isInteger) ||
    occurrences.size > MAX_CONSECUTIVE_CLASSES ||
    (occurrences.size > 2 && meanRowCount < 3)
  )
    return { areClasses: false, isAmbiguous: false };
  // Three values cannot show an order: one of any three classes lies between the others.
  if (occurrences.size <= MAX_INTEGER_CLASSES) return { areClasses: true, isAmbiguous: occurrences.size > 3 };
  const minValue = Math.min(...values);
  const isAmbiguous = Math.max(...values) === minValue + occurrences.size - 1 && meanRowCount >= 5;
  const isBalanced = [...occurrences.values()].every(
    ({ rowCount }) => rowCount >= meanRowCount / 5 && rowCount <= 3 * meanRowCount,
  );
  return {
    areClasses: isAmbiguous && (minValue === 0 || minValue === 1) && isBalanced && meanRowCount >= 10,
    isAmbiguous,
  };
}

export interface TaskHints {
  task?: Task;
  loss?: string;
  /** Set if the data has an embedded group role, such as LibSVM's qid. */
  hasQueries?: boolean;
  targetScale?: ColumnRoles['targetScale'];
}

function getHintedTask({ task, loss = '', hasQueries }: TaskHints): Task | undefined {
  if (task) return task;
  if (REGRESSION_LOSSES.includes(loss)) return 'regression';
  return loss === 'lambdarank' || (hasQueries && !loss) ? 'ranking' : undefined;
}

export interface InferredTask extends Omit<DataSpec, 'schema'> {
  notes: string[];
  /** For an integer target that fits both classification and regression, the less likely of the two. */
  alternative?: InferredTask;
}

function inferMultiTargetTask(targets: TargetColumn[], hintedTask: Task | undefined): Task {
  if (!hintedTask) return targets.every(isBooleanTarget) ? 'multilabel' : 'regression';
  if (hintedTask === 'regression' || hintedTask === 'multilabel') return hintedTask;
  throw new TabboostError(
    'INVALID_TARGET',
    `A ${hintedTask} task takes one target, but there are ${targets.length}.`,
  );
}

/** Decides between classification and regression for a number column, when no option does. */
function inferNumberTargetTask(
  target: TargetColumn,
  occurrences: Map<number, ValueOccurrence>,
  targetScale: TaskHints['targetScale'],
): InferredTask {
  const { raw, unit } = target.column;
  const targetNames = [raw.name];
  const { areClasses, isAmbiguous } = classifyIntegerTarget(occurrences);
  const subject = `The ${occurrences.size} integers in ${quoteText(raw.name)}`;
  const regressionNote = `${subject} are taken as a quantity, as their order helps on held-out rows. For classes, use task: 'multiclass'.`;
  const regression: InferredTask = {
    task: 'regression',
    classes: [],
    targetNames,
    notes: areClasses ? [regressionNote] : [],
  };
  if (!areClasses && !isAmbiguous) return regression;

  const classes = listClasses(target, occurrences, undefined);
  if (classes.length === 2) return { task: 'binary', classes, targetNames, notes: [] };
  const classesNote = `${subject} are taken as classes. For a quantity, use task: 'regression'.`;
  const multiclass: InferredTask = { task: 'multiclass', classes, targetNames, notes: [classesNote] };
  if (targetScale === 'nominal') return multiclass;

  const [preferred, alternative] = areClasses ? [multiclass, regression] : [regression, multiclass];
  // Numbers that were given as strings are labels.
  const hasStringLabels = (target.isSourceTyped || unit) && raw.typeTags?.includes(STRING_TAG);
  return isAmbiguous && !targetScale && !hasStringLabels ? { ...preferred, alternative } : preferred;
}

export function inferTask(
  targets: TargetColumn[],
  weights: Float32Array | undefined,
  hints: TaskHints,
): InferredTask {
  for (const target of targets) {
    if (target.column.kind === 'date')
      throw createTargetError(target, 'holds dates. Convert them to numbers, such as days, first.');
    if (target.column.kind === 'text')
      throw createTargetError(target, 'holds ids or free text. Choose another target.');
  }
  const hintedTask = getHintedTask(hints);
  const defaults = { classes: [], targetNames: targets.map(({ column }) => column.raw.name), notes: [] };
  if (targets.length > 1 || hintedTask === 'multilabel')
    return { ...defaults, task: inferMultiTargetTask(targets, hintedTask) };

  const [target] = targets;
  let occurrences = countOccurrences(decodeColumn(target.column), weights, getLimit('classes'));
  if (!occurrences.size) throw createTargetError(target, 'has no value in any row.');
  if (hintedTask === 'regression' || hintedTask === 'ranking') return { ...defaults, task: hintedTask };
  if (!hintedTask && target.column.kind === 'number' && hints.loss !== 'logistic' && hints.loss !== 'softmax')
    return inferNumberTargetTask(target, occurrences, hints.targetScale);

  // Above the class limit, a fuller count distinguishes an id from too many classes, for the error message.
  if (occurrences.size > getLimit('classes'))
    occurrences = countOccurrences(decodeColumn(target.column), weights, MAX_COUNTED_VALUES);
  const classes = listClasses(target, occurrences, hintedTask);
  const isBinary = classes.length === 2 && hints.loss !== 'softmax';
  return { ...defaults, classes, task: hintedTask ?? (isBinary ? 'binary' : 'multiclass') };
}
