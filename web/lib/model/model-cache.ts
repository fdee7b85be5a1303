import type { LoadedModel } from '../bindings/engine.generated.ts';

const MAX_MODEL_COUNT = 8;
const MAX_TOTAL_FILE_BYTES = 64 * 2 ** 20;

/** An LRU cache of engine models, by the id of their StoredModel. It owns them. */
class ModelCache {
  /** From the least recently used to the most. */
  private readonly entries = new Map<number, { model: LoadedModel; fileBytes: number }>();

  get(id: number): LoadedModel | undefined {
    const entry = this.entries.get(id);
    if (!entry) return undefined;
    this.entries.delete(id);
    this.entries.set(id, entry);
    return entry.model;
  }

  /** Evicts entries before it calls `load`, so that the new model can reuse their memory. */
  set(id: number, fileBytes: number, load: () => LoadedModel | null): void {
    let totalBytes = [...this.entries.values()].reduce((sum, entry) => sum + entry.fileBytes, fileBytes);
    for (const [oldestId, entry] of this.entries) {
      if (this.entries.size < MAX_MODEL_COUNT && totalBytes <= MAX_TOTAL_FILE_BYTES) break;
      totalBytes -= entry.fileBytes;
      this.delete(oldestId);
    }
    const model = load();
    if (model) this.entries.set(id, { model, fileBytes });
  }

  delete(id: number): void {
    this.entries.get(id)?.model.delete();
    this.entries.delete(id);
  }
}

/** The models that this worker keeps between jobs. */
export const modelCache = new ModelCache();
