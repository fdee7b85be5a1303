import type { NumericArray } from '../../table/encoded-data.ts';
import { GrowableTypedArray } from '../../table/growable-typed-array.ts';
import type { RawColumn } from '../../table/raw-column.ts';
import { decodeText } from '../io/chunks.ts';
import type { ColumnReader } from './tokenizer.ts';

const VALUE_TYPES: (new (length: number) => NumericArray)[] = [Uint8Array, Float32Array, Float64Array];

const UTF8_VALIDATOR = new TextDecoder('utf-8', { fatal: true });

/**
 * Concatenates the tokenizer's batches of one column, in the narrowest array type that holds its values
 * exactly.
 */
export class ColumnAccumulator {
  readonly #values = new GrowableTypedArray<NumericArray>(Uint8Array);
  readonly #typeTags = new GrowableTypedArray(Uint8Array);
  readonly #dictionaryBytes = new GrowableTypedArray(Uint8Array);
  readonly #dictionaryEnds = new GrowableTypedArray(Uint32Array);
  #valueTypeIndex = 0;

  append(reader: ColumnReader, column: number, progress?: number): void {
    const start = this.#values.length;
    this.#valueTypeIndex = Math.max(this.#valueTypeIndex, reader.getNarrowestType(column));
    this.#values.write(start, reader.getValues(column), progress, VALUE_TYPES[this.#valueTypeIndex]);
    if (reader.hasOnlyPlainTags(column)) return;
    this.#typeTags.write(start, reader.getTypeTags(column), progress);
    const ends = reader.getNewDictionaryEnds(column);
    if (!ends.length) return;
    this.#dictionaryEnds.write(this.#dictionaryEnds.length, ends, progress);
    const bytes = reader.getNewDictionaryBytes(column);
    decodeText(UTF8_VALIDATOR, bytes);
    this.#dictionaryBytes.write(this.#dictionaryBytes.length, bytes, progress);
  }

  finish(): RawColumn {
    const values = this.#values.finish();
    if (!this.#typeTags.length) return { name: '', values, dictionary: [] };
    this.#typeTags.write(values.length, [], 1);
    const dictionary = { bytes: this.#dictionaryBytes.finish(), ends: this.#dictionaryEnds.finish() };
    return { name: '', values, typeTags: this.#typeTags.finish(), dictionary };
  }
}
