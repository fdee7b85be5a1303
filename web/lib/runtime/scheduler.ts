// Decides when a long job starts, and on which worker. Jobs run one at a time, in order. The exception prevents
// deadlock: a job that is blocked in a user callback may be awaiting another job, which then gets its own worker.
import { TabboostError } from '../errors.ts';
import { host } from './host.web.ts';

const MAX_RUNNING_JOBS = 8;
// A callback can also await a job that was queued before it began. Only a timeout can detect that.
const STALL_TIMEOUT_MS = 1000;
const DEADLOCK_TIMEOUT_MS = 5000;

/** Runs a user callback, and counts the job as blocked until the callback settles. */
export type CallbackRunner = (callback: () => unknown) => Promise<unknown>;

type JobAction<Result> = (workerIndex: number, runCallback: CallbackRunner) => Promise<Result>;

interface WaitingJob {
  /** The callbacks that were pending when it was queued. Browsers cannot tell whether one of them is its caller. */
  possibleCallers: symbol[];
  start(): void;
  reject(error: unknown): void;
}

export class JobScheduler {
  private readonly waiting = new Set<WaitingJob>();
  /** The pending callbacks of each running job, by worker index. */
  private readonly running = new Map<number, Set<symbol>>();
  private cancelDispatch?: () => void;

  isRunning(workerIndex: number): boolean {
    return this.running.has(workerIndex);
  }

  /** `signal` removes the job from the queue if it has not started. */
  schedule<Result>(action: JobAction<Result>, signal?: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const job: WaitingJob = {
        possibleCallers: this.getPendingCallbacks(),
        start: () => {
          this.waiting.delete(job);
          this.runJob(action, signal).then(resolve, reject);
        },
        reject: (error) => {
          if (!this.waiting.delete(job)) return;
          reject(error);
          this.dispatch();
        },
      };
      signal?.addEventListener('abort', () => job.reject(signal.reason));
      this.waiting.add(job);
      this.dispatch();
    });
  }

  private getPendingCallbacks(): symbol[] {
    return [...this.running.values()].flatMap((callbacks) => [...callbacks]);
  }

  private async runJob<Result>(action: JobAction<Result>, signal?: AbortSignal): Promise<Result> {
    let workerIndex = 0;
    while (this.running.has(workerIndex)) workerIndex++;
    const callbacks = new Set<symbol>();
    this.running.set(workerIndex, callbacks);
    // An aborted job ends without waiting for its callbacks.
    signal?.addEventListener('abort', () => {
      callbacks.clear();
      this.dispatch();
    });
    const runCallback: CallbackRunner = async (callback) => {
      const id = Symbol();
      callbacks.add(id);
      this.dispatch();
      try {
        return await callback();
      } finally {
        callbacks.delete(id);
        this.dispatch();
      }
    };
    try {
      return await action(workerIndex, runCallback);
    } finally {
      this.running.delete(workerIndex);
      this.dispatch();
    }
  }

  /** Called after every change of state, which cancels the previous decision. */
  private dispatch(): void {
    this.cancelDispatch?.();
    const isComputing = [...this.running.values()].some((callbacks) => callbacks.size === 0);
    if (this.waiting.size === 0 || isComputing) return;
    const waiting = [...this.waiting];
    const pending = this.getPendingCallbacks();
    const nested = waiting.find(({ possibleCallers }) => possibleCallers.some((id) => pending.includes(id)));
    const next = nested ?? waiting[0];
    if (this.running.size === 0) next.start();
    else if (this.running.size >= MAX_RUNNING_JOBS) {
      this.cancelDispatch = host.scheduleTimeout(DEADLOCK_TIMEOUT_MS, () =>
        next.reject(createNestingError()),
      );
    } else {
      // A synchronous callback returns before either delay ends, and so costs no worker.
      this.cancelDispatch = nested
        ? runInNextTask(next.start)
        : host.scheduleTimeout(STALL_TIMEOUT_MS, next.start);
    }
  }
}

/** Unlike a timer, it is not throttled in a hidden tab. Returns a function that cancels it. */
function runInNextTask(action: () => void): () => void {
  let isCancelled = false;
  void host.yieldToEventLoop().then(() => isCancelled || action());
  return () => {
    isCancelled = true;
  };
}

function createNestingError(): TabboostError {
  return new TabboostError(
    'LIMIT_EXCEEDED',
    `The call cannot start: ${MAX_RUNNING_JOBS} calls, the limit, are each blocked in a custom loss or metric. ` +
      'Check for a loss or metric that calls train recursively.',
  );
}
