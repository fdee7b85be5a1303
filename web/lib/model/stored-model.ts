import type { DataShape, LoadedModel } from '../bindings/engine.generated.ts';
import { getDataShape } from '../runtime/data-shape.ts';
import { type EngineJob, engineInfo, withEngine } from '../runtime/engine.ts';
import type { Handle } from '../runtime/engine-protocol.ts';
import type { Engine } from '../runtime/engine-session.ts';
import type { DataSpec } from '../table/encoded-data.ts';
import { requireInteger } from '../validate-options.ts';
import { createDataSpec, parseTrustedHeader, type SavedModelHeader } from './model-file.ts';
import type { modelOperations } from './operations.ts';
import type { CallOptions } from './types.ts';

type ModelOperations = typeof modelOperations;

/** Sending a file of this size is faster than a round trip to ask whether the worker has cached it. */
const SMALL_FILE_BYTES = 2 ** 17;

let nextModelId = 0;

export const createModelId = (): number => nextModelId++;

/** A model's file, which the caller's thread owns. Workers only cache it, so a worker crash loses no model. */
export class StoredModel {
  readonly dataSpec: DataSpec;
  readonly #shape: DataShape;

  /** `id` is the key in the workers' caches. Files that differ only in their details may share one. */
  constructor(
    readonly file: Uint8Array,
    readonly id = createModelId(),
    readonly header: SavedModelHeader = parseTrustedHeader(file),
  ) {
    this.dataSpec = createDataSpec(header);
    this.#shape = getDataShape(this.dataSpec);
  }

  /** Validates an untrusted file. Rejects if its trees are corrupt; resolves to false if only its layout differs. */
  hasCanonicalLayout(): Promise<boolean> {
    const job = { description: `Loading a model of ${this.file.length} bytes`, threads: 1, isShort: true };
    return withEngine(job, (engine) =>
      engine.getRemote<ModelOperations>().cacheModel(this.id, this.#shape, this.file),
    );
  }

  async getHandle(engine: Engine): Promise<Handle<LoadedModel>> {
    const cached =
      this.file.length > SMALL_FILE_BYTES
        ? await engine.getRemote<ModelOperations>().getCachedModel(this.id)
        : undefined;
    return cached ?? engine.getDeferred<ModelOperations>().getOrLoadModel(this.id, this.#shape, this.file);
  }

  runJob<Result>(
    job: Omit<EngineJob, keyof CallOptions>,
    { threads, signal }: CallOptions,
    body: (engine: Engine, model: Handle<LoadedModel>) => Promise<Result>,
  ): Promise<Result> {
    if (threads !== undefined) requireInteger('threads', threads, 1, 256);
    return withEngine({ ...job, threads, signal }, async (engine) =>
      body(engine, await this.getHandle(engine)),
    );
  }

  /** Errors are ignored: a worker that fails has freed its copy too. */
  evictFromEngine(): void {
    if (engineInfo().heapBytes === 0) return;
    withEngine({ description: 'Freeing a model', threads: 1 }, (engine) =>
      engine.getRemote<ModelOperations>().evictModel(this.id),
    ).catch(() => {});
  }
}
