// A file as an asynchronous stream of byte chunks.

import { checkLimit } from '../../base/limits.ts';
import { TabboostError } from '../../errors.ts';

export interface Chunk {
  bytes: Uint8Array;
  /** The fraction of the file read up to the end of this chunk, if the file size is known. */
  progress?: number;
}

export type ChunkStream = AsyncGenerator<Chunk, void>;

function concatenateBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let end = 0;
  for (const part of parts) {
    joined.set(part, end);
    end += part.length;
  }
  return joined;
}

/**
 * Returns at least the first `minBytes` bytes as `head`, or all of a shorter file. `chunks` replays the
 * stream from its start.
 */
export async function peekBytes(
  source: ChunkStream,
  minBytes: number,
): Promise<{ head: Uint8Array; isComplete: boolean; chunks: ChunkStream }> {
  const buffered: Chunk[] = [];
  let isComplete = false;
  for (let total = 0; total < minBytes && !isComplete; ) {
    const next = await source.next();
    if (next.done) isComplete = true;
    else total += buffered[buffered.push(next.value) - 1].bytes.length;
  }
  async function* replayChunks(): ChunkStream {
    try {
      while (buffered.length) yield buffered.shift() as Chunk;
      yield* source;
    } finally {
      await source.return();
    }
  }
  return {
    head: buffered.length === 1 ? buffered[0].bytes : concatenateBytes(buffered.map(({ bytes }) => bytes)),
    isComplete,
    chunks: replayChunks(),
  };
}

export async function readAllBytes(chunks: ChunkStream): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  let total = 0;
  for await (const { bytes } of chunks) {
    total += bytes.length;
    checkLimit('bufferedBytes', total);
    parts.push(bytes);
  }
  return concatenateBytes(parts);
}

export function decodeText(decoder: TextDecoder, bytes: Uint8Array, stream = false): string {
  try {
    return decoder.decode(bytes, { stream });
  } catch (cause) {
    const message = `The file is not valid ${decoder.encoding} text. Set the option encoding.`;
    throw new TabboostError('UNREADABLE_FILE', message, { cause });
  }
}

/** Yields strings that end on character boundaries. */
export async function* decodeUtf8Stream(chunks: ChunkStream): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const { bytes } of chunks) yield decodeText(decoder, bytes, true);
}
