import { clear, createStore, del, set, values } from 'idb-keyval';
import type { Task } from 'tabboost';
import type { Run, RunConfig, RunResult } from './run.ts';

// Increment this, and convert older records in `fromRecord`, whenever a persisted type changes shape.
const FORMAT_VERSION = 2;
const store = createStore('tabboost', 'runs');

/** The IndexedDB record. Its field names are part of the storage format, and so are those of its nested types. */
interface RunRecord {
  formatVersion: number;
  run: {
    id: string;
    name: string;
    created: number;
    model: Uint8Array;
    recipe: RunConfig;
    outcome: RunResult;
  };
}

/**
 * The test set is not stored but recomputed, so the split must use the rules of version 1: no grouping of duplicates
 * and identifiers, and the task that version 1 inferred for an integer target.
 */
function migrateVersion1Config(config: RunConfig, model: Uint8Array): RunConfig {
  const { task } = JSON.parse(new TextDecoder().decode(model)) as { task: Task };
  return { ...config, roles: { ...config.roles, task, autoGroup: false } };
}

function fromRecord({ formatVersion, run: { recipe: config, outcome: result, ...fields } }: RunRecord): Run {
  return {
    ...fields,
    config: formatVersion === 1 ? migrateVersion1Config(config, fields.model) : config,
    result,
  };
}

function toRecord({ config, result, ...fields }: Run): RunRecord {
  return { formatVersion: FORMAT_VERSION, run: { ...fields, recipe: config, outcome: result } };
}

/** Returns the saved runs, oldest first. Records with a newer format version are skipped, not deleted. */
export async function loadSavedRuns(): Promise<Run[]> {
  const records = await values<RunRecord>(store);
  return records
    .filter((record) => record.formatVersion <= FORMAT_VERSION)
    .map(fromRecord)
    .sort((a, b) => a.created - b.created);
}

export function saveRun(run: Run): Promise<void> {
  return set(run.id, toRecord(run), store);
}

export function deleteSavedRun(id: string): Promise<void> {
  return del(id, store);
}

export function deleteSavedRuns(): Promise<void> {
  return clear(store);
}
