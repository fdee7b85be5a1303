import { parquetMetadata, parquetRead, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { deduplicateNames } from '../base/column-names.ts';
import { checkLimit, checkTableShape } from '../base/limits.ts';
import { quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { ColumnBuilder } from '../table/column-builder.ts';
import type { RawColumn } from '../table/raw-column.ts';
import type { RawTable } from '../table/raw-table.ts';

const PANDAS_INDEX = '__index_level_0__';

export async function readParquet({ buffer }: Uint8Array<ArrayBuffer>): Promise<RawTable> {
  const metadata = parquetMetadata(buffer);
  const rowCount = Number(metadata.num_rows);
  const sourceNames = parquetSchema(metadata).children.map(({ element }) => element.name);
  checkTableShape(rowCount, sourceNames.length);
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns);
  checkLimit(
    'decompressedBytes',
    chunks.reduce((sum, { meta_data }) => sum + Number(meta_data?.total_uncompressed_size ?? 0), 0),
  );

  const notes: string[] = [];
  const names = deduplicateNames(sourceNames, notes);
  const columns: RawColumn[] = [];
  // Decodes one column at a time, to bound the number of boxed JavaScript values.
  for (const [columnIndex, name] of sourceNames.entries()) {
    const parts: { rowStart: number; columnData: ArrayLike<unknown> }[] = [];
    await parquetRead({
      file: buffer,
      metadata,
      compressors,
      columns: [name],
      onChunk: (part) => parts.push(part),
    });
    if (parts.reduce((sum, { columnData }) => sum + columnData.length, 0) !== rowCount) {
      throw new TabboostError(
        'UNREADABLE_FILE',
        `The Parquet file is corrupt: the column ${quoteText(name)} does not have ${rowCount} rows.`,
      );
    }
    const builder = new ColumnBuilder(names[columnIndex], rowCount);
    for (const { rowStart, columnData } of parts) {
      for (let index = 0; index < columnData.length; index++)
        builder.set(rowStart + index, columnData[index]);
    }
    columns.push(builder.finish(rowCount));
  }
  return {
    rowCount,
    columns,
    isSourceTyped: true,
    indexColumnName: names.find((name) => name === PANDAS_INDEX),
    notes,
  };
}
