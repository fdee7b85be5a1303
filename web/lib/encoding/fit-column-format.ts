// Derives from a training column the `ColumnFormat` that the model stores.

import { createUniqueIndex } from '../base/column-names.ts';
import { cleanText, foldCase } from '../base/strings.ts';
import type { TypedColumn } from '../schema/typed-column.ts';
import type { ColumnFormat } from '../table/column-format.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import { forEachString } from '../table/string-array.ts';

const MAX_MAGNITUDE_SAMPLE_ROWS = 20_000;

/** Rounds to two significant digits, so that the rate does not disclose exact counts. */
export function roundRate(rate: number | undefined): number | undefined {
  return rate && Number(rate.toPrecision(2));
}

function findAliases({ raw, parsedValues, categories }: TypedColumn): ColumnFormat['aliases'] {
  const aliases = new Map<string, string>();
  let caseFoldedIndex: Map<string, number | undefined> | undefined;
  forEachString(raw.dictionary, (text, index) => {
    const category = categories[parsedValues[index]];
    if (category === undefined || category === text || category === cleanText(text)) return;
    caseFoldedIndex ??= createUniqueIndex(categories.map(foldCase));
    if (caseFoldedIndex.get(foldCase(text)) === undefined) aliases.set(cleanText(text), category);
  });
  return aliases.size ? [...aliases] : undefined;
}

/** Returns the fields by which `parseColumnWithSpec` decides whether 1.234 in new data has decimals. */
function fitNumberFormat({ locale }: TypedColumn, cells: NumericArray, activeRows: Uint8Array): ColumnFormat {
  let areIntegers = true;
  let maxAbsoluteValue = 0;
  for (let row = 0, sampledCount = 0; row < cells.length && sampledCount < MAX_MAGNITUDE_SAMPLE_ROWS; row++) {
    if (!activeRows[row] || !Number.isFinite(cells[row])) continue;
    sampledCount++;
    areIntegers &&= Number.isInteger(cells[row]);
    maxAbsoluteValue = Math.max(maxAbsoluteValue, Math.abs(cells[row]));
  }
  if (maxAbsoluteValue < 100) return areIntegers ? {} : { magnitude: 'small' };
  return {
    magnitude: areIntegers ? 'whole' : undefined,
    decimalSeparator: locale.decimalSeparator === ',' ? ',' : undefined,
  };
}

/** `cells` is `decodeColumn(column)`. */
export function fitColumnFormat(
  column: TypedColumn,
  cells: NumericArray,
  activeRows: Uint8Array,
): ColumnFormat {
  return {
    dateOrder: column.locale.dateOrder,
    unit: column.unit,
    aliases: column.kind === 'category' ? findAliases(column) : undefined,
    ...(column.kind === 'number' && fitNumberFormat(column, cells, activeRows)),
  };
}
