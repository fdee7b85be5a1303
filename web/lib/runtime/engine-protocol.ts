// The messages between the caller's thread and the engine's worker. A call names either a function that
// engine/wasm binds or an operation, which is a function written in TypeScript that runs in the worker.
import type { ClassHandle, MainModule } from '../bindings/engine.generated.ts';

/** The caller's reference to an object in the engine. It is valid until its job ends. */
export interface Handle<Target = ClassHandle> {
  readonly handleId: number;
  /** Never set: it only carries the type. */
  readonly target?: Target;
}

/** Replaces a function among a call's arguments. */
export interface CallbackReference {
  readonly callbackId: number;
}

/** If the result is an engine object, `resultId` becomes its `handleId`. So the caller need not wait for it. */
export type Call = [resultId: number, name: string, ...args: unknown[]];

/** The first argument of every operation. */
export interface JobScope {
  readonly wasm: MainModule;
  /** `performance.now()` when the job began on this worker. */
  readonly startTime: number;
  /** Lets the job's other calls run, and throws if the job was aborted. A long loop awaits it regularly. */
  yieldToEventLoop(): Promise<void>;
}

export type Operations = Record<string, (scope: JobScope, ...args: never[]) => unknown>;

export interface WorkerApi {
  /**
   * `crashChannelName` names the BroadcastChannel and the Web Lock that report a worker crash. Resolves to
   * whether the worker holds that lock.
   */
  start(module: WebAssembly.Module, threaded: boolean, crashChannelName: string): Promise<boolean>;
  beginJob(threadCount: number): void;
  /** Runs the calls in order, and returns the result of the last. The others must be synchronous. */
  runCalls(...calls: Call[]): Promise<[result: unknown, heapBytes: number]>;
  cancelJob(): void;
  /** Frees the job's objects, and returns the heap size in bytes. */
  endJob(): number;
}

export interface CallerApi {
  invokeCallback(callbackId: number, args: unknown[]): unknown;
}

/** Every function that a call can name, without the scope parameter of the operations. */
type Callable<Extra extends Operations> = MainModule & {
  [Name in keyof Extra]: Extra[Name] extends (scope: JobScope, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** A value as the caller has it. A callback is asynchronous in the worker, but need not be for the caller. */
type CallerValue<Value> = Value extends ClassHandle
  ? Handle<Value>
  : Value extends (...args: infer Args) => Promise<infer Result>
    ? (...args: Args) => Result | Promise<Result>
    : Value;

type CallerArgs<Args extends unknown[]> = { [Index in keyof Args]: CallerValue<Args[Index]> };

export type RemoteFunctions<Extra extends Operations> = {
  [Name in keyof Callable<Extra>]: Callable<Extra>[Name] extends (...args: infer Args) => infer Result
    ? (...args: CallerArgs<Args>) => Promise<CallerValue<Awaited<Result>>>
    : never;
};

export type DeferredFunctions<Extra extends Operations> = {
  [Name in keyof Callable<Extra>]: Callable<Extra>[Name] extends (...args: infer Args) => infer Result
    ? (...args: CallerArgs<Args>) => Result extends ClassHandle ? Handle<Result> : undefined
    : never;
};
