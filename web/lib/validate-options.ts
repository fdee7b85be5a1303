import { TabboostError } from './errors.ts';

const MAX_UINT32 = 2 ** 32 - 1;

export function requireInteger(name: string, value: number, min: number, max = MAX_UINT32): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === MAX_UINT32 ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new TabboostError('INVALID_OPTION', `${name} must be an integer ${range}, not ${String(value)}.`);
}

export function requireChoice<Choice extends string>(
  name: string,
  value: Choice,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value)) return value;
  throw new TabboostError(
    'INVALID_OPTION',
    `${name} must be one of ${choices.join(', ')}, not ${String(value)}.`,
  );
}

export function rejectUnknownOptions(options: object, knownNames: readonly string[]): void {
  const unknownName = Object.keys(options).find((name) => !knownNames.includes(name));
  if (unknownName === undefined) return;
  throw new TabboostError(
    'UNKNOWN_OPTION',
    `This call has no option '${unknownName}'. It takes ${knownNames.join(', ')}.`,
  );
}
