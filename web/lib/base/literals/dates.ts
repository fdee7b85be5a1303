// Parsing of dates into Unix timestamps in milliseconds. A time without a zone is UTC, so the result does not
// depend on the host's time zone.

import { to24Hour } from './numbers.ts';

export type DateOrder = 'dmy' | 'mdy' | 'ymd';
export const DATE_ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd'];

const HOUR_MILLISECONDS = 3_600_000;
const DAY_MILLISECONDS = 24 * HOUR_MILLISECONDS;

// English, German, French, Spanish, Italian, Portuguese and Dutch. Prefixes match too.
const MONTH_NAMES = [
  'january januar jänner janvier enero gennaio janeiro januari',
  'february februar février febrero febbraio fevereiro februari',
  'march märz mrz mars marzo março maart mrt',
  'april avril abril aprile',
  'may mai mayo maggio maio mei',
  'june juni juin junio giugno junho',
  'july juli juillet julio luglio julho',
  'august août agosto augustus',
  'september septembre septiembre settembre setembro',
  'october oktober octobre octubre ottobre outubro',
  'november novembre noviembre novembro',
  'december dezember décembre diciembre dicembre dezembro',
].map((names) => ` ${names}`);

const MAX_DATE_LENGTH = 90;
const ISO_8601 = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\dZ?)?$/;
const TIME =
  /(?:T|,? (?:at |- )?|^)(\d\d?)(?::(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\b\.?)?| ?([ap])m\b) ?(?:Z|UTC|GMT|[A-Z]{1,3}[SDE]T)? ?(?:([-+])(\d\d?):?(\d\d)?)?(?: \(.*\)| UTC)?/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[日.]?|-(\d\d))$/;
const NUMERIC_DATE = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)$/;
const MONTH_NAME_SECOND =
  /^(\d{1,4})(?:st|nd|rd|th|\.)?[-/ ]?(?:of |de )?(\p{L}{3,10})\.?,?[-/ ]?(?:de )?(\d{1,4})$/u;
const MONTH_NAME_FIRST =
  /^(\p{L}{3,10})\.?[-/ ](?:(\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d\d)|(?:(\d\d?)(?:st|nd|rd|th)?,?[-/ ])?(\d{4}))$/u;

function toTimestamp(year: number, month: number, day: number): number {
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const daysInMonth = month === 2 ? 28 + Number(isLeapYear) : 30 + ((month + (month >> 3)) & 1);
  const isValid = year >= 1000 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth;
  return isValid ? Date.UTC(year, month - 1, day) : Number.NaN;
}

function parseYear(digits: string): number {
  const year = Number(digits);
  return digits.length === 2 ? year + (year < 50 ? 2000 : 1900) : year;
}

function parseMonthName(name: string): number {
  return MONTH_NAMES.findIndex((names) => names.includes(` ${name.toLowerCase()}`)) + 1;
}

function parseDatePart(text: string, order: DateOrder): number {
  let parts = NUMERIC_DATE.exec(text);
  if (parts) {
    const [, first, separator, second, third] = parts;
    // 1.2.10 is a version number.
    if (separator === '.' && text.length < 8) return Number.NaN;
    if (order === 'dmy') return toTimestamp(parseYear(third), Number(second), Number(first));
    if (order === 'mdy') return toTimestamp(parseYear(third), Number(first), Number(second));
    return toTimestamp(parseYear(first), Number(second), Number(third));
  }
  parts = YEAR_FIRST.exec(text);
  if (parts) return toTimestamp(Number(parts[1]), Number(parts[2] ?? parts[4]), Number(parts[3] ?? 1));
  parts = MONTH_NAME_SECOND.exec(text);
  if (parts) {
    const [year, day] = parts[1].length === 4 ? [parts[1], parts[3]] : [parts[3], parts[1]];
    return toTimestamp(parseYear(year), parseMonthName(parts[2]), Number(day));
  }
  parts = MONTH_NAME_FIRST.exec(text);
  if (!parts) return Number.NaN;
  return toTimestamp(
    parseYear(parts[3] ?? parts[5]),
    parseMonthName(parts[1]),
    Number(parts[2] ?? parts[4] ?? 1),
  );
}

function toMilliseconds(hour: number, minute: number, second: number): number {
  const isValid = hour <= 24 && minute < 60 && second < 61;
  return isValid ? hour * HOUR_MILLISECONDS + minute * 60_000 + Math.floor(second * 1000 + 1e-6) : Number.NaN;
}

function parseTwoDigits(text: string, offset: number): number {
  return 10 * text.charCodeAt(offset) + text.charCodeAt(offset + 1) - 11 * 48;
}

/** Returns NaN if cleaned `text` is not a date. `order` applies only to numeric dates such as 01/02/2024. */
export function parseDate(text: string, order: DateOrder): number {
  if (ISO_8601.test(text)) {
    const day = toTimestamp(
      100 * parseTwoDigits(text, 0) + parseTwoDigits(text, 2),
      parseTwoDigits(text, 5),
      parseTwoDigits(text, 8),
    );
    return text.length === 10
      ? day
      : day + toMilliseconds(parseTwoDigits(text, 11), parseTwoDigits(text, 14), parseTwoDigits(text, 17));
  }
  if (text.length > MAX_DATE_LENGTH) return Number.NaN;
  const normalized = text.replace(/\s+/g, ' ').replace(WEEKDAY, '');
  const time = TIME.exec(normalized);
  if (!time) return parseDatePart(normalized, order);
  const [
    timeText,
    hour,
    minute = 0,
    second = '0',
    meridiem,
    hourOnlyMeridiem,
    sign,
    zoneHours = 0,
    zoneMinutes = 0,
  ] = time;
  const zoneOffset = (Number(zoneHours) * 60 + Number(zoneMinutes)) * (sign === '-' ? -60_000 : 60_000);
  const day = parseDatePart(
    `${normalized.slice(0, time.index)} ${normalized.slice(time.index + timeText.length).trim()}`.trim(),
    order,
  );
  return (
    day +
    toMilliseconds(
      to24Hour(Number(hour), meridiem ?? hourOnlyMeridiem),
      Number(minute),
      Number(second.replace(',', '.')),
    ) -
    zoneOffset
  );
}

export function isDate(text: string): boolean {
  return DATE_ORDERS.some((order) => !Number.isNaN(parseDate(text, order)));
}

/** Parses a YYYYMMDD integer such as 20240131. */
export function parseCompactDate(value: number): number {
  if (!Number.isInteger(value) || value < 19_000_101 || value > 21_001_231) return Number.NaN;
  return toTimestamp(Math.floor(value / 10_000), Math.floor(value / 100) % 100, value % 100);
}

/**
 * Converts a number in a date column: YYYYMMDD, an Excel serial date, or Unix time in seconds or
 * milliseconds.
 */
export function convertNumberToTimestamp(value: number): number {
  const compact = parseCompactDate(value);
  if (!Number.isNaN(compact)) return compact;
  if (value > 0 && value < 100_000) return Math.round((value - 25_569) * DAY_MILLISECONDS);
  if (Math.abs(value) < 1e10) return value * 1000;
  return Math.abs(value) <= 8.64e15 ? value : Number.NaN;
}
