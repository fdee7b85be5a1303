// Serializes user-drawn points for an attribute or a URL: two base-36 digits per coordinate, then the label.
import { clamp } from '../../ui/utils/clamp.ts';

export type DrawnPoint = [x: number, y: number, label: number];

const MAX_POINTS = 1000;
const RADIX = 36;
const MAX_ENCODED_COORDINATE = RADIX ** 2 - 1;

export function decodePoints(text: string): DrawnPoint[] {
  const decodeCoordinate = (digits: string): number =>
    Number.parseInt(digits, RADIX) / MAX_ENCODED_COORDINATE;
  const matches = [...text.matchAll(/([0-9a-z]{2})([0-9a-z]{2})([01])/g)].slice(-MAX_POINTS);
  return matches.map(([, x, y, label]) => [decodeCoordinate(x), decodeCoordinate(y), Number(label)]);
}

/** Keeps the last `MAX_POINTS` points. */
export function encodePoints(points: readonly DrawnPoint[]): string {
  const encodeCoordinate = (coordinate: number): string =>
    Math.round(clamp(coordinate, 0, 1) * MAX_ENCODED_COORDINATE)
      .toString(RADIX)
      .padStart(2, '0');
  return points
    .slice(-MAX_POINTS)
    .map(([x, y, label]) => `${encodeCoordinate(x)}${encodeCoordinate(y)}${label}`)
    .join('');
}
