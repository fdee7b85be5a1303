// The worker operations that step a training session in time slices, and call back to the caller's thread.
import type {
  CrossValidationResult,
  CrossValidationScorer,
  CustomMetricValue,
  RoundReport,
  ScoredRows,
  TrainingSession,
} from '../bindings/engine.generated.ts';
import { modelCache } from '../model/model-cache.ts';
import type { JobScope } from '../runtime/engine-protocol.ts';
import { TIME_SLICE_MS } from '../runtime/operations.ts';

export interface ProgressReport {
  /** `seconds` is since the job began on the worker. */
  events: (RoundReport & { progress: number; seconds: number })[];
  maxRound?: number;
  /** Sent only when it has changed. */
  leaderboardJson?: string;
}

type GradientCallback = (rows: ScoredRows) => Promise<[gradients: Float32Array, hessians: Float32Array]>;
type MetricCallback = (train?: ScoredRows, validation?: ScoredRows) => Promise<CustomMetricValue[]>;

/**
 * `reportProgress` resolves to whether to stop. Training does not wait for that, unless `callbackMayStop`: then
 * it waits whenever the round count has grown by an eighth, so that fast rounds cannot overshoot a stop by more.
 */
export type TrainingCallbacks = [
  callbackMayStop: boolean,
  reportProgress?: (report: ProgressReport) => Promise<boolean>,
  computeGradients?: GradientCallback,
  computeMetrics?: MetricCallback,
];

/** One step with a custom loss or metrics. Resolves to whether there are more steps. */
async function stepWithCustomObjective(
  { wasm }: JobScope,
  session: TrainingSession,
  computeGradients?: GradientCallback,
  computeMetrics?: MetricCallback,
): Promise<boolean> {
  const lossRows = computeGradients && wasm.getCustomLossRows(session);
  if (lossRows) wasm.setCustomGradients(session, ...(await computeGradients(lossRows)));
  const previousRoundCount = wasm.getRoundCount(session);
  const hasMoreSteps = wasm.step(session);
  if (computeMetrics && wasm.getRoundCount(session) > previousRoundCount) {
    const validationRows = wasm.getCustomMetricRows(session, true);
    for (const metric of await computeMetrics(wasm.getCustomMetricRows(session, false), validationRows))
      wasm.recordCustomMetric(session, metric);
  }
  return hasMoreSteps;
}

async function runSession(
  scope: JobScope,
  session: TrainingSession,
  ...[callbackMayStop, reportProgress, computeGradients, computeMetrics]: TrainingCallbacks
): Promise<void> {
  const { wasm } = scope;
  let reportedRoundCount = 0;
  let reportedTrialCount = 0;
  let shouldStop = Promise.resolve(false);
  for (let hasMoreSteps = true; hasMoreSteps; ) {
    const events: ProgressReport['events'] = [];
    const maxEventCount = callbackMayStop ? reportedRoundCount / 8 + 1 : Infinity;
    const deadline = performance.now() + TIME_SLICE_MS;
    while (hasMoreSteps && events.length < maxEventCount && performance.now() < deadline) {
      hasMoreSteps =
        computeGradients || computeMetrics
          ? await stepWithCustomObjective(scope, session, computeGradients, computeMetrics)
          : wasm.step(session);
      if (!reportProgress) continue;
      const progress = hasMoreSteps ? wasm.getProgress(session) : 1;
      const seconds = (performance.now() - scope.startTime) / 1000;
      for (const round of wasm.getRounds(session, reportedRoundCount + events.length))
        events.push({ ...round, progress, seconds });
    }
    if (reportProgress && events.length > 0) {
      const trialCount = wasm.getTrialCount(session);
      const leaderboardJson = trialCount > reportedTrialCount ? wasm.getLeaderboardJson(session) : undefined;
      reportedRoundCount += events.length;
      reportedTrialCount = trialCount;
      // If the callback throws, the caller's thread aborts the job.
      shouldStop = reportProgress({ events, maxRound: wasm.getMaxRound(session), leaderboardJson }).catch(
        () => true,
      );
      if (events.length >= maxEventCount && (await shouldStop)) break;
    }
    if (hasMoreSteps) await scope.yieldToEventLoop();
  }
  await shouldStop;
}

async function recordFoldMetrics(
  { wasm }: JobScope,
  scorer: CrossValidationScorer,
  computeMetrics: MetricCallback,
): Promise<void> {
  // An undefined index selects the pooled rows of all folds.
  for (const foldIndex of [...Array(wasm.getFoldCount(scorer)).keys(), undefined]) {
    for (const { name, validation } of await computeMetrics(
      undefined,
      wasm.getHeldOutRows(scorer, foldIndex),
    ))
      wasm.recordFoldMetric(scorer, name, validation ?? Number.NaN, foldIndex);
  }
}

export const trainingOperations = {
  /** Returns the model file. With a `cacheId`, the model stays in the cache, because a prediction usually follows. */
  async train(
    scope: JobScope,
    session: TrainingSession,
    cacheId: number | undefined,
    ...callbacks: TrainingCallbacks
  ): Promise<Uint8Array> {
    await runSession(scope, session, ...callbacks);
    const model = scope.wasm.finishTraining(session);
    try {
      const file = scope.wasm.saveModel(model);
      if (cacheId !== undefined) modelCache.set(cacheId, file.length, () => model.clone());
      return file;
    } finally {
      model.delete();
    }
  },

  /** Resolves to undefined if the session was stopped before it completed a fold. */
  async crossValidate(
    scope: JobScope,
    session: TrainingSession,
    ...callbacks: TrainingCallbacks
  ): Promise<CrossValidationResult | undefined> {
    await runSession(scope, session, ...callbacks);
    const scorer: CrossValidationScorer | null = scope.wasm.finishCrossValidation(session);
    if (!scorer) return undefined;
    try {
      const [, , , computeMetrics] = callbacks;
      if (computeMetrics) await recordFoldMetrics(scope, scorer, computeMetrics);
      return scope.wasm.computeCrossValidationResult(scorer);
    } finally {
      scorer.delete();
    }
  },
};
