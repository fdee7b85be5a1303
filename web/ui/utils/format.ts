const integerFormat = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const significantDigitsFormat = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });

/** Formats to four significant digits, but keeps all integer digits below 1e12. */
export function formatNumber(value: number): string {
  if (Number.isNaN(value)) return '–';
  const magnitude = Math.abs(value);
  if (magnitude === 0) return '0';
  if (Number.isFinite(magnitude) && (magnitude >= 1e12 || magnitude < 1e-4))
    return value.toExponential(2).replace(/^-/, '−');
  return (magnitude >= 1000 ? integerFormat : significantDigitsFormat).format(value).replace('-', '−');
}

export function formatSigned(value: number): string {
  return (value > 0 ? '+' : '') + formatNumber(Math.abs(value) < 100 ? Number(value.toPrecision(3)) : value);
}

export function formatPercent(fraction: number, decimals = 1): string {
  return Number.isNaN(fraction) ? '–' : `${(fraction * 100).toFixed(decimals)}%`;
}

export function formatFixed(value: number, decimals = 3): string {
  return value.toFixed(decimals).replace('-', '−');
}

export function formatIntegerPercent(fraction: number): string {
  return formatPercent(fraction, 0);
}

export function formatSeconds(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`;
  const rounded = Math.round(seconds);
  return `${Math.floor(rounded / 60)} min ${rounded % 60} s`;
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${integerFormat.format(count)} ${count === 1 ? singular : plural}`;
}

export function truncateText(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/** `learningRate` becomes "Learning rate". */
export function toSentenceCase(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
