// A typed array with amortized appends.

import type { NumericArray } from './encoded-data.ts';

type TypedArray = NumericArray | Uint32Array;

export class GrowableTypedArray<Values extends TypedArray> {
  length = 0;
  #ArrayType: new (
    length: number,
  ) => Values;
  #values: Values;

  constructor(ArrayType: new (length: number) => Values) {
    this.#ArrayType = ArrayType;
    this.#values = new ArrayType(0);
  }

  push(value: number): void {
    if (this.length === this.#values.length) this.#reallocate(2 * this.length + 16);
    this.#values[this.length++] = value;
  }

  /**
   * Writes `values` at `start`; any gap stays zero. `progress` is the fraction of the file read so far, from
   * which the final capacity is extrapolated. Overallocation is cheap, since untouched pages are not
   * committed.
   */
  write(
    start: number,
    values: ArrayLike<number>,
    progress?: number,
    ArrayType: new (length: number) => Values = this.#ArrayType,
  ): void {
    const end = start + values.length;
    if (end > this.#values.length || ArrayType !== this.#ArrayType) {
      this.#ArrayType = ArrayType;
      const expectedLength = progress ? Math.min((1.1 * end) / progress, 2000 * end) : 2 * end;
      this.#reallocate(Math.ceil(Math.max(expectedLength, 1.25 * end)));
    }
    this.#values.set(values, start);
    this.length = end;
  }

  finish(): Values {
    const isOverallocated = this.#values.length > 2.5 * this.length;
    return (
      isOverallocated ? this.#values.slice(0, this.length) : this.#values.subarray(0, this.length)
    ) as Values;
  }

  #reallocate(capacity: number): void {
    const values = new this.#ArrayType(capacity);
    values.set(this.#values.subarray(0, this.length));
    this.#values = values;
  }
}
