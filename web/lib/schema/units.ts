// Numbers with a unit suffix, such as 39.1 mm.

import { isNumericMissingMarker } from '../base/literals/missing-markers.ts';
import { parseNumber } from '../base/literals/numbers.ts';
import { cleanText } from '../base/strings.ts';
import { countCells } from '../table/cell-counts.ts';
import type { RawColumn } from '../table/raw-column.ts';
import { forEachString } from '../table/string-array.ts';

const MEASUREMENT = /^(.{0,30}\d)\s?([\p{L}°℃℉][\p{L}/²³]{0,11})\.?$/u;
/**
 * If a larger fraction of cells lacks the unit, as with `10+ years` or a second unit, parsing would lose too
 * many.
 */
const MAX_OTHER_FRACTION = 0.02;

/** Splits cleaned `text` into number and unit. The unit is returned in lower case and singular. */
export function parseMeasurement(text: string): { number: string; unit: string } | undefined {
  const [, number, unit] = MEASUREMENT.exec(text) ?? [];
  if (!unit || Number.isNaN(parseNumber(number)) || !Number.isNaN(parseNumber(text))) return undefined;
  return { number, unit: unit.toLowerCase().replace(/([^/]{2})s$/, '$1') };
}

/** Returns the unit that nearly every non-missing cell has, if any. */
export function detectUnit(raw: RawColumn): string | undefined {
  const { frequencies, stringCount, numberCount } = countCells(raw);
  let nonMissingCount = stringCount + numberCount;
  const unitCounts = new Map<string, number>();
  forEachString(raw.dictionary, (sourceText, index) => {
    const text = cleanText(sourceText);
    const unit = parseMeasurement(text)?.unit;
    if (unit) unitCounts.set(unit, (unitCounts.get(unit) ?? 0) + frequencies[index]);
    else if (isNumericMissingMarker(text)) nonMissingCount -= frequencies[index];
  });
  return [...unitCounts].find(([, count]) => count > (1 - MAX_OTHER_FRACTION) * nonMissingCount)?.[0];
}

export function stripUnit(raw: RawColumn, unit: string): RawColumn {
  const dictionary: string[] = [];
  forEachString(raw.dictionary, (text) => {
    const measurement = parseMeasurement(cleanText(text));
    dictionary.push(measurement?.unit === unit ? measurement.number : text);
  });
  return { ...raw, dictionary };
}
