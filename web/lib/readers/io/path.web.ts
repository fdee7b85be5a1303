import { TabboostError } from '../../errors.ts';

export interface OpenedContent {
  parts: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  totalBytes?: number;
}

export async function openPath(_path: string | URL): Promise<OpenedContent> {
  throw new TabboostError(
    'INVALID_DATA',
    'A path can be read only in Node. Pass a File, a Response, or new Blob([text]).',
  );
}
