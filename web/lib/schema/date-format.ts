// Detects the order of day, month and year in a column of dates.

import { DATE_ORDERS, type DateOrder, parseDate } from '../base/literals/dates.ts';
import { quoteText } from '../base/messages.ts';
import { cleanText } from '../base/strings.ts';
import type { RawColumn } from '../table/raw-column.ts';
import { forEachString } from '../table/string-array.ts';

const ORDER_DEPENDENT_DATE = /^(?:[a-z]+\.?,?\s+|[\d:]+(?: ?[ap]m)?\s+)?\d\d?[-/.] ?\d\d?[-/.]/i;

export interface DateFormatDetection {
  /**
   * The timestamp of each dictionary entry under each order. They share one array if no entry depends on the
   * order.
   */
  timestamps: Record<DateOrder, Float64Array>;
  /** The orders that are consistent with the cells. Empty if no cell depends on the order. */
  orders: DateOrder[];
  /** A cell whose value depends on the order. */
  ambiguousExample?: string;
}

export function detectDateFormat(
  raw: RawColumn,
  frequencies: Uint32Array,
  trainingOrder?: DateOrder,
): DateFormatDetection {
  const dmy = new Float64Array(frequencies.length).fill(Number.NaN);
  const timestamps = { dmy, mdy: dmy, ymd: dmy };
  const parsedCounts = { dmy: 0, mdy: 0, ymd: 0 };
  let parsableCount = 0;
  let ambiguousExample: string | undefined;
  forEachString(raw.dictionary, (sourceText, index) => {
    if (!frequencies[index]) return;
    const text = cleanText(sourceText);
    const dayFirst = parseDate(text, 'dmy');
    if (!ORDER_DEPENDENT_DATE.test(text)) {
      dmy[index] = timestamps.mdy[index] = timestamps.ymd[index] = dayFirst;
      return;
    }
    if (timestamps.mdy === dmy) Object.assign(timestamps, { mdy: dmy.slice(), ymd: dmy.slice() });
    let isParsable = false;
    for (const order of DATE_ORDERS) {
      timestamps[order][index] = order === 'dmy' ? dayFirst : parseDate(text, order);
      if (Number.isNaN(timestamps[order][index])) continue;
      parsedCounts[order] += frequencies[index];
      isParsable = true;
    }
    if (!isParsable) return;
    parsableCount += frequencies[index];
    if (dayFirst !== timestamps.mdy[index]) ambiguousExample ??= text;
  });
  if (!parsableCount) return { timestamps, orders: [] };

  const maxParsedCount = Math.max(parsedCounts.dmy, parsedCounts.mdy, parsedCounts.ymd);
  // Up to 2% of cells in another order are typos. With more, the column has mixed orders.
  if (maxParsedCount < 0.98 * parsableCount) return { timestamps, orders: ['dmy', 'mdy'], ambiguousExample };
  let orders = DATE_ORDERS.filter((order) => parsedCounts[order] === maxParsedCount);
  if (trainingOrder === 'ymd' && orders.includes(trainingOrder))
    return { timestamps, orders: [trainingOrder], ambiguousExample };
  // A two-digit year commonly comes first only with hyphens, and only day-first dates use dots.
  if (orders.length > 1 && !ambiguousExample?.includes('-'))
    orders = orders.filter((order) => order !== 'ymd');
  if (orders[0] === 'dmy' && /^\d+\./.test(ambiguousExample ?? '')) orders = ['dmy'];
  return { timestamps, orders: ambiguousExample || orders[0] === 'ymd' ? orders : [], ambiguousExample };
}

export function formatDateOrderQuestion(
  column: string,
  example: string,
  orders: readonly DateOrder[],
): string {
  return (
    `The dates in ${quoteText(column)} are ambiguous: the column does not show whether ${quoteText(example)} has the day or ` +
    `the month first. Read the data with the option dateOrder set to ${orders.map(quoteText).join(' or ')}.`
  );
}
