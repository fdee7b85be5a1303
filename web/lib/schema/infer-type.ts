// Type inference for one column.

import { isDate, parseCompactDate } from '../base/literals/dates.ts';
import { isNumericMissingMarker } from '../base/literals/missing-markers.ts';
import { parseClockTime, parseNumber } from '../base/literals/numbers.ts';
import { quoteText } from '../base/messages.ts';
import { cleanText, splitCamelCase } from '../base/strings.ts';
import { type CellCounts, countCells, countParsedCells } from '../table/cell-counts.ts';
import type { ColumnKind } from '../table/column-kind.ts';
import { BOOLEAN_TAG, type RawColumn, STRING_TAG } from '../table/raw-column.ts';
import { forEachString, getString } from '../table/string-array.ts';
import { type DateFormatDetection, detectDateFormat } from './date-format.ts';
import { ROW_ID_NAME } from './identifier-names.ts';
import { detectNumberFormat, type NumberFormatDetection } from './number-format.ts';
import { detectUnit, parseMeasurement, stripUnit } from './units.ts';

const MAX_SAMPLED_STRINGS = 300;
/** Above this fraction of unparsable cells, a column is neither numbers nor dates. */
const MAX_INVALID_FRACTION = 0.2;
/** With fewer distinct values, such as 36 months and 60 months, categories work as well as numbers. */
const MIN_DISTINCT_MEASUREMENTS = 8;

/** The strings in a number or date column that fail to parse. */
export interface UnparsedCells {
  /** Standard missing-value markers. */
  missingMarkers: Set<string>;
  /** The cell count of all other strings, and up to four examples. */
  invalidCount: number;
  examples: string[];
}

export type InferredType =
  | {
      kind: 'number';
      detection: NumberFormatDetection;
      unparsed: UnparsedCells;
      isClockTime?: boolean;
      unit?: string;
    }
  | { kind: 'date'; detection: DateFormatDetection; unparsed: UnparsedCells }
  | { kind: 'category' | 'text'; reason?: string };

export function findUnparsedCells(
  raw: RawColumn,
  frequencies: Uint32Array,
  ...candidateValues: Float64Array[]
): UnparsedCells {
  const unparsed: UnparsedCells = { missingMarkers: new Set(), invalidCount: 0, examples: [] };
  for (let index = 0; index < frequencies.length; index++) {
    if (!frequencies[index] || !Number.isNaN(candidateValues[0][index])) continue;
    if (!candidateValues.every((parsedValues) => Number.isNaN(parsedValues[index]))) continue;
    const text = cleanText(getString(raw.dictionary, index));
    if (isNumericMissingMarker(text)) unparsed.missingMarkers.add(text);
    else {
      unparsed.invalidCount += frequencies[index];
      if (unparsed.examples.length < 4) unparsed.examples.push(text);
    }
  }
  return unparsed;
}

/** Returns cleaned strings from evenly spaced rows. */
function sampleStrings({ values, typeTags, dictionary }: RawColumn, stringCount: number): string[] {
  const rows: number[] = [];
  const step = Math.ceil(stringCount / MAX_SAMPLED_STRINGS);
  for (
    let row = stringCount ? (typeTags?.indexOf(STRING_TAG) ?? -1) : -1;
    row >= 0;
    row = typeTags?.indexOf(STRING_TAG, row + step) ?? -1
  )
    rows.push(row);
  const stride = Math.ceil(rows.length / MAX_SAMPLED_STRINGS);
  return rows
    .filter((_, index) => index % stride === 0)
    .map((row) => cleanText(getString(dictionary, values[row])));
}

function parseAsNumbers(raw: RawColumn, { frequencies }: CellCounts): InferredType & { kind: 'number' } {
  const detection = detectNumberFormat(raw, frequencies);
  return { kind: 'number', detection, unparsed: findUnparsedCells(raw, frequencies, detection['.']) };
}

function parseAsClockTimes(raw: RawColumn, { frequencies }: CellCounts): InferredType & { kind: 'number' } {
  const hours = new Float64Array(frequencies.length);
  forEachString(raw.dictionary, (text, index) => {
    hours[index] = parseClockTime(cleanText(text));
  });
  return {
    kind: 'number',
    detection: { '.': hours, ',': hours },
    unparsed: findUnparsedCells(raw, frequencies, hours),
    isClockTime: true,
  };
}

