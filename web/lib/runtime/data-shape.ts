import type { DataShape } from '../bindings/engine.generated.ts';
import type { DataSpec } from '../table/encoded-data.ts';

/** Returns the part of a `DataSpec` that the engine needs for prediction: kinds and counts, without names. */
export function getDataShape({ task, classes, schema }: DataSpec): DataShape {
  const kinds = [...new Set(schema.map(({ kind }) => kind))];
  return {
    task,
    classCount: classes.length,
    kinds,
    kindIndices: new Uint32Array(schema.map(({ kind }) => kinds.indexOf(kind))),
    categoryCounts: new Uint32Array(schema.map(({ categories }) => categories.length)),
  };
}
