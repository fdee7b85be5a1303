// Opens any `FileContent` as a stream of decompressed chunks, and detects binary formats by their magic
// bytes. Runs on the caller's thread.

import { checkLimit } from '../../base/limits.ts';
import { formatValue } from '../../base/messages.ts';
import { TabboostError } from '../../errors.ts';
import { host } from '../../runtime/host.web.ts';
import { isIdx } from '../idx.ts';
import type { FileContent, FileFormat, ReadProgress } from '../options.ts';
import { type ChunkStream, peekBytes } from './chunks.ts';
import { type OpenedContent, openPath } from './path.web.ts';

const CHUNK_BYTES = 1 << 20;
/** A browser decompresses each input slice synchronously, and the ratio can reach 1000. */
const GZIP_INPUT_BYTES = 1 << 15;
/** Node copies a whole Blob when it is streamed, which would delay an abort. */
const BLOB_SLICE_BYTES = 1 << 23;
const SIGNATURES: [string, FileFormat][] = [
  ['PK\x03\x04', 'xlsx'],
  ['PAR1\x15', 'parquet'],
];
const UNSUPPORTED_SIGNATURES: [string, string][] = [
  ['\xd0\xcf\x11\xe0', 'an old .xls workbook, or one with a password. Save it as .xlsx or CSV'],
  [
    'ARROW1\0',
    'an Arrow or Feather file. Pass the table that apache-arrow reads from it, or save it as Parquet',
  ],
  ['%PDF-', 'a PDF. Export the table as CSV or .xlsx'],
  ['\x28\xb5\x2f\xfd', 'compressed with Zstandard. Decompress it, or use gzip'],
  ['\xfd7zXZ', 'compressed with xz. Decompress it, or use gzip'],
  ['BZh91AY', 'compressed with bzip2. Decompress it, or use gzip'],
];

/** Safari's ReadableStream is not async-iterable. */
async function* iterateStream(
  stream: ReadableStream<Uint8Array>,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  const cancel = (): Promise<void> => reader.cancel().catch(() => {});
  signal.addEventListener('abort', cancel);
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) yield part.value;
  } finally {
    signal.removeEventListener('abort', cancel);
    void cancel();
  }
}

async function* iterateBlob(blob: Blob, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  if (!(blob.size > BLOB_SLICE_BYTES)) return yield* iterateStream(blob.stream(), signal);
  for (let offset = 0; offset < blob.size; offset += BLOB_SLICE_BYTES)
    yield* iterateStream(blob.slice(offset, offset + BLOB_SLICE_BYTES).stream(), signal);
}

async function openContent(content: FileContent, signal: AbortSignal): Promise<OpenedContent> {
  if (typeof content === 'string' || content instanceof URL) return openPath(content);
  if (ArrayBuffer.isView(content)) {
    return {
      parts: [new Uint8Array(content.buffer, content.byteOffset, content.byteLength)],
      totalBytes: content.byteLength,
    };
  }
  const value: unknown = content;
  const hasMember = (key: PropertyKey): boolean =>
    typeof value === 'object' && value !== null && key in value;
  if (hasMember('byteLength')) return openContent(new Uint8Array(value as ArrayBuffer), signal);
  if (hasMember('stream'))
    return { parts: iterateBlob(value as Blob, signal), totalBytes: (value as Blob).size };
  if (hasMember('getReader')) return { parts: iterateStream(value as ReadableStream, signal) };
  if (hasMember(Symbol.asyncIterator)) return { parts: value as AsyncIterable<Uint8Array> };
  if (!hasMember('bodyUsed')) {
    throw new TabboostError(
      'INVALID_DATA',
      `The data must be a file's content, row objects, a matrix { x, columns }, an Arrow table or a Dataset, not ${formatValue(value)}.`,
    );
  }
  const { ok, status, url, body, headers } = value as Response;
  if (!ok)
    throw new TabboostError(
      'UNREADABLE_FILE',
      `The request for ${url || 'the data'} failed with status ${status}.`,
    );
  // With a Content-Encoding, Content-Length is the compressed size.
  const length = headers.has('Content-Encoding') ? 0 : Number(headers.get('Content-Length'));
  return { parts: body ? iterateStream(body, signal) : [], totalBytes: length || undefined };
}

