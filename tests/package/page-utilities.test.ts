import { expect, test } from 'vitest';
import { createDigitImage, type Stroke } from '../../web/elements/digit-pad/digit-image.ts';
import { downsample, findTopIndices } from '../../web/ui/utils/arrays.ts';

test('findTopIndices sorts by descending value and excludes NaN', () => {
  expect(findTopIndices(Float64Array.of(1, Number.NaN, 5, 3, Number.NaN), 2)).toEqual([2, 3]);
  expect(findTopIndices(Float64Array.of(1, Number.NaN), 5)).toEqual([0]);
});

test('downsample keeps evenly spaced items, including the first and the last', () => {
  expect(downsample([...'abcdefg'], 3)).toEqual([...'adg']);
  expect(downsample([...'ab'], 3)).toEqual([...'ab']);
});

test('a digit image is 20 pixels tall and centered by mass, regardless of the drawing’s scale and offset', () => {
  const drawSeven = (scale: number, offset: number): Stroke[] => [
    [
      [0, 0],
      [6, 0],
      [2, 10],
    ].map(([x, y]) => [offset + scale * x, offset + scale * y]),
  ];
  const pixels = [...createDigitImage(drawSeven(8, 5))];
  const mass = pixels.reduce((a, b) => a + b);
  const getX = (index: number) => index % 28;
  const getY = (index: number) => Math.floor(index / 28);
  for (const getCoordinate of [getX, getY]) {
    const moment = pixels.reduce((sum, intensity, index) => sum + intensity * getCoordinate(index), 0);
    expect(moment / mass).toBeCloseTo(14, 0);
  }
  expect(new Set(pixels.flatMap((intensity, index) => (intensity > 127 ? getY(index) : []))).size).toBe(20);
  expect([...createDigitImage(drawSeven(1, 64))]).toEqual(pixels);
});
