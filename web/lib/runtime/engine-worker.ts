import workerScript from 'asset:engine.worker';
import singleWasm from 'asset:engine-single.wasm';
import threadsWasm from 'asset:engine-threads.wasm';
import { TabboostError } from '../errors.ts';
import type { CallerApi, WorkerApi } from './engine-protocol.ts';
import { host } from './host.web.ts';
import { compileModule, createLoadError } from './instantiate.ts';
import { CRASHED } from './rpc.ts';
import { WorkerClient } from './worker-client.ts';

export function hasSharedMemory(): boolean {
  return typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
}

/** A worker that runs the engine's Wasm module. */
export class EngineWorker {
  readonly threaded = hasSharedMemory();
  readonly client: WorkerClient<WorkerApi, CallerApi>;
  /** Resolves when the module is instantiated. */
  readonly ready: Promise<void>;
  /** The size of its Wasm memory after the latest call. */
  heapBytes = 0;
  /** The current job's callbacks, by callback id. */
  callbacks: ((...args: unknown[]) => unknown)[] = [];
  #isStarted = false;

  constructor() {
    const crashChannelName = `tabboost-${Math.random()}`;
    const unsubscribe = this.threaded
      ? host.subscribe(crashChannelName, (cause) => this.client.handleWorkerExit(cause))
      : undefined;
    this.client = new WorkerClient<WorkerApi, CallerApi>(workerScript, {
      functions: { invokeCallback: (callbackId, args) => this.callbacks[callbackId](...args) },
      createExitError: (cause) => (this.#isStarted ? createCrashError(cause) : createLoadError(cause)),
      onClose: () => {
        this.heapBytes = 0;
        unsubscribe?.();
      },
    });
    this.ready = this.#start(crashChannelName).catch((cause) => {
      this.client.close(cause instanceof TabboostError ? cause : createLoadError(cause));
      throw this.client.closeReason;
    });
  }

  async #start(crashChannelName: string): Promise<void> {
    const module = await compileModule(this.threaded ? threadsWasm : singleWasm);
    const holdsLivenessLock = await this.client.rpc.start(module, this.threaded, crashChannelName);
    this.#isStarted = true;
    if (holdsLivenessLock)
      host.onLivenessLockReleased(crashChannelName, () => this.client.handleWorkerExit('it was closed'));
  }
}

function createCrashError(cause: unknown): TabboostError {
  return new TabboostError(CRASHED, `The engine's worker stopped unexpectedly (${cause}). Try again.`, {
    cause,
  });
}
