// The caller's side of the engine RPC, for the duration of one job.
import type {
  Call,
  CallbackReference,
  DeferredFunctions,
  Handle,
  Operations,
  RemoteFunctions,
} from './engine-protocol.ts';
import type { EngineWorker } from './engine-worker.ts';
import { host } from './host.web.ts';
import type { coreOperations } from './operations.ts';
import type { CallbackRunner } from './scheduler.ts';

type CoreOperations = typeof coreOperations;

/**
 * A job's access to the engine. The type parameter `Extra` adds a set of operations that engine.worker.ts
 * serves.
 */
export interface Engine {
  readonly threaded: boolean;
  /** The engine's functions, as asynchronous calls. An argument may be a handle or a callback. */
  getRemote<Extra extends Operations = CoreOperations>(): RemoteFunctions<Extra>;
  /**
   * The same functions without a round trip. A deferred call returns its handle at once. It is sent with the
   * next remote call, which rejects if it fails.
   */
  getDeferred<Extra extends Operations = CoreOperations>(): DeferredFunctions<Extra>;
  /** Lets this thread's other tasks run, and throws if the job has ended. */
  yieldToEventLoop(): Promise<void>;
}

/** If an aborted job does not yield within this time, its worker is terminated instead of reused. */
const CANCEL_TIMEOUT_MS = 150;

function createFunctionProxy<Functions>(invoke: (name: string, args: unknown[]) => unknown): Functions {
  const get = (_: object, name: string) => {
    return (...args: unknown[]) => invoke(name, args);
  };
  return new Proxy({}, { get }) as Functions;
}

export class EngineSession implements Engine {
  readonly threaded: boolean;
  private readonly pendingResponses = new Set<Promise<unknown>>();
  private readonly deferredCalls: Call[] = [];
  private nextResultId = 0;

  /** `jobController` is aborted with the error that the job must fail with. */
  constructor(
    private readonly worker: EngineWorker,
    private readonly jobController: AbortController,
    private readonly runCallback: CallbackRunner,
  ) {
    this.threaded = worker.threaded;
  }

  getRemote<Extra extends Operations>(): RemoteFunctions<Extra> {
    return createFunctionProxy(async (name, args) => {
      const call = this.encodeCall(name, args);
      const [result, heapBytes] = await this.sendRequest(() =>
        this.worker.client.rpc.runCalls(...this.deferredCalls.splice(0), call),
      );
      this.worker.heapBytes = heapBytes;
      return result;
    });
  }

  getDeferred<Extra extends Operations>(): DeferredFunctions<Extra> {
    return createFunctionProxy((name, args): Handle => {
      const call = this.encodeCall(name, args);
      this.deferredCalls.push(call);
      return { handleId: call[0] };
    });
  }

  async yieldToEventLoop(): Promise<void> {
    await host.yieldToEventLoop();
    this.jobController.signal.throwIfAborted();
  }

  async beginJob(threadCount: number): Promise<void> {
    await this.worker.ready;
    await this.sendRequest(() => this.worker.client.rpc.beginJob.asEvent(this.threaded ? threadCount : 1));
    this.jobController.signal.throwIfAborted();
  }

  /** Cancels any pending calls, and frees the job's objects. */
  async endJob(succeeded: boolean): Promise<void> {
    const { worker, pendingResponses } = this;
    const { rpc } = worker.client;
    worker.callbacks = [];
    if (succeeded && pendingResponses.size === 0) return rpc.endJob.asEvent();
    if (pendingResponses.size > 0) {
      const timer = setTimeout(() => worker.client.close(), CANCEL_TIMEOUT_MS);
      await Promise.allSettled([rpc.cancelJob(), ...pendingResponses]);
      clearTimeout(timer);
    }
    worker.heapBytes = await rpc.endJob();
  }

  private async sendRequest<Result>(send: () => Promise<Result>): Promise<Result> {
    this.jobController.signal.throwIfAborted();
    const response = send();
    this.pendingResponses.add(response);
    return response.finally(() => this.pendingResponses.delete(response));
  }

  private encodeCall(name: string, args: unknown[]): Call {
    const encodedArgs = args.map((arg) =>
      typeof arg === 'function' ? this.registerCallback(arg as never) : arg,
    );
    return [this.nextResultId++, name, ...encodedArgs];
  }

  /** A callback's exception would lose its identity on a round trip through the worker, so it aborts the job here. */
  private registerCallback(callback: (...args: unknown[]) => unknown): CallbackReference {
    const invokeOrAbort = async (...args: unknown[]): Promise<unknown> => {
      try {
        this.jobController.signal.throwIfAborted();
        return await this.runCallback(() => callback(...args));
      } catch (error) {
        this.jobController.abort(error);
        throw error;
      }
    };
    return { callbackId: this.worker.callbacks.push(invokeOrAbort) - 1 };
  }
}
