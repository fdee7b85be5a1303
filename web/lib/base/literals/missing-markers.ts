// The standard strings for a missing value, such as N/A, null and NaN.

const MISSING_MARKER =
  /^(?:|\?+|n\/a|n\.a\.?|#n\/?a(?: n\/a)?|<na>|\(?null\)?|\(blank\)|\\n|undefined|#(?:div\/0|value|ref|num|null)!|#name\?)$/i;
// Case-sensitive, because Nan and Nat are given names.
const NAN_MARKER = /^(?:-?NaN|-?nan|NAN|NaT)$/;
const NUMERIC_MISSING_MARKER =
  /^(?:na|nan|none|nil|missing|unknown|n\.?\/?d\.?|k\.a\.|\p{Sc}? ?[-–—]+ ?\p{Sc}?|\.+|:)$/iu;

/** Whether cleaned `text` is a missing value in a column of any kind. */
export function isMissingMarker(text: string): boolean {
  return text.length <= 9 && (MISSING_MARKER.test(text) || NAN_MARKER.test(text));
}

/**
 * Whether cleaned `text` is a missing value in a number or date column, where `None` and `NA` cannot be
 * categories.
 */
export function isNumericMissingMarker(text: string): boolean {
  return isMissingMarker(text) || NUMERIC_MISSING_MARKER.test(text);
}
