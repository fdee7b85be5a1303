import { createAbortError } from '../errors.ts';
import { host } from './host.web.ts';

const TIME_SLICE_MS = 20;

/** Runs a generator's steps on this thread, and yields to the event loop between time slices, so that a page can render or the caller can abort. */
export async function runTimeSliced<Result>(
  steps: Generator<void, Result>,
  signal?: AbortSignal,
): Promise<Result> {
  let deadline = performance.now() + TIME_SLICE_MS;
  for (;;) {
    if (signal?.aborted) throw createAbortError(signal);
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < deadline) continue;
    await host.yieldToEventLoop();
    deadline = performance.now() + TIME_SLICE_MS;
  }
}
