// Schema inference: infers each column's type on its own, then resolves ambiguous formats from the other
// columns.

import { createNameFinder, createUnknownColumnError } from '../base/column-names.ts';
import type { DateOrder } from '../base/literals/dates.ts';
import { isMissingMarker } from '../base/literals/missing-markers.ts';
import type { DecimalSeparator } from '../base/literals/numbers.ts';
import { formatCount, formatList, quoteText } from '../base/messages.ts';
import { cleanText } from '../base/strings.ts';
import { TabboostError } from '../errors.ts';
import type { ReadSettings } from '../readers/options.ts';
import { countCells } from '../table/cell-counts.ts';
import { toStringColumn } from '../table/column-builder.ts';
import type { ColumnKind } from '../table/column-kind.ts';
import type { RawColumn } from '../table/raw-column.ts';
import type { RawTable } from '../table/raw-table.ts';
import { forEachString, getStringCount } from '../table/string-array.ts';
import { parseCategoryColumn } from './categories.ts';
import { describeColumn } from './column-info.ts';
import { applyMissingValues } from './custom-missing.ts';
import { formatDateOrderQuestion } from './date-format.ts';
import { markExclusion } from './exclusions.ts';
import { findUnparsedCells, type InferredType, inferColumnType, type UnparsedCells } from './infer-type.ts';
import { getSeparator } from './number-format.ts';
import type { LocaleFormat, TypedColumn } from './typed-column.ts';
import type { TypedTable } from './typed-table.ts';

const DATE_ORDER_NAMES: Record<DateOrder, string> = {
  dmy: 'day first',
  mdy: 'month first',
  ymd: 'year first',
};

/** Yields after each column, for time slicing. */
export function* inferSchema(source: RawTable, settings: ReadSettings): Generator<void, TypedTable> {
  const missingValues = settings.missing?.map((marker) => cleanText(String(marker)));
  if (source.matrix && missingValues?.length) {
    const message =
      'The option missing does not apply to a matrix, LibSVM or IDX. Write missing cells as NaN.';
    throw new TabboostError('INCOMPATIBLE_OPTIONS', message);
  }
  const rawColumns = source.columns.map((raw) => applyMissingValues(raw, missingValues));
  const { kinds, verbatim } = resolveExplicitKinds(rawColumns, settings);
  const inferredTypes: InferredType[] = [];
  for (const [columnIndex, raw] of rawColumns.entries()) {
    inferredTypes.push(inferColumnType(raw, kinds.get(columnIndex)));
    yield;
  }

  const locale = resolveTableLocale(inferredTypes, settings);
  const table: TypedTable = {
    ...source,
    columns: [],
    columnInfos: [],
    notes: [...source.notes],
    locale,
    missingValues,
    questions: [],
  };
  const numericMissingMarkers = new Set(
    inferredTypes.flatMap((inferred) =>
      'unparsed' in inferred ? [...inferred.unparsed.missingMarkers] : [],
    ),
  );
  for (const [columnIndex, raw] of rawColumns.entries()) {
    const inferred = inferredTypes[columnIndex];
    let column: TypedColumn;
    if (inferred.kind === 'number') column = resolveNumberFormat(raw, inferred, settings, table);
    else if (inferred.kind === 'date') column = resolveDateFormat(raw, inferred, settings, table);
    else if (inferred.kind === 'text') column = parseTextColumn(raw);
    else {
      if (inferred.reason)
        table.notes.push(`${quoteText(raw.name)} ${inferred.reason}, so it is read as categories.`);
      column = parseCategoryColumn(
        raw,
        { numericMissingMarkers, verbatim: verbatim.has(columnIndex) },
        table.notes,
      );
    }
    const info = describeColumn(column);
    const invalidCount = 'unparsed' in inferred ? inferred.unparsed.invalidCount : 0;
    const invalidRate = invalidCount
      ? invalidCount / (invalidCount + source.rowCount - info.missing)
      : undefined;
    table.columns.push({ ...column, isKindExplicit: kinds.has(columnIndex), invalidRate });
    table.columnInfos.push(info);
    yield;
  }
  table.notes.push(...createLocaleNotes(table.columns));
  for (const [columnIndex, column] of table.columns.entries()) {
    markExclusion(table, columnIndex);
    if (column.exclusionNote) table.notes.push(column.exclusionNote);
    yield;
  }
  return table;
}

function resolveExplicitKinds(
  rawColumns: RawColumn[],
  settings: ReadSettings,
): { kinds: Map<number, ColumnKind>; verbatim: Set<number> } {
  const names = rawColumns.map((raw) => raw.name);
  const findIndex = createNameFinder(names);
  const requireIndex = (option: string, name: string): number => {
    const columnIndex = findIndex(name);
    if (columnIndex === undefined) throw createUnknownColumnError(option, name, names);
    return columnIndex;
  };
  const verbatim = new Set(settings.verbatim?.map((name) => requireIndex('verbatim', String(name))));
  const kinds = new Map(
    Object.entries(settings.kinds ?? {}).map(([name, kind]) => [requireIndex('kinds', name), kind]),
  );
  for (const columnIndex of verbatim) kinds.set(columnIndex, 'category');
  return { kinds, verbatim };
}

