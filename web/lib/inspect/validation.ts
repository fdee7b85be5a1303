import { TabboostError } from '../errors.ts';
import { rejectUnknownOptions } from '../validate-options.ts';

// These functions run on the caller's thread.
const MAX_ROWS = 1_000_000;
// The sum of a million such numbers still fits in a float.
const MAX_MAGNITUDE = 1e30;

const VALUE_RULES = {
  finite: ['a finite number, at most 1e30 in magnitude', (value: number) => Math.abs(value) <= MAX_MAGNITUDE],
  weight: ['a number from 0 to 1e30', (value: number) => value >= 0 && value <= MAX_MAGNITUDE],
  cell: ['a number, or NaN where it is missing', () => true],
  leaf: [
    `an integer from 0 to ${MAX_ROWS}`,
    (value: number) => Number.isInteger(value) && value >= 0 && value <= MAX_ROWS,
  ],
} as const;

export function validateQuery(query: object, allowedKeys: readonly string[]): void {
  if (typeof query !== 'object' || query === null) {
    throw new TabboostError('INVALID_OPTION', `This call takes an object with ${allowedKeys.join(', ')}.`);
  }
  rejectUnknownOptions(query, allowedKeys);
}

export function validateLimit(unit: string, count: number, limit: number): void {
  if (count <= limit) return;
  throw new TabboostError('LIMIT_EXCEEDED', `Inspection takes at most ${limit} ${unit}, not ${count}.`);
}

export function validateRowCount(name: string, list: ArrayLike<unknown>, expected?: number): number {
  if (typeof list !== 'object' || !(list?.length > 0)) {
    throw new TabboostError('INVALID_DATA', `${name} must be an array with a value for each row.`);
  }
  if (expected !== undefined && list.length !== expected) {
    throw new TabboostError(
      'INVALID_DATA',
      `${name} has ${list.length} values, but there are ${expected} rows.`,
    );
  }
  validateLimit('rows', list.length, MAX_ROWS);
  return list.length;
}

export function parseNumbers(
  name: string,
  list: ArrayLike<number>,
  rule: keyof typeof VALUE_RULES,
  rowCount?: number,
): Float64Array {
  const numbers = new Float64Array(validateRowCount(name, list, rowCount));
  const [requirement, isValid] = VALUE_RULES[rule];
  for (let row = 0; row < numbers.length; row++) {
    const value = list[row];
    if (typeof value !== 'number' || !isValid(value)) {
      throw new TabboostError(
        'INVALID_DATA',
        `Row ${row + 1} of ${name} is ${String(value)}, but must be ${requirement}.`,
      );
    }
    numbers[row] = value;
  }
  return numbers;
}

export function parseWeights(
  name: string,
  list: ArrayLike<number> | undefined,
  rowCount: number,
): Float64Array {
  return list === undefined
    ? new Float64Array(rowCount).fill(1)
    : parseNumbers(name, list, 'weight', rowCount);
}

/** Validates an optional number: it must be in the open interval (low, high), or in `inclusiveBounds`. */
export function validateRange(
  name: string,
  value: number | undefined,
  [low, high]: [number, number],
  inclusiveBounds: number[] = [],
): void {
  if (value === undefined || inclusiveBounds.includes(value)) return;
  if (typeof value === 'number' && value > low && value < high) return;
  const from = inclusiveBounds.includes(low) ? 'at least' : 'above';
  const to = high === Infinity ? '' : ` and ${inclusiveBounds.includes(high) ? 'at most' : 'below'} ${high}`;
  throw new TabboostError(
    'INVALID_OPTION',
    `${name} must be a number ${from} ${low}${to}, not ${String(value)}.`,
  );
}
