import type { Dataset } from '../dataset/dataset.ts';
import { type Data, readData } from '../dataset/read-data.ts';
import { runTimeSliced } from '../runtime/time-slicing.ts';
import { getDefinedOptions } from '../training/options.ts';
import { rejectUnknownOptions } from '../validate-options.ts';

export interface GroupColumnOptions {
  signal?: AbortSignal;
}

const MAX_COLUMNS = 200;
const MAX_ROWS = 100_000;
/** The minimum cardinality of a column whose name matches `ID_NAME_PATTERN`. */
const MIN_GROUPS_WITH_ID_NAME = 10;
/** The minimum cardinality of any other non-numeric column. At this cardinality, categories are usually entities. */
const MIN_GROUPS_WITHOUT_ID_NAME = 30;
/** At or above this ratio of distinct to non-missing values, a column identifies rows instead of groups. */
const MAX_DISTINCT_RATIO = 0.9;
const ID_NAME_PATTERN =
  /(^|[^a-z])(id|key|code|user|customer|patient|subject|account|group|session|device|store)([^a-z]|$)/;

function* scanColumns(dataset: Dataset): Generator<void, string[]> {
  const groupColumns: string[] = [];
  for (const { name, kind } of dataset.columns.slice(0, MAX_COLUMNS)) {
    const hasIdName = ID_NAME_PATTERN.test(name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase());
    if (kind === 'date' || (kind === 'number' && !hasIdName)) continue;
    yield;
    const values = Array.from(dataset.numbers(name).subarray(0, MAX_ROWS)).filter(
      (value) => !Number.isNaN(value),
    );
    const distinctCount = new Set(values).size;
    const minGroups = hasIdName ? MIN_GROUPS_WITH_ID_NAME : MIN_GROUPS_WITHOUT_ID_NAME;
    if (distinctCount >= minGroups && distinctCount < MAX_DISTINCT_RATIO * values.length)
      groupColumns.push(name);
  }
  return groupColumns;
}

/**
 * Returns the names of the columns that look like repeated ids: candidates for the `group` option. Only the first
 * 200 columns and 100,000 rows are examined.
 */
export async function findGroupColumns(data: Data, options?: GroupColumnOptions): Promise<string[]> {
  const definedOptions = getDefinedOptions(options);
  rejectUnknownOptions(definedOptions, ['signal']);
  const { signal } = definedOptions;
  return runTimeSliced(scanColumns(await readData(data, { signal })), signal);
}