function parseAsDates(raw: RawColumn, { frequencies }: CellCounts): InferredType & { kind: 'date' } {
  const detection = detectDateFormat(raw, frequencies);
  return {
    kind: 'date',
    detection,
    unparsed: findUnparsedCells(raw, frequencies, ...Object.values(detection.timestamps)),
  };
}

/** Stops counting at `limit`. */
function countDistinctNumbers(
  { values, typeTags }: RawColumn,
  parsedValues: Float64Array,
  limit: number,
): number {
  const distinctValues = new Set<number>();
  for (let row = 0; row < values.length && distinctValues.size < limit; row++) {
    const value = typeTags?.[row] === STRING_TAG ? parsedValues[values[row]] : values[row];
    if (!Number.isNaN(value)) distinctValues.add(value);
  }
  return distinctValues.size;
}

/** Distinguishes numbers with a few invalid cells from categories such as 0, 1, 2 and 3+. */
function isMostlyNumeric(
  raw: RawColumn,
  counts: CellCounts,
  { detection, unparsed }: InferredType & { kind: 'number' },
): boolean {
  const numberCount = counts.numberCount + countParsedCells(counts.frequencies, detection['.']);
  const invalidCount = unparsed.invalidCount + counts.booleanCount + counts.timestampCount;
  if (!numberCount)
    return (
      !invalidCount && ![...unparsed.missingMarkers].some((marker) => /^(?:none|nil|unknown)$/i.test(marker))
    );
  const invalidFraction = invalidCount / (invalidCount + numberCount);
  if (invalidFraction <= 0.02) return true;
  const distinctCount = countDistinctNumbers(raw, detection['.'], 20);
  if (distinctCount >= 20 && unparsed.examples.length <= 2 && !counts.booleanCount) return true;
  return (
    invalidFraction <= MAX_INVALID_FRACTION &&
    (distinctCount >= 8 || distinctCount >= numberCount / 2 || invalidCount === 1)
  );
}

/** Returns the reason why an integer column holds codes rather than quantities, or undefined. */
function detectIntegerCodes(
  raw: RawColumn,
  counts: CellCounts,
  parsedValues: Float64Array,
): string | undefined {
  let zeroPaddedExample: string | undefined;
  let unsafeIntegerExample: string | undefined;
  let areIntegers = !counts.tagCounts.subarray(1, BOOLEAN_TAG).some(Boolean);
  let distinctCount = 0;
  if (!areIntegers) return undefined;
  forEachString(raw.dictionary, (sourceText, index) => {
    if (!areIntegers || Number.isNaN(parsedValues[index])) return;
    const text = cleanText(sourceText);
    areIntegers = /^\d+$/.test(text);
    distinctCount++;
    if (text.length > 1 && text[0] === '0') zeroPaddedExample ??= text;
    if (!Number.isSafeInteger(parsedValues[index])) unsafeIntegerExample ??= text;
  });
  if (!areIntegers) return undefined;
  if (zeroPaddedExample) return `has leading zeros, as in ${quoteText(zeroPaddedExample)}`;
  return unsafeIntegerExample &&
    (distinctCount <= counts.stringCount / 2 || ROW_ID_NAME.test(splitCamelCase(raw.name)))
    ? `has more digits than a number can keep, as in ${quoteText(unsafeIntegerExample)}`
    : undefined;
}

/** Whether the numbers are all YYYYMMDD, or are Excel serial dates in a column with a date-like name. */
function isNumericDateColumn(raw: RawColumn): boolean {
  const { values, typeTags } = raw;
  const isTrueForAll = (test: (value: number) => boolean): boolean =>
    values.every((value, row) => typeTags?.[row] === STRING_TAG || Number.isNaN(value) || test(value));
  const hasDateName = /(?:^|[^a-z])dat(?:e|um|etime)$|^date[^a-z]/.test(splitCamelCase(raw.name));
  if (hasDateName && isTrueForAll((value) => value >= 20_000 && value <= 60_000)) return true;
  return (
    isTrueForAll((value) => !Number.isNaN(parseCompactDate(value))) &&
    (hasDateName || countDistinctNumbers(raw, new Float64Array(), 4) >= 4)
  );
}

