import parquetWorker from 'asset:parquet.worker';
import textWorker from 'asset:text.worker';
import tokenizerWasm from 'asset:tokenizer.wasm';
import xlsxWorker from 'asset:xlsx.worker';
import { TabboostError } from '../../errors.ts';
import { openFileSource } from '../../readers/io/file-source.ts';
import type { FileContent, ReadOptions, ReadProgress, ReadSettings } from '../../readers/options.ts';
import { compileModule } from '../../runtime/instantiate.ts';
import { markTransferable } from '../../runtime/rpc.ts';
import { runTimeSliced } from '../../runtime/time-slicing.ts';
import type { TypedTable } from '../../schema/typed-table.ts';
import type { RawTable } from '../../table/raw-table.ts';
import { runInAbortScope } from './abort-scope.ts';
import type { ChunkSupplierApi } from './protocol.ts';
import { ReaderWorker } from './reader-worker.ts';
import { prepareForTransfer } from './transfer.ts';

/** After a larger file the worker is terminated, which is the only reliable way to free its memory. */
const MAX_BYTES_FOR_REUSE = 16_000_000;

function toUnreadableFileError(cause: unknown): TabboostError {
  if (cause instanceof TabboostError) return cause;
  const reason = cause instanceof Error ? cause.message || cause.name : String(cause);
  return new TabboostError(
    'UNREADABLE_FILE',
    `The file could not be read to its end; it may be corrupt or cut off (${reason}).`,
    { cause },
  );
}

export function readFile(
  content: FileContent,
  { signal, onProgress, labels, ...settings }: ReadOptions,
): Promise<TypedTable> {
  return runInAbortScope(signal, async (finishedSignal, fail) => {
    const reportProgress = (progress: ReadProgress): void => {
      try {
        onProgress?.(progress);
      } catch (error) {
        fail(error);
      }
    };
    const pendingSources = [
      openFileSource(content, finishedSignal, reportProgress),
      ...(labels ? [openFileSource(labels, finishedSignal)] : []),
    ];
    const sources = await Promise.all(pendingSources).catch((cause) =>
      Promise.reject(toUnreadableFileError(cause)),
    );
    const format = settings.format ?? sources[0].format;
    if (labels && format !== 'idx')
      throw new TabboostError(
        'INVALID_OPTION',
        `The option labels applies only to IDX images, but the format is ${format ?? 'text'}.`,
      );

    let decompressedBytes = 0;
    const readChunk: ChunkSupplierApi['readChunk'] = async (fileIndex) => {
      const next = await sources[fileIndex].chunks
        .next()
        .catch((cause) => fail(toUnreadableFileError(cause)));
      if (!next?.value) return undefined;
      decompressedBytes += next.value.bytes.length;
      return { ...next.value, bytes: markTransferable(next.value.bytes) };
    };
    finishedSignal.throwIfAborted();
    const script = format === 'xlsx' ? xlsxWorker : format === 'parquet' ? parquetWorker : textWorker;
    const worker = ReaderWorker.acquire(script);
    let isReusable = false;
    finishedSignal.addEventListener('abort', () => (isReusable ? worker.release() : worker.close()));
    const tokenizer =
      script === textWorker && format !== 'idx' ? await compileModule(tokenizerWasm) : undefined;
    finishedSignal.throwIfAborted();
    return worker.readTable({ settings, fileCount: sources.length, tokenizer }, readChunk).finally(() => {
      isReusable = decompressedBytes <= MAX_BYTES_FOR_REUSE;
    });
  });
}

/** Transfers the table's arrays, so the caller can no longer use them. */
export function inferSchemaInWorker(
  table: RawTable,
  settings: ReadSettings,
  signal?: AbortSignal,
): Promise<TypedTable> {
  return runInAbortScope(signal, async (finishedSignal) => {
    const worker = ReaderWorker.acquire(textWorker);
    finishedSignal.addEventListener('abort', () => worker.close());
    const transferred = await runTimeSliced(prepareForTransfer(table.columns), finishedSignal);
    return worker.readTable({ settings, fileCount: 0, table, transferred });
  });
}