/** Copies parts of any size into new buffers of CHUNK_BYTES, which can be transferred to a worker. */
async function* rechunkParts(
  parts: OpenedContent['parts'],
  reportProgress: (bytes: number) => number | undefined,
): ChunkStream {
  let chunk = new Uint8Array(CHUNK_BYTES);
  let chunkLength = 0;
  let total = 0;
  for await (const item of parts) {
    const part: Uint8Array = typeof item === 'string' ? new TextEncoder().encode(item) : item;
    if (!ArrayBuffer.isView(part))
      throw new TabboostError('INVALID_DATA', 'A stream must yield Uint8Array or string chunks.');
    for (let offset = 0; offset < part.length; ) {
      const slice = part.subarray(offset, offset + CHUNK_BYTES - chunkLength);
      chunk.set(slice, chunkLength);
      offset += slice.length;
      chunkLength += slice.length;
      total += slice.length;
      const progress = reportProgress(total);
      if (chunkLength < CHUNK_BYTES) continue;
      checkLimit('decompressedBytes', total);
      yield { bytes: chunk, progress };
      [chunk, chunkLength] = [new Uint8Array(CHUNK_BYTES), 0];
      await host.yieldToEventLoop();
    }
  }
  if (chunkLength) yield { bytes: chunk.slice(0, chunkLength), progress: 1 };
}

function decompressGzip(compressed: ChunkStream, signal: AbortSignal): ChunkStream {
  let progress: number | undefined;
  async function* sliceInput(): AsyncGenerator<BufferSource> {
    let startProgress = 0;
    for await (const { bytes, progress: endProgress } of compressed) {
      for (let offset = 0; offset < bytes.length; offset += GZIP_INPUT_BYTES) {
        progress =
          endProgress &&
          startProgress +
            ((endProgress - startProgress) * Math.min(bytes.length, offset + GZIP_INPUT_BYTES)) /
              bytes.length;
        yield bytes.slice(offset, offset + GZIP_INPUT_BYTES);
      }
      startProgress = endProgress ?? 0;
    }
  }
  const source = sliceInput();
  const stream = new ReadableStream<BufferSource>({
    async pull(controller) {
      const next = await source.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: () => void source.return(undefined).catch(() => {}),
  });
  return rechunkParts(
    iterateStream(stream.pipeThrough(new DecompressionStream('gzip')), signal),
    () => progress,
  );
}

export interface FileSource {
  chunks: ChunkStream;
  /** Absent for text formats. */
  format?: FileFormat;
}

/** Aborting `signal` ends the read and releases `content`. */
export async function openFileSource(
  content: FileContent,
  signal: AbortSignal,
  onProgress?: (progress: ReadProgress) => void,
): Promise<FileSource> {
  const { parts, totalBytes } = await openContent(content, signal);
  checkLimit('decompressedBytes', totalBytes ?? 0);
  const rawChunks = rechunkParts(parts, (bytes) => {
    signal.throwIfAborted();
    onProgress?.({ bytes, totalBytes });
    return totalBytes && Math.min(1, bytes / totalBytes);
  });
  signal.addEventListener('abort', () => rawChunks.return().catch(() => {}));
  let { head, chunks } = await peekBytes(rawChunks, 8);
  if (head[0] === 0x1f && head[1] === 0x8b)
    ({ head, chunks } = await peekBytes(decompressGzip(chunks, signal), 8));

  const start = String.fromCharCode(...head.subarray(0, 8));
  const unsupported = UNSUPPORTED_SIGNATURES.find(([signature]) => start.startsWith(signature));
  if (unsupported) throw new TabboostError('UNSUPPORTED', `The file is ${unsupported[1]}.`);
  return {
    chunks,
    format: isIdx(head) ? 'idx' : SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1],
  };
}
