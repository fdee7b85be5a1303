import { TabboostError } from '../errors.ts';
import { type ArrowTable, isArrowTable, readArrowTable } from '../readers/arrow.ts';
import { type InMemoryData, isInMemoryData, readMatrix, readRowObjects } from '../readers/in-memory.ts';
import { type FileContent, type ReadOptions, validateReadSettings } from '../readers/options.ts';
import { runTimeSliced } from '../runtime/time-slicing.ts';
import { inferSchema } from '../schema/infer-schema.ts';
import type { TypedTable } from '../schema/typed-table.ts';
import type { RawTable } from '../table/raw-table.ts';
import { getStringCount } from '../table/string-array.ts';
import { Dataset } from './dataset.ts';
import { inferSchemaInWorker, readFile } from './worker/read-file.ts';

/** Parsing a column with a larger dictionary would block the main thread noticeably. */
const MAX_STRINGS_WITHOUT_WORKER = 20_000;

/** Any input that the API accepts as data. */
export type Data = FileContent | InMemoryData | ArrowTable | Dataset;

/** Reads a table and infers its schema. */
export async function readData(data: Data, options: ReadOptions = {}): Promise<Dataset> {
  const { signal, onProgress: _, labels: __, ...settings } = options ?? {};
  validateReadSettings(settings);
  if (data instanceof Dataset) {
    const definedSetting = Object.entries(settings).find(([, value]) => value !== undefined);
    if (!definedSetting) return data;
    throw new TabboostError(
      'INVALID_OPTION',
      `A Dataset is already read. Read its source again to set ${definedSetting[0]}.`,
    );
  }
  let raw: RawTable;
  if (isArrowTable(data)) raw = await runTimeSliced(readArrowTable(data), signal);
  else if (isInMemoryData(data))
    raw = 'x' in data ? readMatrix(data) : await runTimeSliced(readRowObjects(data), signal);
  else return new Dataset(await readFile(data, options ?? {}));
  const needsWorker =
    !raw.matrix &&
    raw.columns.some(({ dictionary }) => getStringCount(dictionary) > MAX_STRINGS_WITHOUT_WORKER);
  return new Dataset(
    await (needsWorker
      ? inferSchemaInWorker(raw, settings, signal)
      : runTimeSliced(inferSchema(raw, settings), signal)),
  );
}

/** As `readData` with default settings, for callers inside the package. */
export async function readTable(data: Data, signal?: AbortSignal): Promise<TypedTable> {
  return Dataset.getTable(await readData(data, { signal }));
}
