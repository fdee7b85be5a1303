// The RPC interface between a caller and a reader worker.

import { TabboostError } from '../../errors.ts';
import type { Chunk } from '../../readers/io/chunks.ts';
import type { ReadSettings } from '../../readers/options.ts';
import type { TypedTable } from '../../schema/typed-table.ts';
import type { RawTable } from '../../table/raw-table.ts';

export interface ReadRequest {
  settings: ReadSettings;
  /** 2 for an IDX pair. */
  fileCount: number;
  tokenizer?: WebAssembly.Module;
  /** Instead of files: a table that needs only schema inference, and its transferred arrays. */
  table?: RawTable;
  transferred?: ArrayBufferView[];
}

export interface ReaderApi {
  read(request: ReadRequest): Promise<{ table: TypedTable; transferred: ArrayBufferView[] }>;
}

export interface ChunkSupplierApi {
  readChunk(fileIndex: number): Promise<Chunk | undefined>;
}

/** Either side may detect this: the worker by a failed allocation, the caller by the worker's exit. */
export function createOutOfMemoryError(): TabboostError {
  return new TabboostError('OUT_OF_MEMORY', 'There is not enough memory for this table.');
}
