import { analyse } from 'chardet';
import { quoteText } from '../../base/messages.ts';
import { TabboostError } from '../../errors.ts';
import { type ChunkStream, decodeText } from './chunks.ts';

const SAMPLE_BYTES = 4096;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
/** chardet's other results are too often wrong on tables, which have few words. */
const DETECTABLE_ENCODINGS = ['UTF-8', 'UTF-16LE', 'UTF-16BE'];

/** Returns the offset of the first NUL or non-ASCII byte, or -1. */
function findFirstNonAscii(bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  // A NUL byte indicates UTF-16.
  const end = bytes.subarray(0, SAMPLE_BYTES).includes(0) ? 0 : words.length - 4;
  let wordIndex = 0;
  while (
    wordIndex < end &&
    !((words[wordIndex] | words[wordIndex + 1] | words[wordIndex + 2] | words[wordIndex + 3]) & 0x80808080)
  )
    wordIndex += 4;
  const byteOffset = bytes.subarray(4 * wordIndex).findIndex((byte) => byte === 0 || byte > 127);
  return byteOffset < 0 ? -1 : 4 * wordIndex + byteOffset;
}

function detectEncoding(sample: Uint8Array): string {
  const matches = analyse(sample).filter(
    ({ name, confidence }) => DETECTABLE_ENCODINGS.includes(name) && confidence >= 80,
  );
  return matches[0]?.name ?? 'windows-1252';
}

function createDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    throw new TabboostError(
      'INVALID_OPTION',
      `The encoding ${quoteText(encoding)} is not supported by TextDecoder.`,
      { cause },
    );
  }
}

/** Fixed-width exports pad text with NUL bytes. The control codes 1 to 8 indicate binary data. */
function removeNulBytes(bytes: Uint8Array): Uint8Array {
  if (!bytes.subarray(0, SAMPLE_BYTES).includes(0)) return bytes;
  if (!bytes.some((byte) => byte > 0 && byte < 9)) return bytes.filter(Boolean);
  throw new TabboostError('UNREADABLE_FILE', 'The file holds binary data in an unsupported format.');
}

/**
 * ASCII chunks pass through, and the encoding is detected at the first other byte. UTF-8 is validated only
 * where it is decoded to strings, since most cells are numbers or duplicates.
 */
export async function* transcodeToUtf8(
  chunks: ChunkStream,
  encoding: string | undefined,
  notes: string[],
): ChunkStream {
  let decoder = encoding ? createDecoder(encoding) : undefined;
  let isFirstChunk = true;
  for await (let { bytes, progress } of chunks) {
    const first = decoder ? -1 : findFirstNonAscii(bytes);
    if (first >= 0) {
      const start = first & ~1;
      decoder = createDecoder(detectEncoding(bytes.subarray(start, start + SAMPLE_BYTES)));
      if (decoder.encoding !== 'utf-8') notes.push(`The text is read as ${decoder.encoding}.`);
    }
    if (decoder && decoder.encoding !== 'utf-8')
      bytes = new TextEncoder().encode(decodeText(decoder, bytes, true));
    if (isFirstChunk && BYTE_ORDER_MARK.every((byte, wordIndex) => bytes[wordIndex] === byte))
      bytes = bytes.subarray(3);
    isFirstChunk = false;
    yield { bytes: decoder ? removeNulBytes(bytes) : bytes, progress };
  }
}