function inferStringType(raw: RawColumn, counts: CellCounts, sample: string[]): InferredType {
  let distinctCount = 0;
  for (let index = 0; index < counts.frequencies.length; index++)
    if (counts.frequencies[index]) distinctCount++;
  const meanWordCount = sample.reduce((sum, text) => sum + text.split(/\s+/, 50).length, 0) / sample.length;
  const meanLength = sample.reduce((sum, text) => sum + text.length, 0) / sample.length;
  const isFreeText = (meanWordCount >= 5 && meanLength >= 25) || meanLength >= 80;
  if (isFreeText && distinctCount > counts.stringCount / 2 && distinctCount >= 5) return { kind: 'text' };
  // Nearly unique values carry no signal, and encoding so many categories would take longer than the read.
  if (distinctCount > 20_000 && distinctCount > 0.95 * raw.values.length) return { kind: 'text' };
  if (distinctCount > 100_000 && distinctCount > 0.95 * counts.stringCount) return { kind: 'text' };
  return { kind: 'category' };
}

export function inferColumnType(raw: RawColumn, explicitKind?: ColumnKind): InferredType {
  if (explicitKind === 'category' || explicitKind === 'text') return { kind: explicitKind };
  const counts = countCells(raw);
  if (explicitKind === 'date') return parseAsDates(raw, counts);
  const sampled = sampleStrings(raw, counts.stringCount);
  const sample = sampled.filter((text) => !isNumericMissingMarker(text));
  const nonStringCount = counts.numberCount + counts.timestampCount + counts.booleanCount;
  const estimatedStringCount = (counts.stringCount * sample.length) / (sampled.length || 1);
  /**
   * Estimates from the sample the fraction of cells that parse as one kind, to avoid a full pass for unlikely
   * kinds.
   */
  const estimateFraction = (typedCount: number, isParsable: (text: string) => boolean): number =>
    (typedCount + (estimatedStringCount * sample.filter(isParsable).length) / (sample.length || 1)) /
    (nonStringCount + estimatedStringCount || 1);

  const clockTimeFraction = estimateFraction(0, (text) => !Number.isNaN(parseClockTime(text)));
  const dateFraction = estimateFraction(counts.timestampCount, isDate);
  if (clockTimeFraction > Math.max(dateFraction, 1 - MAX_INVALID_FRACTION))
    return parseAsClockTimes(raw, counts);
  const measurements = sample.filter(parseMeasurement);
  const mayHaveUnit = explicitKind === 'number' || new Set(measurements).size >= MIN_DISTINCT_MEASUREMENTS;
  const unit = mayHaveUnit ? detectUnit(raw) : undefined;
  if (unit) return { ...parseAsNumbers(stripUnit(raw, unit), counts), unit };
  if (explicitKind === 'number') return parseAsNumbers(raw, counts);
  if (dateFraction > 0.5) {
    const inferred = parseAsDates(raw, counts);
    const parsedCount = Math.max(
      ...[...new Set(Object.values(inferred.detection.timestamps))].map((timestamps) =>
        countParsedCells(counts.frequencies, timestamps),
      ),
    );
    const invalidCount = inferred.unparsed.invalidCount + counts.booleanCount;
    if (invalidCount <= MAX_INVALID_FRACTION * (invalidCount + parsedCount + counts.timestampCount))
      return inferred;
  }

  const numberFraction = estimateFraction(counts.numberCount, (text) => !Number.isNaN(parseNumber(text)));
  if (numberFraction > 0.3 || new Set(sample).size <= 2) {
    const inferred = parseAsNumbers(raw, counts);
    if (isMostlyNumeric(raw, counts, inferred)) {
      const reason = sample.length ? detectIntegerCodes(raw, counts, inferred.detection['.']) : undefined;
      if (reason) return { ...inferStringType(raw, counts, sample), reason } as InferredType;
      return counts.numberCount && !sample.length && isNumericDateColumn(raw)
        ? parseAsDates(raw, counts)
        : inferred;
    }
  }
  const reason =
    mayHaveUnit && measurements.length > sample.length / 2
      ? `has numbers such as ${quoteText(measurements[0])}, but not all in one unit`
      : undefined;
  return { ...inferStringType(raw, counts, sample), reason } as InferredType;
}
