/**
 * Concatenated UTF-8 strings, which can be transferred between threads. `ends[i]` is the end offset of string
 * i in `bytes`.
 */
export interface PackedStrings {
  bytes: Uint8Array;
  ends: Uint32Array;
}

export type StringArray = readonly string[] | PackedStrings;

const BATCH_SIZE = 4096;
const decoder = /* @__PURE__ */ new TextDecoder('utf-8', { ignoreBOM: true });

export function getStringCount(strings: StringArray): number {
  return 'ends' in strings ? strings.ends.length : strings.length;
}

export function getString(strings: StringArray, index: number): string {
  if (!('ends' in strings)) return strings[index];
  return decoder.decode(strings.bytes.subarray(index ? strings.ends[index - 1] : 0, strings.ends[index]));
}

export function forEachString(strings: StringArray, visit: (text: string, index: number) => void): void {
  if (!('ends' in strings)) {
    strings.forEach(visit);
    return;
  }
  const { bytes, ends } = strings;
  for (let first = 0; first < ends.length; first += BATCH_SIZE) {
    const last = Math.min(first + BATCH_SIZE, ends.length);
    const batchOffset = first ? ends[first - 1] : 0;
    const joined = decoder.decode(bytes.subarray(batchOffset, ends[last - 1]));
    // Slicing is much cheaper than decoding, and is valid if each byte is one character.
    const isAscii = joined.length === ends[last - 1] - batchOffset;
    for (let index = first, start = 0; index < last; start = ends[index++] - batchOffset) {
      visit(isAscii ? joined.slice(start, ends[index] - batchOffset) : getString(strings, index), index);
    }
  }
}

/** Yields after each batch, for time slicing. */
export function* packStrings(strings: readonly string[]): Generator<void, PackedStrings> {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(3 * strings.reduce((sum, text) => sum + text.length, 0));
  const ends = new Uint32Array(strings.length);
  let end = 0;
  const encode = (text: string): number => encoder.encodeInto(text, bytes.subarray(end)).written;
  for (let first = 0; first < strings.length; first += BATCH_SIZE) {
    const batch = strings.slice(first, first + BATCH_SIZE);
    const joined = batch.join('');
    const isAscii = encode(joined) === joined.length;
    for (let index = 0; index < batch.length; index++) {
      end += isAscii ? batch[index].length : encode(batch[index]);
      ends[first + index] = end;
    }
    yield;
  }
  return { bytes: bytes.slice(0, end), ends };
}
