import { createArray } from '../utils/arrays.ts';

export type Point = readonly [x: number, y: number];

export type Range = readonly [min: number, max: number];

export function toPoints(xs: ArrayLike<number>, ys: ArrayLike<number>): Point[] {
  return createArray(xs.length, (index) => [xs[index], ys[index]]);
}
