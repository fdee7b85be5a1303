// Splits the options of a call into column roles, callbacks and engine hyperparameters.

import { formatValue } from '../base/messages.ts';
import type { Data } from '../dataset/index.ts';
import { TabboostError } from '../errors.ts';
import { Model } from '../model/model.ts';
import { optionTable } from '../options.generated.ts';
import type { ColumnRoles } from '../roles/column-roles.ts';
import { requireInteger } from '../validate-options.ts';
import type { CustomLoss, CustomMetric, HoldOut, TrainOptions } from './types.ts';

export interface ParsedTrainOptions
  extends Pick<TrainOptions, 'init' | 'onRound' | 'signal' | 'stop' | 'threads'> {
  roles: ColumnRoles;
  engineOptionsJson: string;
  validationData?: Data;
  customLoss?: CustomLoss;
  customMetrics: CustomMetric[];
}

export const COLUMN_OPTIONS = ['target', 'ignore', 'categorical', 'weight', 'offset', 'group', 'task'];

const CLASS_METRIC = /acc|auc|log.?loss|entropy|f1|precision|brier/i;

export function createOptionError(message: string): TabboostError {
  return new TabboostError('INVALID_OPTION', message);
}

/**
 * Preserves the values that JSON.stringify would drop or turn into null, so that the engine can reject them
 * by name.
 */
export function serializeOptions(options: object): string {
  const replaceValue = (_: string, value: unknown): unknown => {
    if (typeof value === 'function') return 'custom';
    if (typeof value === 'bigint') return Number(value);
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
    return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
  };
  try {
    return JSON.stringify(options, replaceValue);
  } catch (cause) {
    throw new TabboostError('INVALID_OPTION', 'An option holds a circular reference.', { cause });
  }
}

/** Validates the options that all calls share, and removes those that are null or undefined. */
export function getDefinedOptions<Options extends object>(options: Options | undefined): Options {
  if (typeof (options ?? {}) !== 'object' || Array.isArray(options)) {
    throw createOptionError(
      `The options must be an object, such as { target: 'price' }, not ${formatValue(options)}.`,
    );
  }
  const definedOptions = Object.fromEntries(
    Object.entries<unknown>(options ?? {}).filter(([, value]) => value !== null && value !== undefined),
  );
  for (const name of ['signal', 'stop']) {
    if (
      name in definedOptions &&
      typeof (definedOptions[name] as AbortSignal).addEventListener !== 'function'
    ) {
      throw createOptionError(
        `${name} must be an AbortSignal, such as an AbortController's signal, not ${formatValue(definedOptions[name])}.`,
      );
    }
  }
  if ('threads' in definedOptions) {
    requireInteger(
      'threads',
      definedOptions.threads as number,
      1,
      optionTable.find(({ name }) => name === 'threads')?.max,
    );
  }
  return definedOptions as Options;
}

function isHoldOut(validation: unknown): validation is HoldOut {
  const isPlainObject = Object.prototype.toString.call(validation) === '[object Object]';
  return (
    isPlainObject &&
    Object.keys(validation as object).some((name) => name === 'time' || name === 'group') &&
    !('x' in (validation as object))
  );
}

function parseHoldOut(holdOut: HoldOut, group: string | undefined): Pick<ColumnRoles, 'time' | 'group'> {
  const { share, ...columns } = holdOut;
  for (const [name, column] of Object.entries(columns)) {
    if ((name !== 'time' && name !== 'group') || typeof column !== 'string') {
      throw createOptionError(
        `validation takes { time: column } or { group: column }, with an optional share; '${name}' is invalid.`,
      );
    }
  }
  if ('group' in holdOut && group !== undefined && group !== holdOut.group) {
    throw new TabboostError(
      'INCOMPATIBLE_OPTIONS',
      `The options group (${formatValue(group)}) and validation.group (${formatValue(holdOut.group)}) must name the same column.`,
    );
  }
  return columns;
}

