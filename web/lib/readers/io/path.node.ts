import { open, stat } from 'node:fs/promises';
import { quoteText } from '../../base/messages.ts';
import { TabboostError } from '../../errors.ts';
import type { OpenedContent } from './path.web.ts';

const PART_BYTES = 1 << 20;

/** Reuses one buffer, so each part is valid only until the next iteration. */
async function* readParts(path: string | URL): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  try {
    const buffer = new Uint8Array(PART_BYTES);
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length);
      if (!bytesRead) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

export async function openPath(path: string | URL): Promise<OpenedContent> {
  const name = String(path);
  const createFileError = (reason: string, cause?: unknown): TabboostError =>
    new TabboostError(
      'UNREADABLE_FILE',
      `${name.includes('\n') ? quoteText(name) : JSON.stringify(name)} ${reason}`,
      { cause },
    );
  const stats = await stat(path).catch((cause) => {
    if (name.includes('\n'))
      throw createFileError('is taken as a path. Pass text as new Blob([text]).', cause);
    throw createFileError(
      cause.code === 'ENOENT' ? 'does not exist.' : `cannot be opened (${cause.code}).`,
      cause,
    );
  });
  if (stats.isDirectory()) throw createFileError('is a directory, not a file.');
  return { parts: readParts(path), totalBytes: stats.isFile() ? stats.size : undefined };
}
