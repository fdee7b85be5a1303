import { DATE_ORDERS, type DateOrder } from '../base/literals/dates.ts';
import type { DecimalSeparator } from '../base/literals/numbers.ts';
import { formatList, formatValue, quoteText } from '../base/messages.ts';
import { formatSuggestion } from '../base/suggestions.ts';
import { TabboostError } from '../errors.ts';
import { type ColumnKind, INFERRED_KINDS } from '../table/column-kind.ts';

export const FILE_FORMATS = ['csv', 'xlsx', 'parquet', 'json', 'libsvm', 'idx'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

/** A file's content. In Node, a string is a path. */
export type FileContent =
  Blob | Uint8Array | ArrayBuffer | ReadableStream<Uint8Array> | Response | string | URL;

export interface ReadProgress {
  /** Bytes read so far, before decompression. */
  bytes: number;
  totalBytes?: number;
}

/** Each setting overrides one automatic detection. */
export interface ReadSettings {
  format?: FileFormat;
  sheet?: string | number;
  encoding?: string;
  delimiter?: string;
  header?: boolean;
  skipRows?: number;
  footerRows?: number;
  comments?: boolean;
  decimal?: DecimalSeparator;
  dateOrder?: DateOrder;
  missing?: string[];
  verbatim?: string[];
  kinds?: Record<string, ColumnKind>;
}

export interface ReadOptions extends ReadSettings {
  /** The labels file of an IDX pair. */
  labels?: FileContent;
  onProgress?: (progress: ReadProgress) => void;
  signal?: AbortSignal;
}

export interface SettingInfo {
  type: 'text' | 'count' | 'boolean' | 'list' | 'kinds';
  choices?: readonly string[];
  help: string;
}

/** Drives both validation and the command line's flags. */
export const READ_SETTINGS: Record<keyof ReadSettings, SettingInfo> = {
  format: {
    type: 'text',
    choices: FILE_FORMATS,
    help: 'The format. csv is any delimited text; json includes JSON Lines.',
  },
  sheet: { type: 'text', help: "A workbook's sheet, by name or by number from 1." },
  encoding: { type: 'text', help: 'The text encoding, such as utf-8, windows-1251 or shift_jis.' },
  delimiter: { type: 'text', help: 'The character between cells.' },
  header: { type: 'boolean', help: "Whether the table's first row holds the column names." },
  skipRows: { type: 'count', help: 'The number of lines to skip before the table.' },
  footerRows: { type: 'count', help: 'The number of non-blank rows to skip at the end.' },
  comments: { type: 'boolean', help: 'Whether a line inside the table that starts with # may be a comment.' },
  decimal: { type: 'text', choices: ['.', ','], help: 'The decimal separator, for numbers such as 1,234.' },
  dateOrder: { type: 'text', choices: DATE_ORDERS, help: 'The order in dates such as 01/02/2024.' },
  missing: { type: 'list', help: 'Additional missing-value markers, such as -999.' },
  verbatim: {
    type: 'list',
    help: 'Columns in which every distinct string is a category, and only a blank cell is missing.',
  },
  kinds: { type: 'kinds', choices: INFERRED_KINDS, help: 'The kind of each named column.' },
};

function findViolatedConstraint(
  name: string,
  { type, choices }: SettingInfo,
  value: unknown,
): string | undefined {
  const expectUnless = (isValid: unknown, expected: string): string | undefined =>
    isValid ? undefined : expected;
  const isChoice = (choice: unknown): boolean => choices?.includes(choice as string) ?? false;
  if (name === 'sheet' && Number.isInteger(value)) return undefined;
  if (name === 'delimiter') {
    return expectUnless(
      typeof value === 'string' && /^[\t -~]$/.test(value) && value !== '"',
      'one ASCII character',
    );
  }
  if (type === 'count')
    return expectUnless(Number.isInteger(value) && Number(value) >= 0, 'a non-negative integer');
  if (type === 'boolean') return expectUnless(typeof value === 'boolean', 'true or false');
  if (type === 'list') return expectUnless(Array.isArray(value), 'an array');
  if (type === 'kinds') {
    const isValid = typeof value === 'object' && Object.values(value ?? [0]).every(isChoice);
    return expectUnless(isValid, `an object that maps column names to ${formatList(INFERRED_KINDS)}`);
  }
  return choices
    ? expectUnless(isChoice(value), `one of ${formatList(choices, 9)}`)
    : expectUnless(typeof value === 'string', 'a string');
}

export function validateReadSettings(settings: ReadSettings): void {
  for (const [name, value] of Object.entries(settings)) {
    if (!Object.hasOwn(READ_SETTINGS, name)) {
      const knownNames = [...Object.keys(READ_SETTINGS), 'labels', 'onProgress', 'signal'];
      throw new TabboostError(
        'UNKNOWN_OPTION',
        `readData has no option ${quoteText(name)}. ${formatSuggestion(name, knownNames)}`,
      );
    }
    const expected =
      value !== undefined && findViolatedConstraint(name, READ_SETTINGS[name as keyof ReadSettings], value);
    if (expected)
      throw new TabboostError(
        'INVALID_OPTION',
        `The option ${name} must be ${expected}, not ${formatValue(value)}.`,
      );
  }
}
