import { TabboostError } from '../errors.ts';
import type { DataSpec, Label, Task } from '../table/encoded-data.ts';
import type { Details, ModelHeader } from './model-file.ts';
import type { Decision, ModelColumn, Prediction } from './types.ts';

/** A model's inputs and outputs: the base class of both the full Model and that of `tabboost/predict`. */
export class ModelDescription {
  readonly task: Task;
  /** Sorted. Empty unless the task has classes. */
  readonly classes: Label[];
  /** The names of the input columns, in the order that a matrix must have them. */
  readonly features: string[];
  /** The same columns, with their kinds and categories. */
  readonly columns: ModelColumn[];
  /** The names of the target columns. */
  readonly targets: string[];
  /** The column that is added to the raw scores, if any. */
  readonly offset?: string;
  /** The number of raw scores for each row. A binary model has one. */
  readonly outputCount: number;
  /** The saved positive class and threshold, if any. */
  readonly decision?: Decision;
  /** The metadata in the model file. */
  readonly details: Readonly<Details>;
  /** @internal */
  readonly dataSpec: DataSpec;

  /** @internal */
  constructor(header: ModelHeader, dataSpec: DataSpec, outputCount: number) {
    this.dataSpec = dataSpec;
    this.task = header.task;
    this.classes = [...header.classes];
    this.columns = dataSpec.schema.map(({ name, kind, categories }) => ({ name, kind, categories }));
    this.features = this.columns.map(({ name }) => name);
    this.targets = [...header.targets];
    this.offset = header.offset || undefined;
    this.outputCount = outputCount;
    this.details = header.details;
    this.decision = header.details.decision as Decision | undefined;
    const message = this.decision !== undefined && findDecisionError(dataSpec, this.decision);
    if (message) throw new TabboostError('INVALID_MODEL', `Invalid model: ${message}`);
  }
}

/** Returns an error message, or undefined if `decision` is valid for the model. */
export function findDecisionError(
  { task, classes }: DataSpec,
  decision: Decision | null,
): string | undefined {
  if (task !== 'binary' && task !== 'multiclass') return `A ${task} model has no positive class.`;
  if (!decision || !classes.includes(decision.positiveClass)) {
    return `positiveClass must be one of the model's classes, such as ${JSON.stringify(classes[1])}, not ${String(decision?.positiveClass)}.`;
  }
  const { threshold } = decision;
  return typeof threshold === 'number' && threshold >= 0 && threshold <= 1
    ? undefined
    : `threshold must be from 0 to 1, not ${String(threshold)}.`;
}

export function requireClassifier({ task }: ModelDescription): void {
  if (task === 'regression' || task === 'ranking')
    throw new TabboostError('UNSUPPORTED', `A ${task} model has no probabilities. Call predict.`);
}

/** Expands a binary model's output p to [1 - p, p]. Returns the outputs of other tasks unchanged. */
export function toProbabilities({ task }: Pick<DataSpec, 'task'>, outputs: Float64Array): Float64Array {
  if (task !== 'binary') return outputs;
  const probabilities = new Float64Array(2 * outputs.length);
  for (let row = 0; row < outputs.length; row++) {
    probabilities[2 * row] = 1 - outputs[row];
    probabilities[2 * row + 1] = outputs[row];
  }
  return probabilities;
}

/** `probabilities` is [row][class]. See `Decision` for the rule. */
function toLabels(model: ModelDescription, probabilities: Float64Array): Label[] {
  const { classes } = model.dataSpec;
  const positiveIndex = model.decision ? classes.indexOf(model.decision.positiveClass) : -1;
  const threshold = model.decision?.threshold ?? 0;
  const labels = new Array<Label>(probabilities.length / classes.length);
  for (let row = 0, offset = 0; row < labels.length; row++, offset += classes.length) {
    let bestIndex = positiveIndex === 0 ? 1 : 0;
    for (let index = bestIndex + 1; index < classes.length; index++) {
      if (index !== positiveIndex && probabilities[offset + index] > probabilities[offset + bestIndex])
        bestIndex = index;
    }
    const isPositive = positiveIndex >= 0 && probabilities[offset + positiveIndex] >= threshold;
    labels[row] = classes[isPositive ? positiveIndex : bestIndex];
  }
  return labels;
}

/** `outputs` is [row][output], after the link function. */
export function toPredictions(model: ModelDescription, outputs: Float64Array): Prediction[] {
  const { task, outputCount } = model;
  if (task === 'binary' || task === 'multiclass') return toLabels(model, toProbabilities(model, outputs));
  const [negativeLabel = 0, positiveLabel = 1] = model.dataSpec.classes;
  const decodeOutput = (value: number): Label =>
    task === 'multilabel' ? (value > 0.5 ? positiveLabel : negativeLabel) : value;
  const predictions = new Array<Prediction>(outputs.length / outputCount);
  for (let row = 0; row < predictions.length; row++) {
    predictions[row] =
      outputCount === 1
        ? decodeOutput(outputs[row])
        : Array.from(outputs.subarray(row * outputCount, (row + 1) * outputCount), decodeOutput);
  }
  return predictions;
}
