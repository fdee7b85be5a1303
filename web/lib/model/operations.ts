// The worker operations on the model cache. A job gets a clone of a cached model's handle, which is a second
// reference to the same model, so eviction cannot free a model that is in use.
import type { DataShape, LoadedModel } from '../bindings/engine.generated.ts';
import type { JobScope } from '../runtime/engine-protocol.ts';
import { modelCache } from './model-cache.ts';

export const modelOperations = {
  getCachedModel: (_: JobScope, id: number): LoadedModel | undefined => modelCache.get(id)?.clone(),

  /** Returns false if the file does not have the layout that the engine saves. */
  cacheModel({ wasm }: JobScope, id: number, shape: DataShape, file: Uint8Array): boolean {
    if (!modelCache.get(id)) modelCache.set(id, file.length, () => wasm.loadUnnamedModel(shape, file));
    return modelCache.get(id) !== undefined;
  },

  /** For a file that the engine has saved or validated. */
  getOrLoadModel(scope: JobScope, id: number, shape: DataShape, file: Uint8Array): LoadedModel {
    modelOperations.cacheModel(scope, id, shape, file);
    return modelOperations.getCachedModel(scope, id) as LoadedModel;
  },

  evictModel: (_: JobScope, id: number): void => modelCache.delete(id),
};
