// Detects whether a column's decimal separator is a point or a comma.

import { type DecimalSeparator, parseNumberCandidates } from '../base/literals/numbers.ts';
import { cleanText } from '../base/strings.ts';
import {
  BOOLEAN_TAG,
  COMMA_TAG,
  formatRawValue,
  hasAmbiguousSeparator,
  PLAIN_TAG,
  type RawColumn,
} from '../table/raw-column.ts';
import { forEachString } from '../table/string-array.ts';

const DECISIVE_VOTE_MARGIN = 1000;

export interface NumberFormatDetection {
  /** The value of each dictionary entry under either decimal separator. */
  '.': Float64Array;
  ',': Float64Array;
  /** Set if the column's cells determine it. */
  decimalSeparator?: DecimalSeparator;
  /** A cell whose value depends on the decimal separator. */
  ambiguousExample?: string;
}

export function detectNumberFormat(raw: RawColumn, frequencies: Uint32Array): NumberFormatDetection {
  const [valuesWithPoint, valuesWithComma] = [
    new Float64Array(frequencies.length),
    new Float64Array(frequencies.length),
  ];
  let ambiguousExample: string | undefined;
  let votesForPoint = 0;
  forEachString(raw.dictionary, (text, index) => {
    const [withPoint, withComma] = frequencies[index]
      ? parseNumberCandidates(cleanText(text))
      : [Number.NaN, Number.NaN];
    const [failsWithPoint, failsWithComma] = [Number.isNaN(withPoint), Number.isNaN(withComma)];
    valuesWithPoint[index] = failsWithPoint ? withComma : withPoint;
    valuesWithComma[index] = failsWithComma ? withPoint : withComma;
    if (failsWithPoint !== failsWithComma)
      votesForPoint += failsWithComma ? frequencies[index] : -frequencies[index];
    else if (!failsWithPoint && withPoint !== withComma) ambiguousExample ??= cleanText(text);
  });

  const { values, typeTags = [] } = raw;
  let hasUngroupedThousands = false;
  let hasSmallIntegers = false;
  let zeroPaddedSeparator: DecimalSeparator | undefined;
  for (let row = 0; row < typeTags.length && Math.abs(votesForPoint) < DECISIVE_VOTE_MARGIN; row++) {
    const typeTag = typeTags[row];
    const value = values[row];
    if (typeTag === PLAIN_TAG) {
      if (Math.abs(value) >= 1000) hasUngroupedThousands = true;
      else if (Math.abs(value) >= 1) hasSmallIntegers = true;
    } else if (hasAmbiguousSeparator(value, typeTag)) {
      ambiguousExample ??= formatRawValue(value, typeTag);
      if (!zeroPaddedSeparator && Math.round(value * 1000) % 10 === 0)
        zeroPaddedSeparator = typeTag < COMMA_TAG ? '.' : ',';
    } else if (typeTag < BOOLEAN_TAG) votesForPoint += typeTag < COMMA_TAG ? 1 : -1;
  }

  let decimalSeparator: DecimalSeparator | undefined;
  if (votesForPoint) decimalSeparator = votesForPoint > 0 ? '.' : ',';
  // A source that writes 2500 without a thousands separator has none in 1.234 either.
  else if (ambiguousExample && hasUngroupedThousands) decimalSeparator = getSeparator(ambiguousExample);
  // A source that zero-pads the decimals of 1.200 would also have padded 950.
  else if (zeroPaddedSeparator && hasSmallIntegers) decimalSeparator = getOtherSeparator(zeroPaddedSeparator);
  return { '.': valuesWithPoint, ',': valuesWithComma, decimalSeparator, ambiguousExample };
}

export function getSeparator(text: string): DecimalSeparator {
  return /\d,\d/.test(text) ? ',' : '.';
}

export function getOtherSeparator(separator: DecimalSeparator): DecimalSeparator {
  return separator === '.' ? ',' : '.';
}
