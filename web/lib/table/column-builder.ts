// Builds raw columns from JavaScript values.

import { countCells } from './cell-counts.ts';
import {
  BOOLEAN_TAG,
  getCellText,
  isNumericArray,
  PLAIN_TAG,
  type RawColumn,
  STRING_TAG,
  TIMESTAMP_TAG,
} from './raw-column.ts';

/** Builds a dictionary-encoded column from JavaScript values. Rows that are never set are empty. */
export class ColumnBuilder {
  readonly #name: string;
  readonly #dictionaryIndex = new Map<string, number>();
  #values: Float64Array;
  #typeTags?: Uint8Array;

  constructor(name: string, capacity: number) {
    this.#name = name;
    this.#values = new Float64Array(capacity).fill(Number.NaN);
  }

  set(row: number, value: unknown): void {
    if (typeof value === 'number') this.setTagged(row, value, PLAIN_TAG);
    else if (value === null || value === undefined || value === '') return;
    else if (typeof value === 'string') this.setTagged(row, this.intern(value), STRING_TAG);
    else if (typeof value === 'boolean') this.setTagged(row, Number(value), BOOLEAN_TAG);
    else if (typeof value === 'bigint') this.set(row, convertBigInt(value));
    else if (!(value instanceof Date)) this.set(row, stringifyValue(value));
    else if (!Number.isNaN(value.getTime())) this.setTagged(row, value.getTime(), TIMESTAMP_TAG);
  }

  intern(text: string): number {
    const existingIndex = this.#dictionaryIndex.get(text);
    if (existingIndex !== undefined) return existingIndex;
    this.#dictionaryIndex.set(text, this.#dictionaryIndex.size);
    return this.#dictionaryIndex.size - 1;
  }

  setTagged(row: number, value: number, typeTag: number): void {
    if (row >= this.#values.length) this.#resize(2 * row + 1);
    this.#values[row] = value;
    if (typeTag === PLAIN_TAG) return;
    this.#typeTags ??= new Uint8Array(this.#values.length);
    this.#typeTags[row] = typeTag;
  }

  finish(rowCount: number): RawColumn {
    if (rowCount !== this.#values.length) this.#resize(rowCount);
    return {
      name: this.#name,
      values: this.#values,
      typeTags: this.#typeTags,
      dictionary: [...this.#dictionaryIndex.keys()],
    };
  }

  #resize(length: number): void {
    const values = new Float64Array(length).fill(Number.NaN, this.#values.length);
    values.set(this.#values.subarray(0, length));
    this.#values = values;
    if (!this.#typeTags) return;
    const typeTags = new Uint8Array(length);
    typeTags.set(this.#typeTags.subarray(0, length));
    this.#typeTags = typeTags;
  }
}

/** Returns the column with every non-empty cell converted to a string. */
export function toStringColumn(raw: RawColumn): RawColumn {
  const { values, typeTags } = raw;
  const { numberCount, timestampCount, booleanCount } = countCells(raw);
  if (numberCount + timestampCount + booleanCount === 0) return raw;

  const builder = new ColumnBuilder(raw.name, values.length);
  const indicesByTag: Map<number, number>[] = [];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    const typeTag = typeTags?.[row] ?? PLAIN_TAG;
    indicesByTag[typeTag] ??= new Map();
    let index = indicesByTag[typeTag].get(values[row]);
    if (index === undefined) {
      index = builder.intern(getCellText(raw, row));
      indicesByTag[typeTag].set(values[row], index);
    }
    builder.setTagged(row, index, STRING_TAG);
  }
  return builder.finish(values.length);
}

function convertBigInt(value: bigint): number | string {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

function stringifyValue(value: unknown): string | undefined {
  return JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? convertBigInt(part) : part));
}

export function createRawColumn(name: string, values: ArrayLike<unknown>): RawColumn {
  if (isNumericArray(values)) return { name, values, dictionary: [] };
  const builder = new ColumnBuilder(name, values.length);
  for (let row = 0; row < values.length; row++) builder.set(row, values[row]);
  return builder.finish(values.length);
}
