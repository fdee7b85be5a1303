// The worker's side of the engine RPC: it owns the Wasm module, and forwards each call to it.
import createSingleModule from 'glue:engine-single';
import createThreadsModule from 'glue:engine-threads';
import type { ClassHandle, MainModule } from '../bindings/engine.generated.ts';
import { TabboostError } from '../errors.ts';
import type {
  Call,
  CallbackReference,
  CallerApi,
  Handle,
  JobScope,
  Operations,
  WorkerApi,
} from './engine-protocol.ts';
import { host } from './host.web.ts';
import { instantiateModule } from './instantiate.ts';
import { type PThreadRuntime, preloadPthreads, reportPthreadCrashes } from './pthreads.ts';
import { createRpc, markTransferable } from './rpc.ts';

const PAGES_PER_MEGABYTE = 16;

/** Phones cannot reserve the full 4 GB of address space, so the maximum is halved until it succeeds. */
function createMemory(shared: boolean): WebAssembly.Memory {
  for (let megabytes = 4096; megabytes >= 128; megabytes /= 2) {
    try {
      const maximum = megabytes * PAGES_PER_MEGABYTE;
      return new WebAssembly.Memory({ initial: 16 * PAGES_PER_MEGABYTE, maximum, shared });
    } catch {}
  }
  throw new TabboostError('OUT_OF_MEMORY', 'The engine could not reserve 128 MB of Wasm memory.');
}

function isEngineObject(value: unknown): value is ClassHandle {
  return typeof (value as Partial<ClassHandle> | null | undefined)?.isAliasOf === 'function';
}

/** The bindings return copies, so a typed array, or a struct's, can be transferred. A view of shared memory cannot. */
function markArraysTransferable<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  for (const member of ArrayBuffer.isView(value) ? [value] : Object.values(value)) {
    if (ArrayBuffer.isView(member) && member.buffer instanceof ArrayBuffer) markTransferable(member);
  }
  return value;
}

/** The calls and the engine objects of one job. */
class WorkerJob implements JobScope {
  readonly startTime = performance.now();
  isCancelled = false;
  /** By handle id, in order of creation. */
  private readonly objects = new Map<number, ClassHandle>();

  constructor(
    readonly wasm: MainModule,
    private readonly operations: Operations,
    private readonly caller: CallerApi,
  ) {}

  async yieldToEventLoop(): Promise<void> {
    await host.yieldToEventLoop();
    if (this.isCancelled) throw new TabboostError('ABORTED', 'The job was aborted.');
  }

  runCall([resultId, name, ...encodedArgs]: Call): unknown {
    const args = encodedArgs.map((arg) => this.decodeArgument(arg)) as never[];
    const result = Object.hasOwn(this.operations, name)
      ? this.operations[name](this, ...args)
      : (this.wasm[name as keyof MainModule] as (...values: never[]) => unknown)(...args);
    return result instanceof Promise
      ? result.then((value) => this.encodeResult(resultId, value))
      : this.encodeResult(resultId, result);
  }

  /** In reverse order, because an object may refer to an earlier one. */
  deleteObjects(): void {
    for (const object of [...this.objects.values()].reverse()) object.delete();
    this.objects.clear();
  }

  private decodeArgument(arg: unknown): unknown {
    const { handleId, callbackId } = (arg ?? {}) as Partial<Handle & CallbackReference>;
    if (handleId !== undefined) return this.objects.get(handleId);
    if (callbackId === undefined) return arg;
    return (...args: unknown[]) => this.caller.invokeCallback(callbackId, args.map(markArraysTransferable));
  }

  private encodeResult(handleId: number, result: unknown): unknown {
    if (!isEngineObject(result)) return markArraysTransferable(result);
    this.objects.set(handleId, result);
    return { handleId } satisfies Handle;
  }
}

export function serveEngine(operations: Operations): void {
  if (host.isPthread()) {
    reportPthreadCrashes();
    return;
  }
  let memory: WebAssembly.Memory;
  let wasm: MainModule & { PThread: PThreadRuntime };
  let crashChannelName: string;
  let job: WorkerJob;
  /** Settles when the thread pool is ready and the job's deferred calls so far have run. */
  let ready: Promise<void>;

  const caller = createRpc<CallerApi, WorkerApi>(host.getParentChannel(), {
    async start(module, threaded, channelName) {
      crashChannelName = channelName;
      memory = createMemory(threaded);
      wasm = await instantiateModule(threaded ? createThreadsModule : createSingleModule, module, {
        wasmMemory: memory,
      });
      return host.acquireLivenessLock(crashChannelName);
    },

    beginJob(threadCount) {
      job = new WorkerJob(wasm, operations, caller);
      const preloaded =
        threadCount > 1
          ? preloadPthreads(wasm.PThread, threadCount - 1, crashChannelName)
          : Promise.resolve();
      ready = preloaded.then(() => wasm.setThreadCount(threadCount));
      ready.catch(() => {});
    },

    async runCalls(...calls) {
      const lastCall = calls.pop() as Call;
      // A rejection stays in `ready`, so that no later call uses the handle of a failed deferred call.
      ready = ready.then(() => {
        for (const call of calls) job.runCall(call);
      });
      await ready;
      return [await job.runCall(lastCall), memory.buffer.byteLength];
    },

    cancelJob() {
      job.isCancelled = true;
    },

    endJob() {
      job.deleteObjects();
      return memory.buffer.byteLength;
    },
  });
}
