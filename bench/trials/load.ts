import type { StoredRows } from '../data/store.ts';
import { readBytes } from '../harness/measure.ts';

const readBuffer = async (path: string): Promise<ArrayBuffer> => (await readBytes(path)).buffer;

export async function loadTargets(rows: StoredRows): Promise<Float64Array> {
  return new Float64Array(await readBuffer(rows.y));
}

/** The first `count` rows, or all, as the matrix that the package takes. */
export async function loadMatrix(rows: Exclude<StoredRows, { form: 'csv' }>, count?: number) {
  const y = (await loadTargets(rows)).subarray(0, count);
  const { columns } = rows;
  if (rows.form !== 'sparse') {
    const Cells = rows.form === 'uint8' ? Uint8Array : Float32Array;
    return { x: new Cells(await readBuffer(rows.x), 0, y.length * columns), columns, y };
  }
  const rowStarts = new Uint32Array(await readBuffer(rows.rowStarts), 0, y.length + 1);
  const indices = new Uint32Array(await readBuffer(rows.indices), 0, rowStarts[y.length]);
  return {
    x: { rowStarts, indices, values: new Float32Array(await readBuffer(rows.values), 0, indices.length) },
    columns,
    y,
  };
}
