// Parses a column of new data as the kind and format that a model recorded in training.

import { parseBoolean } from '../base/literals/booleans.ts';
import { type DecimalSeparator, parseClockTime } from '../base/literals/numbers.ts';
import { cleanText } from '../base/strings.ts';
import { TabboostError } from '../errors.ts';
import { countCells } from '../table/cell-counts.ts';
import type { ColumnFormat } from '../table/column-format.ts';
import type { ColumnSpec } from '../table/encoded-data.ts';
import type { RawColumn } from '../table/raw-column.ts';
import { forEachString } from '../table/string-array.ts';
import { createCategoryLookup, parseWithCategories } from './category-lookup.ts';
import { applyMissingValues } from './custom-missing.ts';
import { detectDateFormat, formatDateOrderQuestion } from './date-format.ts';
import { detectNumberFormat, getOtherSeparator, getSeparator } from './number-format.ts';
import type { LocaleFormat, ParsedColumn, TypedColumn } from './typed-column.ts';
import { detectUnit, stripUnit } from './units.ts';

/** Columns to encode. One that went through schema inference also has its inferred kind and format. */
export interface ColumnSource {
  rowCount: number;
  names: readonly string[];
  getColumn(columnIndex: number): Pick<TypedColumn, 'raw'> & Partial<TypedColumn>;
  locale?: LocaleFormat;
  decimalHint?: DecimalSeparator;
}

type ParsedColumnWithUnit = ParsedColumn & Pick<TypedColumn, 'unit'>;

const NO_PARSED_VALUES = /* @__PURE__ */ new Float64Array();

/**
 * Chooses the decimal separator when the new data does not determine whether `ambiguousExample`, such as
 * 1.234, has decimals.
 */
function resolveAmbiguousSeparator(
  ambiguousExample: string | undefined,
  { magnitude, decimalSeparator = '.' }: ColumnFormat,
  source: ColumnSource,
): DecimalSeparator {
  if (!ambiguousExample) return decimalSeparator;
  const separator = getSeparator(ambiguousExample);
  if (magnitude === 'small') return separator;
  if (!source.decimalHint) return decimalSeparator;
  if (magnitude === 'whole') return getOtherSeparator(separator);
  return separator === source.decimalHint ? separator : decimalSeparator;
}

function parseNumbersWithFormat(
  raw: RawColumn,
  format: ColumnFormat,
  source: ColumnSource,
): ParsedColumnWithUnit {
  if (!raw.typeTags) return { raw, kind: 'number', parsedValues: NO_PARSED_VALUES, locale: {} };
  const unit = detectUnit(raw);
  const acceptedUnit = format.unit ?? unit;
  const detection = detectNumberFormat(
    acceptedUnit ? stripUnit(raw, acceptedUnit) : raw,
    countCells(raw).frequencies,
  );
  const decimalSeparator =
    detection.decimalSeparator ??
    source.locale?.decimalSeparator ??
    resolveAmbiguousSeparator(detection.ambiguousExample, format, source);
  const parsedValues = detection[decimalSeparator];
  forEachString(raw.dictionary, (sourceText, index) => {
    if (!Number.isNaN(parsedValues[index])) return;
    const text = cleanText(sourceText);
    parsedValues[index] = /^(?:true|false)$/i.test(text) ? Number(parseBoolean(text)) : parseClockTime(text);
  });
  return { raw, kind: 'number', parsedValues, locale: { decimalSeparator }, unit };
}

function parseDatesWithFormat(
  raw: RawColumn,
  format: ColumnFormat,
  source: ColumnSource,
): ParsedColumnWithUnit {
  const {
    timestamps,
    orders,
    ambiguousExample = '',
  } = detectDateFormat(raw, countCells(raw).frequencies, format.dateOrder);
  const knownOrder = [source.locale?.dateOrder, format.dateOrder].find(
    (order) => order && orders.includes(order),
  );
  if (orders.length > 1 && !knownOrder)
    throw new TabboostError('AMBIGUOUS_DATA', formatDateOrderQuestion(raw.name, ambiguousExample, orders));
  return { raw, kind: 'date', parsedValues: timestamps[knownOrder ?? orders[0] ?? 'dmy'], locale: {} };
}

export function parseColumnWithSpec(
  source: ColumnSource,
  columnIndex: number,
  spec: ColumnSpec,
): ParsedColumnWithUnit {
  const { format } = spec;
  const column = source.getColumn(columnIndex);
  if (spec.kind === 'category')
    return parseWithCategories(column.raw, createCategoryLookup(spec.categories, format));
  const raw = applyMissingValues(column.originalRaw ?? column.raw, format.missingValues);
  // Schema inference alone never reads 24/03/05 as year-first.
  const isAlreadyParsed =
    column.kind === spec.kind && !column.isFormatAmbiguous && format.dateOrder !== 'ymd';
  if (isAlreadyParsed && (!format.unit || column.unit === format.unit))
    return { ...(column as TypedColumn), raw };
  return (spec.kind === 'date' ? parseDatesWithFormat : parseNumbersWithFormat)(raw, format, source);
}
