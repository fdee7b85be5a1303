import { engineInfo, type RoundEvent, trainAndEvaluate } from 'tabboost';
import { clamp } from '../../ui/utils/clamp.ts';
import type { DataSource } from '../data/source.ts';
import { displayError, type RunInProgress, runAction, session, updateSession } from '../state/session.ts';
import { COMPARED_PRESETS, getPresetTitle } from './presets.ts';
import type { ActiveModel, Run, RunConfig, RunResult, Settings } from './run.ts';
import { storeRun } from './run-actions.ts';
import {
  createRunConfig,
  getEvaluateOptions,
  getMonitoringOptions,
  getTrainOptions,
  isMatchingSource,
  splitDataset,
} from './run-config.ts';

// Rendering competes with training for a core, so the interval grows with the elapsed time.
const RENDER_INTERVAL_MS = { min: 200, max: 1000 };
const SHARED_OPTIONS = ['threads', 'seed'];

function createRunName(settings: Settings, isContinued: boolean): string {
  const runNumber =
    Math.max(0, ...session.runs.map(({ name }) => Number.parseInt(name.slice('Run '.length), 10))) + 1;
  const { preset, effort, ...otherSettings } = settings;
  const fallbackTitle = Object.keys(otherSettings).some((name) => !SHARED_OPTIONS.includes(name))
    ? 'Custom'
    : 'Defaults';
  // The title always says "preset": this engine trains the model, not the library of that name.
  const title = preset === undefined ? fallbackTitle : `${getPresetTitle(String(preset))} preset`;
  return `Run ${runNumber}: ${isContinued ? 'Continued' : effort === 'best' ? 'Best effort' : title}`;
}

/** Appends a continued run to the result of the run that it started from, whose model has `initRounds` rounds. */
function concatenateResults(previous: RunResult, initRounds: number, result: RunResult): RunResult {
  const offsetSeconds = (seconds = 0): number => previous.seconds + seconds;
  const newRounds = result.history.map((scores) => ({ ...scores, seconds: offsetSeconds(scores.seconds) }));
  return {
    ...result,
    seconds: offsetSeconds(result.seconds),
    history: [...previous.history.slice(0, initRounds), ...newRounds],
  };
}

async function trainAndStoreRun(
  source: DataSource,
  { name, config, history, stopController }: RunInProgress,
  initModel?: ActiveModel,
): Promise<void> {
  const { train: trainData, evaluationSet } = await splitDataset(config, source);
  const settings = config.stages[config.stages.length - 1];
  const evaluateOptions = getEvaluateOptions(config.roles, evaluationSet.dataset);
  const { model, evaluation, seconds, stopped } = await trainAndEvaluate(trainData, {
    ...getTrainOptions(config.roles, settings),
    ...getMonitoringOptions(settings, evaluationSet),
    init: initModel?.model,
    stop: stopController.signal,
    onRound: (event: RoundEvent) => {
      history.push(event);
      if (history.length === 1) updateSession({});
    },
    test: evaluationSet.isHeldOut && evaluationSet.dataset,
    evaluateOptions,
    // An incompatible test file must not discard the trained model.
    onEvaluationError: (error) => displayError('The model is trained, but could not be tested', error),
  });
  let result: RunResult = {
    seconds,
    threads: history.at(-1)?.threads ?? engineInfo().threads,
    history: history.map(({ round, seconds, train, validation }) => ({ round, seconds, train, validation })),
    bestRound: model.bestRound,
    stopped,
    trainRows: trainData.rowCount,
  };
  if (evaluation) {
    const { rows, metrics, baseline } = evaluation;
    result.test = { rows, metrics, baseline, weight: evaluateOptions.weight };
  }
  if (initModel?.run) result = concatenateResults(initModel.run.result, initModel.model.rounds, result);

  const created = Date.now();
  const id = `${created}-${Math.random().toString(36).slice(2)}`;
  const run: Run = { id, name, created, model: await model.export('json'), config, result };
  await storeRun(run);
  // A preset comparison does not change the active model.
  if (session.source?.key === source.key && !(session.isComparingPresets && session.activeModel))
    updateSession({ activeModel: { id, name, model, run, evaluationSet } });
}

/** Resolves to true if the run finished without being stopped and without an error. */
async function executeRun(config: RunConfig, source: DataSource, initModel?: ActiveModel): Promise<boolean> {
  const name = createRunName(config.stages[0], initModel !== undefined);
  const runInProgress: RunInProgress = {
    name,
    config,
    history: [],
    startTime: performance.now(),
    stopController: new AbortController(),
  };
  const renderProgress = (): void => {
    updateSession({});
    const elapsedMs = performance.now() - runInProgress.startTime;
    timer = setTimeout(renderProgress, clamp(elapsedMs / 4, RENDER_INTERVAL_MS.min, RENDER_INTERVAL_MS.max));
  };
  let timer = setTimeout(renderProgress, RENDER_INTERVAL_MS.min);
  updateSession({ runInProgress });
  await runAction('Could not train', () => trainAndStoreRun(source, runInProgress, initModel));
  clearTimeout(timer);
  updateSession({ runInProgress: undefined });
  return !runInProgress.stopController.signal.aborted && !session.error;
}

export async function trainModel(): Promise<void> {
  const { source, roles, settings, runInProgress } = session;
  if (!source || runInProgress) return;
  updateSession({ tab: 'Training' });
  await executeRun(createRunConfig(source, roles, settings), source);
}

export async function continueTraining(rounds: number): Promise<void> {
  const { source, activeModel, runInProgress } = session;
  const config = activeModel?.run?.config;
  if (!config || !isMatchingSource(config, source) || runInProgress) return;
  await executeRun(
    { ...config, stages: [...config.stages, { ...config.stages[0], rounds }] },
    source,
    activeModel,
  );
}

/** Trains the defaults and the three library presets sequentially, so that each can use all threads. */
export async function comparePresets(): Promise<void> {
  const { source, roles, settings, runInProgress } = session;
  if (!source || runInProgress) return;
  updateSession({ isComparingPresets: true });
  const sharedSettings = Object.fromEntries(
    Object.entries(settings).filter(([name]) => SHARED_OPTIONS.includes(name)),
  );
  for (const preset of COMPARED_PRESETS) {
    const config = createRunConfig(source, roles, preset ? { ...sharedSettings, preset } : sharedSettings);
    if (!(await executeRun(config, source))) break;
  }
  updateSession({ isComparingPresets: false });
}
