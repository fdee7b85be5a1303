// The command line's flags, derived from the training and reading option tables, and their parsing.

import { parseArgs } from 'node:util';
import { findSimilarNames } from '../base/suggestions.ts';
import type { Dataset } from '../dataset/index.ts';
import { TabboostError } from '../errors.ts';
import { optionTable } from '../options.generated.ts';
import { READ_SETTINGS } from '../readers/options.ts';

export interface Flag {
  /** The option's name, in camel case. */
  name: string;
  /** A type of the option table, or 'text' or 'file'. */
  type: string;
  help: string;
  group: string;
  choices?: readonly string[];
  aliases?: readonly string[];
  /** Whether --no-NAME disables it. */
  orFalse?: boolean;
}

export type FlagValues = Record<string, unknown>;

/** Replacements for the options whose API type is an object or a function. */
const FLAG_OVERRIDES: Record<string, Partial<Flag>> = {
  validation: {
    type: 'holdOut',
    help: 'A fraction of the rows to hold out, a file, time:COLUMN or group:COLUMN.',
  },
  init: { type: 'file' },
  stack: { type: 'json' },
};

export const TRAINING_FLAGS: Flag[] = optionTable
  .map((option): Flag => ({ ...option, ...FLAG_OVERRIDES[option.name] }))
  .filter(({ type }) => type !== 'host');

const READ_FLAG_TYPES = { text: 'text', count: 'integer', boolean: 'boolean', list: 'columns', kinds: 'map' };

export const READING_FLAGS: Flag[] = [
  ...Object.entries(READ_SETTINGS).map(([name, { type, help, choices }]) => ({
    name,
    type: name === 'missing' ? 'names' : READ_FLAG_TYPES[type],
    help,
    choices,
    group: 'Reading',
  })),
  { name: 'labels', type: 'file', help: 'The labels file of an IDX pair.', group: 'Reading' },
];

export function toFlagName(option: string): string {
  return option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function createUsageError(message: string): TabboostError {
  return new TabboostError('INVALID_OPTION', message);
}

function parseJson(flag: Flag, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw createUsageError(`--${toFlagName(flag.name)} must be JSON (${(error as Error).message}).`);
  }
}

function parseNumber(flag: Flag, text: string): number {
  if (text.trim() && !Number.isNaN(Number(text))) return Number(text);
  throw createUsageError(`--${toFlagName(flag.name)} must be a number, not ${JSON.stringify(text)}.`);
}

function parseNumberOrString(text: string): number | string {
  return text.trim() && !Number.isNaN(Number(text)) ? Number(text) : text;
}

function parseMap(flag: Flag, texts: string[]): unknown {
  if (texts[0].startsWith('{')) return parseJson(flag, texts[0]);
  if (!texts[0].includes('=')) return texts[0];
  // A name may contain commas and equals signs; a value contains neither.
  const pairs = texts
    .flatMap((text) => text.split(/(?<==[^,=]*),/))
    .map((pair) => {
      const [, name, value] = /^(.*)=([^=]*)$/s.exec(pair) ?? [];
      if (name === undefined)
        throw createUsageError(`--${toFlagName(flag.name)} takes NAME=VALUE, not ${JSON.stringify(pair)}.`);
      return [name, parseNumberOrString(value)];
    });
  return Object.fromEntries(pairs);
}

/** `texts` has one entry for each occurrence of the flag. Column lists are split later, by `splitColumns`. */
function parseValue(flag: Flag, texts: string[]): unknown {
  const last = texts[texts.length - 1];
  const items = texts.flatMap((text) => text.split(','));
  if (last === 'false' && (flag.orFalse || flag.type === 'boolean')) return false;
  switch (flag.type) {
    case 'boolean':
      if (last === 'true') return true;
      throw createUsageError(
        `--${toFlagName(flag.name)} must be true or false, not ${JSON.stringify(last)}.`,
      );
    case 'integer':
    case 'number':
      return parseNumber(flag, last);
    case 'numbers':
      return items.map((item) => parseNumber(flag, item));
    case 'names':
      return items;
    case 'columns':
      return texts;
    case 'columnSets':
      return last.startsWith('[') ? parseJson(flag, last) : texts.map((text) => text.split(','));
    case 'map':
      return parseMap(flag, texts);
    case 'json':
      return parseJson(flag, last);
    case 'holdOut': {
      const [, splitKind, column] = /^(time|group):(.*)$/s.exec(last) ?? [];
      return splitKind ? { [splitKind]: column } : parseNumberOrString(last);
    }
    default:
      return flag.name === 'delimiter' && /^(?:\\t|tab)$/.test(last) ? '\t' : last;
  }
}

/** Returns the flag of which `name` is an alias or an unambiguous typo. */
function findIntendedFlag(name: string, flags: Flag[]): Flag | undefined {
  const aliasedFlag = flags.find(({ aliases }) => aliases?.includes(name.replaceAll('-', '_')));
  if (aliasedFlag) return aliasedFlag;
  const similarNames = findSimilarNames(
    name,
    flags.map((flag) => flag.name),
  );
  return similarNames.length === 1 ? flags.find((flag) => flag.name === similarNames[0]) : undefined;
}

function createUnknownFlagError(rawName: string, name: string, flags: Flag[]): TabboostError {
  const intended = findIntendedFlag(name, flags);
  const advice = intended
    ? `Did you mean "--${toFlagName(intended.name)}"?`
    : '--help lists the flags of this command.';
  return new TabboostError('UNKNOWN_OPTION', `There is no flag ${rawName}. ${advice}`);
}

export function parseFlags(args: string[], flags: Flag[]): { values: FlagValues; positionals: string[] } {
  const flagsByName = new Map(
    flags.flatMap((flag) => [flag.name, toFlagName(flag.name)].map((name) => [name, flag])),
  );
  const options = Object.fromEntries(
    [...flagsByName].map(([name, { type }]) => [
      name,
      { type: type === 'boolean' ? ('boolean' as const) : ('string' as const) },
    ]),
  );
  // Strict parsing would reject a negative number as a value.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const textsByFlag = new Map<Flag, string[]>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const negated = token.name.startsWith('no-') ? flagsByName.get(token.name.slice(3)) : undefined;
    const flag = negated?.orFalse || negated?.type === 'boolean' ? negated : flagsByName.get(token.name);
    if (!flag) throw createUnknownFlagError(token.rawName, token.name, flags);
    const text = negated ? 'false' : (token.value ?? (flag.type === 'boolean' ? 'true' : undefined));
    if (text === undefined || (!token.inlineValue && text.startsWith('--')))
      throw createUsageError(`${token.rawName} needs a value.`);
    textsByFlag.set(flag, [...(textsByFlag.get(flag) ?? []), text]);
  }
  return {
    values: Object.fromEntries([...textsByFlag].map(([flag, texts]) => [flag.name, parseValue(flag, texts)])),
    positionals,
  };
}

/** Returns the entries of `values` that belong to `flags`. */
export function selectFlagValues(values: FlagValues, flags: Flag[]): FlagValues {
  return Object.fromEntries(
    flags.filter(({ name }) => name in values).map(({ name }) => [name, values[name]]),
  );
}

/** Splits each text at commas, unless the whole text is a column name in `data`. */
export function splitColumns(texts: unknown, data?: Dataset): string[] {
  // A sparse matrix may have millions of columns, so `data.columns` is read only for a text with a comma.
  return (texts as string[]).flatMap((text) =>
    text.includes(',') && !data?.columns.some(({ name }) => name === text) ? text.split(',') : [text],
  );
}