function resolveTableLocale(inferredTypes: InferredType[], settings: ReadSettings): LocaleFormat {
  const separators = new Set<DecimalSeparator>();
  const orders = new Set<DateOrder>();
  for (const inferred of inferredTypes) {
    if (inferred.kind === 'number' && inferred.detection.decimalSeparator)
      separators.add(inferred.detection.decimalSeparator);
    if (inferred.kind === 'date' && inferred.detection.orders.length === 1)
      orders.add(inferred.detection.orders[0]);
  }
  const getOnlyElement = <T>(set: Set<T>): T | undefined => (set.size === 1 ? [...set][0] : undefined);
  return {
    decimalSeparator: settings.decimal ?? getOnlyElement(separators),
    dateOrder: settings.dateOrder ?? getOnlyElement(orders),
  };
}

function addInvalidCellNote(
  raw: RawColumn,
  { invalidCount, examples }: UnparsedCells,
  noun: string,
  notes: string[],
): void {
  if (!invalidCount) return;
  const [verb, subject] = invalidCount === 1 ? ['is', `no ${noun}`] : ['are', `no ${noun}s`];
  notes.push(
    `${quoteText(raw.name)}: ${formatCount(invalidCount, 'cell')} that ${verb} ${subject} ${verb} read as missing, such as ${formatList(examples.slice(0, 3))}.`,
  );
}

function resolveNumberFormat(
  raw: RawColumn,
  inferred: InferredType & { kind: 'number' },
  settings: ReadSettings,
  table: TypedTable,
): TypedColumn {
  const { decimalSeparator: detectedSeparator, ambiguousExample } = inferred.detection;
  const knownSeparator =
    settings.decimal ?? detectedSeparator ?? (ambiguousExample ? table.locale.decimalSeparator : undefined);
  // A semicolon delimiter supports a decimal comma, but is too weak to make 1.234 a thousand.
  const hintedSeparator =
    ambiguousExample && getSeparator(ambiguousExample) === ',' ? table.decimalHint : undefined;
  const decimalSeparator = knownSeparator ?? hintedSeparator;
  const isFormatAmbiguous = Boolean(ambiguousExample) && !knownSeparator;
  if (
    ambiguousExample &&
    isFormatAmbiguous &&
    (getSeparator(ambiguousExample) === ',' || table.decimalHint)
  ) {
    const role =
      getSeparator(ambiguousExample) === (decimalSeparator ?? '.')
        ? 'the decimal mark'
        : 'a thousands separator';
    table.notes.push(
      `${quoteText(raw.name)}: ${quoteText(ambiguousExample)} is ambiguous, and its "${getSeparator(ambiguousExample)}" is read as ${role}. The option decimal changes that.`,
    );
  }
  if (inferred.isClockTime)
    table.notes.push(`${quoteText(raw.name)} holds clock times, which are read as hours.`);
  const { unit } = inferred;
  if (unit)
    table.notes.push(`${quoteText(raw.name)} is read as numbers, without the unit ${quoteText(unit)}.`);
  addInvalidCellNote(raw, inferred.unparsed, 'number', table.notes);
  const parsedValues = inferred.detection[decimalSeparator ?? '.'];
  return {
    raw,
    kind: 'number',
    parsedValues,
    categories: [],
    locale: { decimalSeparator },
    unit,
    isFormatAmbiguous,
  };
}

function resolveDateFormat(
  raw: RawColumn,
  inferred: InferredType & { kind: 'date' },
  settings: ReadSettings,
  table: TypedTable,
): TypedColumn {
  const { timestamps, orders, ambiguousExample = '' } = inferred.detection;
  const consistentOrder =
    orders.length === 1 ? orders[0] : orders.find((order) => order === table.locale.dateOrder);
  const dateOrder = orders.length ? (settings.dateOrder ?? consistentOrder) : undefined;
  const isFormatAmbiguous = orders.length > 0 && !dateOrder;
  const parsedValues = timestamps[dateOrder ?? orders[0] ?? 'dmy'];
  if (isFormatAmbiguous) {
    const message = formatDateOrderQuestion(raw.name, ambiguousExample, orders);
    table.questions.push({ column: raw.name, option: 'dateOrder', choices: orders, message });
    table.notes.push(message);
  } else {
    const unparsed = dateOrder
      ? findUnparsedCells(raw, countCells(raw).frequencies, parsedValues)
      : inferred.unparsed;
    addInvalidCellNote(raw, unparsed, 'date', table.notes);
  }
  if (countCells(raw).numberCount)
    table.notes.push(`${quoteText(raw.name)} holds numbers that are read as dates.`);
  return { raw, kind: 'date', parsedValues, categories: [], locale: { dateOrder }, isFormatAmbiguous };
}

function parseTextColumn(source: RawColumn): TypedColumn {
  const raw = toStringColumn(source);
  const parsedValues = new Float64Array(getStringCount(raw.dictionary));
  forEachString(raw.dictionary, (text, index) => {
    parsedValues[index] = isMissingMarker(text.trim()) ? Number.NaN : index;
  });
  return { raw, kind: 'text', parsedValues, categories: [], locale: {} };
}

function createLocaleNotes(columns: TypedColumn[]): string[] {
  const createNote = (predicate: (column: TypedColumn) => boolean, prefix: string): string[] => {
    const names = columns
      .filter((column) => !column.isFormatAmbiguous && predicate(column))
      .map(({ raw }) => raw.name);
    return names.length ? [`${prefix} in ${formatList(names)}.`] : [];
  };
  return [
    ...createNote(({ locale }) => locale.decimalSeparator === ',', 'Numbers are read with a decimal comma'),
    ...Object.entries(DATE_ORDER_NAMES).flatMap(([order, name]) =>
      createNote(({ locale }) => locale.dateOrder === order, `Dates are read ${name}`),
    ),
  ];
}
