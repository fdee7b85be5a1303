// Copies data into the engine. The caller's arrays are only read, one chunk at a time.
import type * as Bindings from '../bindings/engine.generated.ts';
import { TabboostError } from '../errors.ts';
import { serializeColumnFormat } from '../table/column-format.ts';
import type { DataSpec, EncodedTable, LabeledDataset, NumericArray } from '../table/encoded-data.ts';
import { packStrings } from '../table/string-array.ts';
import { getDataShape } from './data-shape.ts';
import type { Handle } from './engine-protocol.ts';
import type { Engine } from './engine-session.ts';
import { markTransferable } from './rpc.ts';
import { runTimeSliced } from './time-slicing.ts';

const CHUNK_BYTES = 8 * 2 ** 20;
const MAX_UPLOAD_BYTES = 2 ** 32 - 2 ** 26;

/** The layout of several arrays in one buffer, each aligned to 8 bytes. */
class BufferLayout {
  byteLength = 0;
  private readonly sources: { offset: number; bytes: Uint8Array }[] = [];
  private nextSourceIndex = 0;

  addArray(array: NumericArray | Uint32Array): Bindings.ArrayRange {
    const offset = this.byteLength;
    this.byteLength += Math.ceil(array.byteLength / 8) * 8;
    this.sources.push({ offset, bytes: new Uint8Array(array.buffer, array.byteOffset, array.byteLength) });
    return { offset, length: array.length, elementSize: array.BYTES_PER_ELEMENT };
  }

  /** Fills `chunk` with the buffer's bytes from offset `start`. Chunks must be requested in order. */
  copyChunk(start: number, chunk: Uint8Array): Uint8Array {
    const end = start + chunk.length;
    for (; this.nextSourceIndex < this.sources.length; this.nextSourceIndex++) {
      const { offset, bytes } = this.sources[this.nextSourceIndex];
      chunk.set(bytes.subarray(Math.max(start - offset, 0), end - offset), Math.max(offset - start, 0));
      if (offset + bytes.length > end) break;
    }
    return chunk;
  }
}

type BufferHandle = Handle<Bindings.DataBuffer>;

async function writeThroughSharedMemory(
  engine: Engine,
  buffer: BufferHandle,
  layout: BufferLayout,
): Promise<void> {
  const view = await engine.getRemote().getBufferView(buffer);
  const copyChunks = async (): Promise<void> => {
    for (let start = 0; start < layout.byteLength; start += CHUNK_BYTES) {
      layout.copyChunk(start, view.subarray(start, start + CHUNK_BYTES));
      await engine.yieldToEventLoop();
    }
  };
  await Promise.all([engine.getRemote().prefaultPages(buffer), copyChunks()]);
}

async function writeThroughMessages(
  engine: Engine,
  buffer: BufferHandle,
  layout: BufferLayout,
): Promise<void> {
  for (let start = 0; start < layout.byteLength; start += CHUNK_BYTES) {
    const chunk = layout.copyChunk(start, new Uint8Array(Math.min(CHUNK_BYTES, layout.byteLength - start)));
    await engine.getRemote().writeToBuffer(buffer, start, markTransferable(chunk));
  }
}

/** Up to one chunk is sent in a deferred call, so that a small job takes a single round trip. */
async function uploadBuffer(engine: Engine, layout: BufferLayout): Promise<BufferHandle> {
  const { byteLength } = layout;
  if (byteLength <= CHUNK_BYTES)
    return engine
      .getDeferred()
      .copyToNewBuffer(markTransferable(layout.copyChunk(0, new Uint8Array(byteLength))));
  const createSizeError = (): TabboostError =>
    new TabboostError('OUT_OF_MEMORY', `The data alone takes ${Math.ceil(byteLength / 2 ** 20)} MB.`);
  if (byteLength > MAX_UPLOAD_BYTES) throw createSizeError();
  const buffer = await engine
    .getRemote()
    .createDataBuffer(byteLength)
    .catch((error) => {
      throw error.code === 'OUT_OF_MEMORY' ? createSizeError() : error;
    });
  await (engine.threaded ? writeThroughSharedMemory : writeThroughMessages)(engine, buffer, layout);
  return buffer;
}

export async function uploadTable(engine: Engine, table: EncodedTable): Promise<Handle<Bindings.Table>> {
  const deferred = engine.getDeferred();
  const layout = new BufferLayout();
  if (table.layout === 'columns') {
    const columns = table.columns.map((column) => layout.addArray(column));
    return deferred.createColumnMajorTable(await uploadBuffer(engine, layout), columns, table.rowCount);
  }
  const values = layout.addArray(table.values);
  if (table.layout === 'matrix')
    return deferred.createRowMajorTable(
      await uploadBuffer(engine, layout),
      values,
      table.rowCount,
      table.columnCount,
    );
  const rowStarts = layout.addArray(table.rowStarts);
  const indices = layout.addArray(table.indices);
  return deferred.createSparseTable(
    await uploadBuffer(engine, layout),
    rowStarts,
    indices,
    values,
    table.columnCount,
  );
}

async function uploadMetaInfo(
  engine: Engine,
  { table, metaInfo }: LabeledDataset,
): Promise<Handle<Bindings.MetaInfo>> {
  const layout = new BufferLayout();
  const ranges: Bindings.MetaInfoRanges = { targets: layout.addArray(metaInfo.targets) };
  for (const name of ['weights', 'offsets', 'groups', 'times', 'identifiers'] as const) {
    const array = metaInfo[name];
    if (array) ranges[name] = layout.addArray(array);
  }
  return engine.getDeferred().createMetaInfo(await uploadBuffer(engine, layout), ranges, table.rowCount);
}

export function uploadLabeledDataset(
  engine: Engine,
  dataset: LabeledDataset,
): Promise<[Handle<Bindings.Table>, Handle<Bindings.MetaInfo>]> {
  return Promise.all([uploadTable(engine, dataset.table), uploadMetaInfo(engine, dataset)]);
}

async function uploadDataSpec(engine: Engine, dataSpec: DataSpec): Promise<Handle<Bindings.DataSpec>> {
  const { classes, targetNames, schema } = dataSpec;
  const strings = [...classes.map((label) => JSON.stringify(label)), ...targetNames];
  for (const { name, format, categories } of schema) {
    strings.push(name, serializeColumnFormat(format));
    for (const category of categories) strings.push(category);
  }
  const packedStrings = await runTimeSliced(packStrings(strings));
  return engine.getDeferred().createDataSpec(getDataShape(dataSpec), targetNames.length, packedStrings);
}

export async function uploadTrainingData(
  engine: Engine,
  { dataSpec, trainingSet }: { dataSpec: DataSpec; trainingSet: LabeledDataset },
): Promise<Handle<Bindings.TrainingData>> {
  const [dataSpecHandle, datasetHandles] = await Promise.all([
    uploadDataSpec(engine, dataSpec),
    uploadLabeledDataset(engine, trainingSet),
  ]);
  return engine.getDeferred().createTrainingData(dataSpecHandle, ...datasetHandles);
}
