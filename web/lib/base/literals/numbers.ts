// Parsing of formatted numbers: thousands separators, decimal commas, currency symbols and accounting
// negatives.

export type DecimalSeparator = '.' | ',';

const SIGN = '[-+−–]';
const CURRENCY_OR_PERCENT =
  '[A-Z]{0,2}\\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|CZK|kr\\.?|Rs\\.?|zł|Kč';
const FORMATTED_NUMBER = new RegExp(
  `^(\\()?(${SIGN})? ?(?:${CURRENCY_OR_PERCENT})? ?(\\()?(${SIGN})? ?([.,]?\\d(?:[\\d.,'’ ]*\\d)?\\.?)` +
    `(?:[eE](${SIGN}?\\d+))?(-)?(\\))? ?(?:${CURRENCY_OR_PERCENT})?(\\))?$`,
  'u',
);
// Groups of three, or India's groups of two before the last three.
const DECIMAL_POINT_DIGITS = /^(?:\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/;
const DECIMAL_COMMA_DIGITS = /^(?:\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?$/;
const INFINITY = /^([-+−]?)(?:inf|infinity|∞)$/i;
const MAX_NUMBER_LENGTH = 400;

/**
 * Returns the value of cleaned `text` with a decimal point and with a decimal comma. Each is NaN if that
 * parse fails.
 */
export function parseNumberCandidates(text: string): [number, number] {
  // NFKC converts full-width digits and Unicode spaces to ASCII. It would also convert 2² to 22, hence the
  // \p{No} test.
  const parts =
    text.length <= MAX_NUMBER_LENGTH &&
    !/\p{No}/u.test(text) &&
    FORMATTED_NUMBER.exec(
      /[^ -~]/.test(text) ? text.normalize('NFKC').replace(/\s+/g, ' ') : text.replace(/ {2,}/g, ' '),
    );
  if (!parts) {
    const sign = INFINITY.exec(text)?.[1];
    const value = sign === undefined ? Number.NaN : isMinus(sign) ? -Infinity : Infinity;
    return [value, value];
  }
  const [, open, sign, innerOpen, innerSign, digits, exponent, trailingSign, innerClose, close] = parts;
  const isParenthesized = Boolean(open ?? innerOpen);
  if (isParenthesized !== Boolean(close ?? innerClose)) return [Number.NaN, Number.NaN];
  const factor = isParenthesized || isMinus(sign ?? innerSign ?? trailingSign) ? -1 : 1;
  const power = exponent ? `e${exponent.replace(/[−–]/, '-')}` : '';
  return [
    DECIMAL_POINT_DIGITS.test(digits) ? factor * Number(digits.replace(/[^\d.]/g, '') + power) : Number.NaN,
    DECIMAL_COMMA_DIGITS.test(digits)
      ? factor * Number(digits.replace(/[^\d,]/g, '').replace(',', '.') + power)
      : Number.NaN,
  ];
}

function isMinus(sign: string | undefined): boolean {
  return Boolean(sign) && sign !== '+';
}

/** Parses cleaned `text` when the decimal separator is unknown. A decimal point takes precedence. */
export function parseNumber(text: string): number {
  const [withPoint, withComma] = parseNumberCandidates(text);
  return Number.isNaN(withPoint) ? withComma : withPoint;
}

/** Parses a time of day or a duration, such as 18:30, 6:30 pm or 18.30.00, into hours. */
export function parseClockTime(text: string): number {
  const parts =
    /^(\d{1,3})(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?|\.([0-5]\d)\.([0-5]\d))\s?(?:([ap])\.?m\.?)?$/i.exec(
      text,
    );
  if (!parts) return Number.NaN;
  const minutes = Number(parts[2] ?? parts[4]) + Number(parts[3] ?? parts[5] ?? 0) / 60;
  return to24Hour(Number(parts[1]), parts[6]) + minutes / 60;
}

export function to24Hour(hour: number, meridiem: string | undefined): number {
  return meridiem ? (hour % 12) + (meridiem.toLowerCase() === 'p' ? 12 : 0) : hour;
}
