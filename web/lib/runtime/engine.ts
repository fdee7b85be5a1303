// Runs jobs on the engine's workers, which are started on demand.
import { createAbortError, TabboostError } from '../errors.ts';
import { type Engine, EngineSession } from './engine-session.ts';
import { EngineWorker, hasSharedMemory } from './engine-worker.ts';
import { host } from './host.web.ts';
import { CRASHED } from './rpc.ts';
import { type CallbackRunner, JobScheduler } from './scheduler.ts';

export interface EngineJob {
  /** The subject of an out-of-memory message, such as "Training on 900 rows and 12 columns". */
  description: string;
  /** By default, the number of cores. The unthreaded build ignores it. */
  threads?: number;
  signal?: AbortSignal;
  /**
   * A short job, such as a prediction, does not wait for a long one: it runs on a second worker. It must not
   * await a user callback.
   */
  isShort?: boolean;
}

/** Wasm memory never shrinks, so an idle worker with a larger heap is terminated to release it. */
export const LARGE_HEAP_BYTES = 128 * 2 ** 20;
/** Long enough to change an option and train again, without the page faults of new memory. */
const IDLE_TIMEOUT_MS = 60_000;

function getDefaultThreadCount(): number {
  return hasSharedMemory() ? host.getCoreCount() : 1;
}

function createOutOfMemoryError(job: EngineJob, heapBytes: number, cause: TabboostError): TabboostError {
  const heapMegabytes = Math.round(heapBytes / 2 ** 20);
  return new TabboostError(
    cause.code,
    `${job.description} needed more memory than the engine could allocate (it had ${heapMegabytes} MB, and can address 4,096 MB). ` +
      `${cause.message} Use fewer rows or columns, or lower maxBins, maxLeaves or rounds.`,
  );
}

function rejectOnAbort(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason));
  });
}

/** A FIFO queue of jobs with its own worker. */
class WorkerQueue {
  private worker?: EngineWorker;
  private tail: Promise<unknown> = Promise.resolve();

  get heapBytes(): number {
    return this.worker?.heapBytes ?? 0;
  }

  enqueue<Result>(action: () => Promise<Result> | Result): Promise<Result> {
    const result = this.tail.then(action);
    this.tail = result.catch(() => {});
    return result;
  }

  closeWorker(): void {
    this.worker?.client.close();
  }

  async runJob<Result>(
    job: EngineJob,
    body: (engine: Engine) => Promise<Result>,
    jobController: AbortController,
    runCallback: CallbackRunner = async (callback) => callback(),
  ): Promise<Result> {
    jobController.signal.throwIfAborted();
    if (!this.worker || this.worker.client.closeReason) this.worker = new EngineWorker();
    const { worker } = this;
    const { client } = worker;
    client.markBusy();
    const session = new EngineSession(worker, jobController, runCallback);
    const [outcome] = await Promise.allSettled([
      session
        .beginJob(job.threads ?? getDefaultThreadCount())
        .then(() => Promise.race([body(session), rejectOnAbort(jobController.signal)])),
    ]);
    const error = outcome.status === 'rejected' ? outcome.reason : undefined;
    if (error?.code === CRASHED) client.close();
    await session.endJob(outcome.status === 'fulfilled').catch(() => client.close());

    const { heapBytes } = worker;
    client.markIdle(this !== mainQueue || heapBytes > LARGE_HEAP_BYTES ? IDLE_TIMEOUT_MS : undefined);
    if (error?.code === 'OUT_OF_MEMORY') {
      client.close();
      throw createOutOfMemoryError(job, heapBytes, error);
    }
    if (outcome.status === 'rejected') throw error;
    return outcome.value;
  }
}

const mainQueue = /* @__PURE__ */ new WorkerQueue();
/** Runs short jobs while a long job is queued or running. */
const shortJobQueue = /* @__PURE__ */ new WorkerQueue();
/** By the scheduler's worker index. All but the first run jobs that a callback may be awaiting. */
const longJobQueues = [mainQueue];
const scheduler = /* @__PURE__ */ new JobScheduler();
let longJobCount = 0;

function enqueueJob<Result>(
  job: EngineJob,
  body: (engine: Engine) => Promise<Result>,
  jobController: AbortController,
): Promise<Result> {
  const runOnQueue = (queue: WorkerQueue, runCallback?: CallbackRunner): Promise<Result> =>
    queue.enqueue(() => queue.runJob(job, body, jobController, runCallback));
  if (job.isShort) return runOnQueue(longJobCount > 0 ? shortJobQueue : mainQueue);
  return scheduler.schedule((workerIndex, runCallback) => {
    longJobQueues[workerIndex] ??= new WorkerQueue();
    return runOnQueue(longJobQueues[workerIndex], runCallback);
  }, jobController.signal);
}

/** @internal Runs `body` with exclusive use of a worker. An abort rejects at once, even while the job is queued. */
export async function withEngine<Result>(
  job: EngineJob,
  body: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const jobController = new AbortController();
  const abortJob = (): void => jobController.abort(createAbortError(job.signal));
  if (job.signal?.aborted) abortJob();
  job.signal?.addEventListener('abort', abortJob);
  const longJobIncrement = job.isShort ? 0 : 1;
  longJobCount += longJobIncrement;
  try {
    return await Promise.race([enqueueJob(job, body, jobController), rejectOnAbort(jobController.signal)]);
  } finally {
    longJobCount -= longJobIncrement;
    job.signal?.removeEventListener('abort', abortJob);
    jobController.abort();
  }
}

export interface EngineInfo {
  /** Whether the multithreaded build is used. In a browser it requires cross-origin isolation. */
  threaded: boolean;
  /** The default of the option `threads`. */
  threads: number;
  /** The size of the engine's Wasm memory after the latest call; 0 when it is not running. */
  heapBytes: number;
}

/** Describes the engine, without loading it. */
export function engineInfo(): EngineInfo {
  return {
    threaded: hasSharedMemory(),
    threads: getDefaultThreadCount(),
    heapBytes: [shortJobQueue, ...longJobQueues].reduce((sum, queue) => sum + queue.heapBytes, 0),
  };
}

/** Terminates the engine's workers and frees their memory, after earlier calls finish. A later call restarts it. */
export async function releaseEngine(): Promise<void> {
  const enqueueClose = (queue: WorkerQueue): Promise<void> => queue.enqueue(() => queue.closeWorker());
  await scheduler.schedule((ownIndex) => {
    // Any other running job is blocked in a callback that may be awaiting this call, so its worker is not awaited.
    const closed = longJobQueues
      .map(enqueueClose)
      .filter((_, workerIndex) => workerIndex === ownIndex || !scheduler.isRunning(workerIndex));
    return Promise.all([enqueueClose(shortJobQueue), ...closed]);
  });
}
