// Decides between classification and regression for an integer target whose values fit both.

import { sampleRows } from '../base/sampling.ts';
import { selectRows } from '../dataset/select-rows.ts';
import { findActiveRows } from '../encoding/meta-info.ts';
import { encodeTrainingSet, type PreparedData } from '../encoding/training-set.ts';
import type { ColumnRoles } from '../roles/column-roles.ts';
import { type ResolvedRoles, resolveRoles } from '../roles/resolve-roles.ts';
import type { InferredTask, TargetScale } from '../roles/task-inference.ts';
import { withEngine } from '../runtime/engine.ts';
import { runTimeSliced } from '../runtime/time-slicing.ts';
import { uploadTrainingData } from '../runtime/upload.ts';
import { decodeColumn } from '../schema/typed-column.ts';
import type { TypedTable } from '../schema/typed-table.ts';

const MIN_PROBE_ROWS = 50;
const MAX_PROBE_ROWS = 2000;
const MAX_PROBE_CELLS = 400_000;

/**
 * A sample may have one class, or no category that is frequent enough. An invalid cell is reported when the
 * whole table is encoded, with its true row number.
 */
const INCONCLUSIVE_ERROR_CODES = ['INVALID_TARGET', 'NO_FEATURES', 'INVALID_DATA'];

function* encodeSample(
  table: TypedTable,
  rows: Uint32Array,
  roles: ColumnRoles,
): Generator<void, PreparedData> {
  const sample = yield* selectRows(table, rows);
  const resolved = yield* resolveRoles(sample, { ...roles, task: 'multiclass' });
  return yield* encodeTrainingSet(resolved, roles.minCategoryRows);
}

/** The validation probe: the engine tests on a sample whether the order of the target's values is informative. */
async function probeTargetScale(
  { resolver: { table }, targets, weights, featureIndices }: ResolvedRoles,
  roles: ColumnRoles,
): Promise<TargetScale> {
  const isActive = findActiveRows(table.rowCount, decodeColumn(targets[0].column), weights);
  const activeRows = Uint32Array.from(isActive.keys()).filter((row) => isActive[row]);
  if (activeRows.length < MIN_PROBE_ROWS) return 'unknown';
  const sampleSize = Math.min(
    MAX_PROBE_ROWS,
    Math.max(MAX_PROBE_ROWS / 4, MAX_PROBE_CELLS / featureIndices.length),
  );
  const rows = Uint32Array.from(
    sampleRows(activeRows.length, Math.floor(sampleSize)),
    (index) => activeRows[index],
  );
  try {
    const sample = await runTimeSliced(encodeSample(table, rows, roles), roles.signal);
    const job = { description: 'Inferring the task', threads: 1, signal: roles.signal, isShort: true };
    return await withEngine(job, async (engine) =>
      engine.getRemote().inferTargetScale(await uploadTrainingData(engine, sample)),
    );
  } catch (error) {
    if (INCONCLUSIVE_ERROR_CODES.includes((error as { code: string }).code)) return 'unknown';
    throw error;
  }
}

/** Returns `resolved.inferredTask`, or its `alternative` if the validation probe favors that. */
export async function selectTask(resolved: ResolvedRoles, roles: ColumnRoles): Promise<InferredTask> {
  const { inferredTask } = resolved;
  if (!inferredTask.alternative) return inferredTask;
  const targetScale = await probeTargetScale(resolved, roles);
  const isConfirmed = (targetScale === 'ordinal') === (inferredTask.task === 'regression');
  return targetScale === 'unknown' || isConfirmed ? inferredTask : inferredTask.alternative;
}
