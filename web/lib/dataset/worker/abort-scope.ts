import { createAbortError } from '../../errors.ts';

/**
 * Runs `work` until it settles, `signal` aborts or it calls `fail`. `finishedSignal` aborts in each of these
 * cases, so `work` can release its resources in a listener.
 */
export async function runInAbortScope<Result>(
  signal: AbortSignal | undefined,
  work: (finishedSignal: AbortSignal, fail: (error: unknown) => void) => Promise<Result>,
): Promise<Result> {
  if (signal?.aborted) throw createAbortError(signal);
  const controller = new AbortController();
  const forwardAbort = (): void => controller.abort(createAbortError(signal));
  signal?.addEventListener('abort', forwardAbort);
  try {
    return await new Promise((resolve, reject) => {
      controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
      work(controller.signal, (error) => controller.abort(error)).then(resolve, reject);
    });
  } finally {
    signal?.removeEventListener('abort', forwardAbort);
    controller.abort();
  }
}
