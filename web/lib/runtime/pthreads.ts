// Starts the workers of the engine's thread pool, and reports their crashes.
import { host } from './host.web.ts';

/** The part of Emscripten's runtime that cmake/expose-runtime.js exposes. */
export interface PThreadRuntime {
  unusedWorkers: Worker[];
  runningWorkers: Worker[];
  allocateUnusedWorker(): void;
  loadWasmModuleToWorker(worker: Worker): Promise<unknown>;
}

/** In a browser, a worker cannot start while its parent is blocked. So these are loaded before the pool needs them. */
export async function preloadPthreads(
  runtime: PThreadRuntime,
  workerCount: number,
  crashChannelName: string,
): Promise<void> {
  while (runtime.runningWorkers.length + runtime.unusedWorkers.length < workerCount)
    runtime.allocateUnusedWorker();
  const loaded = Promise.all(
    runtime.unusedWorkers.map((worker) => {
      worker.postMessage({ crashChannelName });
      return runtime.loadWasmModuleToWorker(worker);
    }),
  );
  if (!host.startsWorkersWhileBlocked) await loaded;
}

/** Runs in a pthread. Its parent would wait forever if it crashed, so it notifies the caller's thread directly. */
export function reportPthreadCrashes(): void {
  host.getParentChannel().listen((message) => {
    const { crashChannelName } = message as { crashChannelName?: string };
    if (crashChannelName)
      host.onUncaughtError((reason) => new BroadcastChannel(crashChannelName).postMessage(reason));
  });
}
