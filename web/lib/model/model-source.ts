import { TabboostError } from '../errors.ts';
import { readPath } from './read-path.web.ts';

/** A model file's bytes or text. In Node, also its path. */
export type ModelSource =
  Uint8Array | ArrayBuffer | Blob | Response | ReadableStream<Uint8Array> | string | URL;

const MAX_FILE_BYTES = 2 ** 30;

async function readBytes(source: ModelSource): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source))
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (typeof source === 'string' && /^\s*[{[]|\n|^$/.test(source)) return new TextEncoder().encode(source);
  if (typeof source === 'string' || source instanceof URL) return readPath(source);
  if (source instanceof ArrayBuffer) return new Uint8Array(source.slice(0));
  if (source instanceof ReadableStream) return readBytes(new Response(source));
  if (typeof source?.arrayBuffer !== 'function') {
    throw new TabboostError(
      'INVALID_MODEL',
      "loadModel takes a model file's bytes or text, a Blob, a Response or a stream.",
    );
  }
  if ('ok' in source && !source.ok) throw new Error(`the response has HTTP status ${source.status}`);
  return new Uint8Array(await source.arrayBuffer());
}

/** Returns the file's bytes, in memory that the caller cannot modify. */
export async function readModelSource(source: ModelSource): Promise<Uint8Array> {
  const bytes = await readBytes(source).catch((cause) => {
    if (cause instanceof TabboostError) throw cause;
    throw new TabboostError('UNREADABLE_FILE', `The model file could not be read: ${cause.message}.`, {
      cause,
    });
  });
  if (bytes.length > MAX_FILE_BYTES)
    throw new TabboostError('LIMIT_EXCEEDED', `The model file has ${bytes.length} bytes; the limit is 1 GB.`);
  return bytes;
}
