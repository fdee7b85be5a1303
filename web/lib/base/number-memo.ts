/**
 * Memoizes `compute` by cell value. Values from 0 to 255 use an array, since a Map is slow for millions of
 * rows.
 */
export class NumberMemo<Result> {
  readonly #byteResults = Array.from<Result | undefined>({ length: 256 });
  readonly #otherResults = new Map<number, Result>();

  constructor(readonly compute: (cell: number, row: number) => Result) {}

  get(cell: number, row: number): Result {
    const byte = cell & 255;
    if (byte === cell) {
      this.#byteResults[byte] ??= this.compute(cell, row);
      return this.#byteResults[byte];
    }
    if (!this.#otherResults.has(cell)) this.#otherResults.set(cell, this.compute(cell, row));
    return this.#otherResults.get(cell) as Result;
  }
}
