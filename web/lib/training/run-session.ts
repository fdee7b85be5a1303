// What train, tune and crossValidate share: they prepare and upload the data, and run a training session.
import type { DataProvenance, SessionOptions, TrainingSession } from '../bindings/engine.generated.ts';
import type { Data } from '../dataset/read-data.ts';
import type { PreparedData } from '../encoding/training-set.ts';
import { serializeForEngine } from '../model/model-file.ts';
import type { LeaderboardEntry } from '../model/types.ts';
import { isInMemoryData } from '../readers/in-memory.ts';
import { engineInfo, withEngine } from '../runtime/engine.ts';
import type { Handle, RemoteFunctions } from '../runtime/engine-protocol.ts';
import type { Engine } from '../runtime/engine-session.ts';
import { uploadLabeledDataset, uploadTrainingData } from '../runtime/upload.ts';
import type { DataSpec } from '../table/encoded-data.ts';
import { computeCustomGradients, computeCustomMetrics } from './custom-objective.ts';
import type { ProgressReport, TrainingCallbacks, trainingOperations } from './operations.ts';
import type { ParsedTrainOptions } from './options.ts';
import { prepareTrainingData } from './prepare-data.ts';

/** Empty for plain training. */
export type SessionMode = Pick<SessionOptions, 'foldCount' | 'tuning'>;

/** Calls the worker operation that runs the session. */
type SessionRunner<Result> = (
  remote: RemoteFunctions<typeof trainingOperations>,
  session: Handle<TrainingSession>,
  callbacks: TrainingCallbacks,
) => Promise<Result>;

type PreparedTrainingData = Awaited<ReturnType<typeof prepareTrainingData>>;

/** Prepares the data while the engine starts. An invalid option is reported before any data error that it causes. */
async function prepareAndValidate(
  data: Data,
  options: ParsedTrainOptions,
): Promise<{ prepared: PreparedTrainingData; preparedTime: number }> {
  const { threads, signal } = options;
  const validateOptions = (): Promise<void> =>
    withEngine({ description: 'Starting', threads, signal }, (engine) =>
      engine.getRemote().validateOptions(options.engineOptionsJson),
    );
  // With a running engine and no file to read, the session's own validation is just as early.
  const validated = engineInfo().heapBytes > 0 && isInMemoryData(data) ? undefined : validateOptions();
  const preparation = prepareTrainingData(data, options).then((prepared) => ({
    prepared,
    preparedTime: performance.now(),
  }));
  preparation.catch(() => {});
  await validated;
  return preparation.catch(async (error) => {
    await (validated ?? validateOptions());
    throw error;
  });
}

function createProvenance(
  { dataSpec, trainingSet, notes, sourceRows }: PreparedData,
  { roles }: ParsedTrainOptions,
): DataProvenance {
  const { signal, loss, time, targetScale, ...columnOptions } = roles;
  return {
    paramsJson: serializeForEngine({ ...columnOptions, task: dataSpec.task, time }),
    notes,
    offsetColumn: trainingSet.metaInfo.offsets ? (roles.offset ?? 'offset') : '',
    sourceRows,
  };
}

/** `secondsBeforeJob` is the time from the start of the user's call to the start of the job. */
function createCallbacks(
  engine: Engine,
  { onRound, stop, signal, customLoss, customMetrics, threads: requestedThreads }: ParsedTrainOptions,
  secondsBeforeJob: number,
  onAsyncError: (error: unknown) => void,
): TrainingCallbacks {
  const threads = engine.threaded ? (requestedThreads ?? engineInfo().threads) : 1;
  let leaderboard: LeaderboardEntry[] | undefined;
  const reportProgress = async ({ events, maxRound, leaderboardJson }: ProgressReport): Promise<boolean> => {
    if (leaderboardJson) leaderboard = JSON.parse(leaderboardJson);
    for (const event of events) {
      if (signal?.aborted) break;
      const seconds = secondsBeforeJob + event.seconds;
      const result = onRound?.({
        ...event,
        seconds,
        rounds: maxRound,
        threads,
        ...(leaderboard && { leaderboard }),
      });
      if (result instanceof Promise) result.catch(onAsyncError);
    }
    return stop?.aborted ?? false;
  };
  return [
    Boolean(stop && onRound),
    onRound && reportProgress,
    customLoss && ((rows) => computeCustomGradients(customLoss, rows)),
    customMetrics.length > 0 ? (...rows) => computeCustomMetrics(customMetrics, ...rows) : undefined,
  ];
}

/** Runs the session until it ends, `options.stop` is aborted, or an asynchronous `onRound` rejects. */
async function superviseSession<Result>(
  engine: Engine,
  session: Handle<TrainingSession>,
  options: ParsedTrainOptions,
  secondsBeforeJob: number,
  runner: SessionRunner<Result>,
): Promise<Result> {
  const remote = engine.getRemote<typeof trainingOperations>();
  // If the job has failed, `runner` reports that.
  const requestStop = (): void => void remote.requestStop(session).catch(() => {});
  if (options.stop?.aborted) requestStop();
  options.stop?.addEventListener('abort', requestStop);
  try {
    return await new Promise((resolve, reject) => {
      runner(remote, session, createCallbacks(engine, options, secondsBeforeJob, reject)).then(
        resolve,
        reject,
      );
    });
  } finally {
    options.stop?.removeEventListener('abort', requestStop);
  }
}

export async function runTrainingSession<Result>(
  data: Data,
  options: ParsedTrainOptions,
  mode: SessionMode,
  runner: SessionRunner<Result>,
): Promise<{ result: Result; dataSpec: DataSpec }> {
  const callStartTime = performance.now();
  const { threads, signal, init } = options;
  const { prepared, preparedTime } = await prepareAndValidate(data, options);
  const { dataSpec, trainingSet, validationSet } = prepared;
  const description = `Training on ${trainingSet.table.rowCount} rows and ${dataSpec.schema.length} columns`;
  const result = await withEngine({ description, threads, signal }, async (engine) => {
    const jobStartTime = performance.now();
    const deferred = engine.getDeferred();
    const [trainingData, validationHandles] = await Promise.all([
      uploadTrainingData(engine, prepared),
      validationSet && uploadLabeledDataset(engine, validationSet),
    ]);
    if (validationHandles) deferred.setValidationData(trainingData, ...validationHandles);
    if (init) {
      const { params, score, leaderboard, history } = init.details;
      const details = serializeForEngine({ params, score, leaderboard, history });
      deferred.setInitModel(trainingData, await init.getHandle(engine), details);
    }
    const session = deferred.createTrainingSession(trainingData, {
      ...mode,
      optionsJson: options.engineOptionsJson,
      // The time spent queued behind other jobs does not count against `timeLimit`.
      elapsedSeconds: (preparedTime - callStartTime + performance.now() - jobStartTime) / 1000,
      provenance: createProvenance(prepared, options),
    });
    return superviseSession(engine, session, options, (jobStartTime - callStartTime) / 1000, runner);
  });
  return { result, dataSpec };
}