function parseMetrics(metrics: TrainOptions['metrics']): { names: unknown[]; custom: CustomMetric[] } {
  const names: unknown[] = [];
  const custom: CustomMetric[] = [];
  for (const metric of [metrics ?? []].flat()) {
    if (metric === 'custom')
      throw createOptionError("metrics takes a custom metric as a function, not as 'custom'.");
    if (typeof metric === 'function')
      custom.push({ name: metric.name || `metric${custom.length + 1}`, compute: metric });
    else if (typeof metric !== 'object') names.push(metric);
    else if (typeof metric?.name === 'string' && typeof metric.compute === 'function') custom.push(metric);
    else
      throw createOptionError(
        `Each element of metrics must be a name, a function or { name, compute }, not ${formatValue(metric)}.`,
      );
  }
  if (custom.filter(({ decides }) => decides).length > 1)
    throw createOptionError(
      'Only one element of metrics may set decides, which selects the early stopping metric.',
    );
  return { names: custom.length > 0 ? [...names, 'custom'] : names, custom };
}

/** The options that continued training must share with the model in `init`. */
function getInheritedOptions(init: Model, options: TrainOptions): TrainOptions {
  if (!(init instanceof Model))
    throw createOptionError(`init must be a Model, from train or loadModel, not ${formatValue(init)}.`);
  if (options.task !== undefined && options.task !== init.task) {
    throw new TabboostError(
      'INCOMPATIBLE_OPTIONS',
      `The model in init is for ${init.task}, but task is '${options.task}'.`,
    );
  }
  const {
    loss = init.link === 'exp' ? 'poisson' : undefined,
    quantiles,
    huberDelta,
    tweediePower,
    group,
    seed,
  } = init.params;
  const lossParameters = { quantile: { quantiles }, huber: { huberDelta }, tweedie: { tweediePower } }[
    String(options.loss ?? loss)
  ];
  return {
    loss: loss === 'shares' ? undefined : loss,
    ...lossParameters,
    // The same seed gives the same validation rows, on which the model was not trained.
    seed,
    offset: init.offset,
    group: init.task === 'ranking' ? group : undefined,
  } as TrainOptions;
}

export function parseTrainOptions(options: TrainOptions | undefined): ParsedTrainOptions {
  const definedOptions = getDefinedOptions(options);
  const mergedOptions = definedOptions.init
    ? { ...getInheritedOptions(definedOptions.init, definedOptions), ...definedOptions }
    : definedOptions;
  const { target, ignore, categorical, weight, offset, group, task, ...remainingOptions } = mergedOptions;
  const { init, onRound, signal, stop, threads, validation, metrics, ...engineOptions } = remainingOptions;
  const { loss } = engineOptions;
  if (onRound !== undefined && typeof onRound !== 'function')
    throw createOptionError(`onRound must be a function, not ${formatValue(onRound)}.`);
  if (String(loss) === 'custom')
    throw createOptionError('A custom loss must be given, as a function, in the option loss.');

  const roles: ColumnRoles = { target, ignore, categorical, weight, offset, group, task, signal };
  if (typeof loss === 'string') roles.loss = loss;
  let validationFraction: unknown = validation;
  let validationData: Data | undefined;
  if (isHoldOut(validation)) {
    Object.assign(roles, parseHoldOut(validation, group));
    validationFraction = validation.share;
  } else if (
    typeof validation === 'object' ||
    (typeof validation === 'string' && Number.isNaN(Number(validation)))
  ) {
    validationData = validation;
    validationFraction = undefined;
  }
  const { names, custom } = parseMetrics(metrics);
  if (typeof engineOptions.minCategoryRows === 'number')
    roles.minCategoryRows = engineOptions.minCategoryRows;
  // A custom loss or metric is written for one task, so the task must not depend on the validation probe.
  if (typeof loss === 'function' || custom.length > 0) roles.targetScale = 'unknown';
  if (
    engineOptions.classWeights ||
    [...names, engineOptions.stopOn].some((name) => CLASS_METRIC.test(String(name)))
  )
    roles.targetScale = 'nominal';
  return {
    roles,
    engineOptionsJson: serializeOptions({
      ...engineOptions,
      validation: validationFraction,
      metrics: names.length > 0 ? names : undefined,
    }),
    validationData,
    customLoss: typeof loss === 'function' ? loss : undefined,
    customMetrics: custom,
    init,
    onRound,
    signal,
    stop,
    threads,
  };
}
