// The JavaScript parser of tabboost's model file. The engine saves the file's JSON as three lines: the header,
// the details and the trees. Only the engine decodes the trees.
import { TabboostError } from '../errors.ts';
import { parseColumnFormat } from '../table/column-format.ts';
import {
  COLUMN_KINDS,
  type ColumnSpec,
  type DataSpec,
  type Label,
  TASKS,
  type Task,
} from '../table/encoded-data.ts';

export type Details = Record<string, unknown>;

type StoredColumn = Pick<ColumnSpec, 'name' | 'kind'> & { categories?: string[]; reading?: string };

export interface ModelHeader {
  format: string;
  version: number;
  task: Task;
  targets: string[];
  classes: Label[];
  offset: string;
  columns: StoredColumn[];
  details: Details;
}

/** Only the engine can verify `summary`, because it is derived from the trees. */
export interface SavedModelHeader extends ModelHeader {
  summary: { link: string; outputs: number; rounds: number; trees: number; layers: number };
}

type ModelFile = SavedModelHeader & { trees: string };

const FORMAT_VERSION = 1;
const NEWLINE = 10;

const isString = (value: unknown): boolean => typeof value === 'string';
const isLabel = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);
const isArrayOf = (value: unknown, isElement: (element: never) => boolean): boolean =>
  Array.isArray(value) && (value as never[]).every(isElement);

/** Returns undefined if `parse` throws. */
function tryParse<Parsed>(parse: () => Parsed): Parsed | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

function isValidColumn(column: StoredColumn | null): boolean {
  if (!column) return false;
  const storedFormat = column.reading ?? '';
  return (
    isString(column.name) &&
    COLUMN_KINDS.includes(column.kind) &&
    isArrayOf(column.categories ?? [], isString) &&
    isString(storedFormat) &&
    tryParse(() => parseColumnFormat(storedFormat)) !== undefined
  );
}

/** Returns an error message, or undefined if the parsed file is valid. */
function findValidationError(parsed: ModelFile | null | undefined): string | undefined {
  if (parsed?.format !== 'tabboost')
    return "This is not a complete tabboost model file. For other libraries' files, use loadModel from 'tabboost'.";
  if (parsed.version > FORMAT_VERSION)
    return `The model file has format version ${parsed.version}, and this release reads up to ${FORMAT_VERSION}. Open it with a newer tabboost.`;
  const isMemberValid = {
    version: parsed.version === FORMAT_VERSION,
    task: TASKS.includes(parsed.task),
    targets: isArrayOf(parsed.targets, isString),
    classes: isArrayOf(parsed.classes, isLabel),
    columns: isArrayOf(parsed.columns, isValidColumn),
    offset: isString(parsed.offset),
    details: typeof parsed.details === 'object' && parsed.details !== null && !Array.isArray(parsed.details),
    trees: isString(parsed.trees),
  };
  const [invalidMember] = Object.entries(isMemberValid).find(([, isValid]) => !isValid) ?? [];
  return invalidMember && `Invalid model: "${invalidMember}" is absent or malformed.`;
}

/** Returns the byte range of the second line, with its newline. */
function findDetailsLine(file: Uint8Array): [start: number, end: number] {
  const start = file.indexOf(NEWLINE) + 1;
  return [start, file.indexOf(NEWLINE, start) + 1];
}

/** Parses the first two lines of a file that the engine has saved, without validation. `trees` is empty. */
export function parseTrustedHeader(file: Uint8Array): ModelFile {
  const [, end] = findDetailsLine(file);
  return JSON.parse(`${new TextDecoder('utf-8', { fatal: true }).decode(file.subarray(0, end))}"trees":""}`);
}

/** Returns undefined unless the first two lines are a valid header and details. */
export function tryParseHeader(file: Uint8Array): SavedModelHeader | undefined {
  const header = tryParse(() => parseTrustedHeader(file));
  return findValidationError(header) ? undefined : header;
}

/** Parses and validates a whole file, in any layout. `trees` is base64. */
export function parseModelFile(file: Uint8Array): { header: ModelHeader; trees: string } {
  const parsed = tryParse(() => JSON.parse(new TextDecoder().decode(file)));
  const message = findValidationError(parsed);
  if (message) throw new TabboostError('INVALID_MODEL', message);
  const { trees, ...header } = parsed;
  return { header, trees };
}

export function createDataSpec({ columns, task, classes, targets }: ModelHeader): DataSpec {
  const schema = columns.map(({ name, kind, categories, reading }) => ({
    name,
    kind,
    categories: categories ?? [],
    format: parseColumnFormat(reading),
  }));
  return { schema, task, classes, targetNames: targets };
}

/** Returns a copy of a file that the engine has saved, with other details. */
export function replaceDetails(file: Uint8Array, details: Details): Uint8Array<ArrayBuffer> {
  const [start, end] = findDetailsLine(file);
  const line = new TextEncoder().encode(`"details":${JSON.stringify(details)},\n`);
  const copy = new Uint8Array(file.length - (end - start) + line.length);
  copy.set(file.subarray(0, start));
  copy.set(line, start);
  copy.set(file.subarray(end), start + line.length);
  return copy;
}

/** The engine's JSON parser rejects lone surrogates, so they become U+FFFD, as they do in column names. */
export function serializeForEngine(details: Details): string {
  // The first alternative skips every other escape sequence, such as an escaped backslash.
  return JSON.stringify(details).replace(
    /(\\[^u])|\\ud[89a-f]../g,
    (_, otherEscape) => otherEscape ?? '\uFFFD',
  );
}
