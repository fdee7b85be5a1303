import { markTransferable } from '../../runtime/rpc.ts';
import type { RawColumn } from '../../table/raw-column.ts';
import { packStrings } from '../../table/string-array.ts';

/** Below these sizes, a structured clone is faster than a transfer. */
const MIN_TRANSFER_BYTES = 16_384;
const MIN_PACKED_STRINGS = 100;

/**
 * Packs the columns' dictionaries in place, and marks their arrays and `otherArrays` as transferable, so that
 * postMessage does not copy them.
 */
export function* prepareForTransfer(
  columns: RawColumn[],
  otherArrays: ArrayBufferView[] = [],
): Generator<void, ArrayBufferView[]> {
  const views = [...otherArrays];
  for (const raw of columns) {
    if (!('ends' in raw.dictionary) && raw.dictionary.length >= MIN_PACKED_STRINGS)
      raw.dictionary = yield* packStrings(raw.dictionary);
    views.push(raw.values);
    if (raw.typeTags) views.push(raw.typeTags);
    if ('ends' in raw.dictionary) views.push(raw.dictionary.bytes, raw.dictionary.ends);
  }
  const largeViews = views.filter((view) => view.buffer.byteLength >= MIN_TRANSFER_BYTES);
  return [...new Map(largeViews.map((view) => [view.buffer, view])).values()].map(markTransferable);
}
