// The worker's side of a read: fetches the file's chunks from the caller, parses them and infers the schema.

import { runToCompletion } from '../../base/generators.ts';
import { TabboostError } from '../../errors.ts';
import type { ChunkStream } from '../../readers/io/chunks.ts';
import { host } from '../../runtime/host.web.ts';
import { createRpc } from '../../runtime/rpc.ts';
import { describeMatrixColumns } from '../../schema/column-info.ts';
import { inferSchema } from '../../schema/infer-schema.ts';
import type { RawTable } from '../../table/raw-table.ts';
import {
  type ChunkSupplierApi,
  createOutOfMemoryError,
  type ReaderApi,
  type ReadRequest,
} from './protocol.ts';
import { prepareForTransfer } from './transfer.ts';

const PREFETCH_CHUNK_COUNT = 4;

function toReadError(error: unknown, format: string): TabboostError {
  if (error instanceof TabboostError) return error;
  const reason = error instanceof Error ? error.message : String(error);
  return /allocation failed|out of memory/i.test(reason)
    ? createOutOfMemoryError()
    : new TabboostError(
        'UNREADABLE_FILE',
        `The file cannot be read as ${format}; it may be corrupt (${reason}).`,
      );
}

export function serveReader(
  format: string,
  parse: (files: ChunkStream[], request: ReadRequest) => Promise<RawTable>,
): void {
  async function* fetchChunks(fileIndex: number): ChunkStream {
    // Prefetching overlaps the caller's I/O with parsing.
    const prefetched = Array.from({ length: PREFETCH_CHUNK_COUNT }, () => caller.readChunk(fileIndex));
    for (let chunk = await prefetched.shift(); chunk; chunk = await prefetched.shift()) {
      prefetched.push(caller.readChunk(fileIndex));
      yield chunk;
    }
  }
  const caller = createRpc<ChunkSupplierApi, ReaderApi>(host.getParentChannel(), {
    async read(request) {
      try {
        const raw =
          request.table ??
          (await parse(
            Array.from({ length: request.fileCount }, (_, fileIndex) => fetchChunks(fileIndex)),
            request,
          ));
        if (!raw.columns.length && !raw.matrix)
          throw new TabboostError('EMPTY_DATA', 'The file is empty: it holds no table.');
        const table = runToCompletion(inferSchema(raw, request.settings));
        if (table.matrix && !table.matrix.hasUnknownWidth)
          table.matrixColumnInfos = describeMatrixColumns(table.matrix);
        const rawColumns = table.columns.flatMap(({ raw, originalRaw }) =>
          originalRaw ? [raw, originalRaw] : [raw],
        );
        const otherArrays = [
          ...Object.values(table.matrix?.cells ?? {}),
          ...table.columns.map(({ parsedValues }) => parsedValues),
        ];
        return {
          table,
          transferred: runToCompletion(
            prepareForTransfer(rawColumns, otherArrays.filter(ArrayBuffer.isView)),
          ),
        };
      } catch (error) {
        throw toReadError(error, format);
      }
    },
  });
}
