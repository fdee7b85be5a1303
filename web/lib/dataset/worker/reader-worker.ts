// The caller's side of a reader worker. It is separate from the engine's worker, so that reading can overlap
// training, and an abort can terminate it at once.

import type { TabboostError } from '../../errors.ts';
import type { Asset } from '../../runtime/host.ts';
import { createLoadError } from '../../runtime/instantiate.ts';
import { WorkerClient } from '../../runtime/worker-client.ts';
import type { TypedTable } from '../../schema/typed-table.ts';
import {
  type ChunkSupplierApi,
  createOutOfMemoryError,
  type ReaderApi,
  type ReadRequest,
} from './protocol.ts';

const IDLE_TIMEOUT_MILLISECONDS = 5000;

function createExitError(cause: unknown): TabboostError {
  return /memory/i.test(String(cause)) ? createOutOfMemoryError() : createLoadError(cause);
}

export class ReaderWorker {
  /** At most one for each script. */
  static readonly #idleWorkers = new Map<Asset, ReaderWorker>();
  readonly #script: Asset;
  readonly #client: WorkerClient<ReaderApi, ChunkSupplierApi>;
  #readChunk?: ChunkSupplierApi['readChunk'];

  /** Returns the idle worker of `script`, or starts one. The caller must call `release` or `close`. */
  static acquire(script: Asset): ReaderWorker {
    const worker = ReaderWorker.#idleWorkers.get(script) ?? new ReaderWorker(script);
    ReaderWorker.#idleWorkers.delete(script);
    worker.#client.markBusy();
    return worker;
  }

  private constructor(script: Asset) {
    this.#script = script;
    this.#client = new WorkerClient<ReaderApi, ChunkSupplierApi>(script, {
      functions: { readChunk: async (fileIndex) => this.#readChunk?.(fileIndex) },
      createExitError,
      onClose: () => {
        this.#readChunk = undefined;
        if (ReaderWorker.#idleWorkers.get(script) === this) ReaderWorker.#idleWorkers.delete(script);
      },
    });
  }

  /** The worker calls `readChunk` for the bytes of each of `request.fileCount` files. */
  async readTable(request: ReadRequest, readChunk?: ChunkSupplierApi['readChunk']): Promise<TypedTable> {
    this.#readChunk = readChunk;
    return (await this.#client.rpc.read(request)).table;
  }

  /** Keeps the worker for the next read, until the idle timeout. */
  release(): void {
    if (this.#client.closeReason) return;
    this.#readChunk = undefined;
    ReaderWorker.#idleWorkers.get(this.#script)?.close();
    ReaderWorker.#idleWorkers.set(this.#script, this);
    this.#client.markIdle(IDLE_TIMEOUT_MILLISECONDS);
  }

  close(): void {
    this.#client.close();
  }
}
