import {
  type Dataset,
  type EvaluateOptions,
  type SplitOptions,
  type TrainOptions,
  trainTestSplit,
} from 'tabboost';
import type { ColumnRoles, DataSource, HoldOut } from '../data/source.ts';
import type { EvaluationSet, RunConfig, Settings } from './run.ts';

export const TEST_FRACTION = 0.2;
const NON_BOOSTING_PRESETS = ['tree', 'forest'];

export function createRunConfig(source: DataSource, roles: ColumnRoles, settings: Settings): RunConfig {
  const test = roles.holdOut.by === 'file' ? source.test : undefined;
  return {
    dataName: source.name,
    dataKey: source.key,
    testName: test?.name,
    testKey: test?.key,
    digits: source.digits,
    readSettings: source.readSettings,
    roles,
    stages: [settings],
  };
}

/** Whether `source` is the training file of `config`, read with the same settings. */
export function isMatchingSource(config: RunConfig, source: DataSource | undefined): source is DataSource {
  return (
    source?.key === config.dataKey &&
    JSON.stringify(source.readSettings) === JSON.stringify(config.readSettings)
  );
}

/** Only a single boosted model can be warm-started: not a forest, a bag or a tuned ensemble. */
export function canContinue({ stages: [{ preset, effort, bags }] }: RunConfig): boolean {
  return !NON_BOOSTING_PRESETS.includes(String(preset)) && effort !== 'best' && !bags;
}

function getHoldOutColumn(holdOut: HoldOut): { time: string } | { group: string } | undefined {
  if (holdOut.by === 'time') return { time: holdOut.column };
  return holdOut.by === 'group' ? { group: holdOut.column } : undefined;
}

export function getSplitOptions({
  target,
  task,
  weight,
  group,
  categorical,
  autoGroup,
  holdOut,
}: ColumnRoles): SplitOptions | undefined {
  if (holdOut.by === 'file' || holdOut.by === 'none') return undefined;
  return {
    target,
    task,
    weight,
    group,
    categorical,
    autoGroup,
    share: TEST_FRACTION,
    ...getHoldOutColumn(holdOut),
  };
}

/** A preset has no validation set unless one of these options requires it. */
function isPresetWithoutValidation(settings: Settings): boolean {
  return (
    'preset' in settings &&
    !['validation', 'earlyStopping', 'effort', 'folds', 'bags'].some((name) => name in settings)
  );
}

export function getTrainOptions(
  { ignore, holdOut, ...columns }: ColumnRoles,
  settings: Settings,
): TrainOptions {
  // Test groups never occur in training, so the group id as a feature could only overfit.
  const ignoredColumns = holdOut.by === 'group' ? [...new Set([...ignore, holdOut.column])] : ignore;
  const options: TrainOptions = {
    ...columns,
    ignore: ignoredColumns.length > 0 ? ignoredColumns : undefined,
    ...settings,
  };
  // Split the validation set like the test set, or early stopping would use an optimistically biased score.
  const column = getHoldOutColumn(holdOut);
  const { validation: fraction } = settings;
  if (
    column &&
    !isPresetWithoutValidation(settings) &&
    (fraction === undefined || typeof fraction === 'number')
  ) {
    options.validation = { ...column, share: fraction };
  }
  return options;
}

/**
 * Reports the test loss per round for a preset without a validation set. Early stopping is off, so the test
 * set does not affect the model.
 */
export function getMonitoringOptions(settings: Settings, evaluationSet: EvaluationSet): TrainOptions {
  const shouldMonitor =
    evaluationSet.isHeldOut &&
    isPresetWithoutValidation(settings) &&
    !NON_BOOSTING_PRESETS.includes(String(settings.preset));
  return shouldMonitor ? { validation: evaluationSet.dataset, earlyStopping: false } : {};
}

export function getEvaluateOptions({ weight, group }: ColumnRoles, { columns }: Dataset): EvaluateOptions {
  // A separate test file may have no weights.
  return { weight: columns.find(({ name }) => name === weight)?.name, group };
}

export function describeHoldOut(holdOut: HoldOut): string {
  const percentage = `${TEST_FRACTION * 100}%`;
  if (holdOut.by === 'time') return `the latest ${percentage} by ${holdOut.column}`;
  return holdOut.by === 'group'
    ? `${percentage} in whole groups of ${holdOut.column}`
    : `a random ${percentage}`;
}

/** Returns the training set, and the set used for evaluation and explanation. */
export async function splitDataset(
  config: RunConfig,
  source: DataSource,
): Promise<{ train: Dataset; evaluationSet: EvaluationSet }> {
  const { dataset, test } = source;
  const options = getSplitOptions(config.roles);
  if (options) {
    const split = await trainTestSplit(dataset, options);
    const description = `${describeHoldOut(config.roles.holdOut)}, kept out of training`;
    const evaluationSet = {
      description,
      dataset: split.test,
      sourceRowIndices: split.testIndices,
      isHeldOut: true,
    };
    return { train: split.train, evaluationSet };
  }
  if (test && test.key === config.testKey) {
    return {
      train: dataset,
      evaluationSet: { description: test.name, dataset: test.dataset, isHeldOut: true },
    };
  }
  return { train: dataset, evaluationSet: { description: source.name, dataset, isHeldOut: false } };
}
