import type { Point } from '../../ui/charts/geometry.ts';
import { MNIST_IMAGE_SIZE } from '../../ui/data/mnist-format.ts';
import { clamp } from '../../ui/utils/clamp.ts';

export type Stroke = Point[];

// MNIST digits are scaled to fit a 20 × 20 box, then translated to put the center of mass at the image
// center.
const DIGIT_BOX_SIZE = 20;
// In output pixels, so that the stroke width does not depend on the size of the drawing.
const STROKE_RADIUS = 1.25;

function computeDistanceToSegment([x, y]: Point, [ax, ay]: Point, [bx, by]: Point): number {
  const [dx, dy] = [bx - ax, by - ay];
  const projection = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - ax - projection * dx, y - ay - projection * dy);
}

function rasterizeStrokes(strokes: readonly Stroke[], transform: (point: Point) => Point): Uint8Array {
  const segments = strokes.flatMap((stroke) =>
    stroke.map((to, i) => [transform(stroke[i - 1] ?? to), transform(to)] as const),
  );
  return Uint8Array.from({ length: MNIST_IMAGE_SIZE * MNIST_IMAGE_SIZE }, (_, pixelIndex) => {
    const center: Point = [pixelIndex % MNIST_IMAGE_SIZE, Math.floor(pixelIndex / MNIST_IMAGE_SIZE)];
    const distance = segments.reduce(
      (minDistance, [from, to]) => Math.min(minDistance, computeDistanceToSegment(center, from, to)),
      MNIST_IMAGE_SIZE,
    );
    return 254 * clamp(STROKE_RADIUS + 0.5 - distance, 0, 1);
  });
}

function computeCenterOfMass(pixels: Uint8Array): Point {
  let [mass, x, y] = [0, 0, 0];
  pixels.forEach((intensity, pixelIndex) => {
    mass += intensity;
    x += intensity * (pixelIndex % MNIST_IMAGE_SIZE);
    y += intensity * Math.floor(pixelIndex / MNIST_IMAGE_SIZE);
  });
  return [x / mass, y / mass];
}

/** Returns 28 × 28 row-major intensities (0 to 254), scaled and centered like the MNIST images. */
export function createDigitImage(strokes: readonly Stroke[]): Uint8Array {
  const points = strokes.flat();
  if (points.length === 0) return new Uint8Array(MNIST_IMAGE_SIZE * MNIST_IMAGE_SIZE);
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = (DIGIT_BOX_SIZE - 2 * STROKE_RADIUS) / (Math.max(right - left, bottom - top) || 1);
  const imageCenter = MNIST_IMAGE_SIZE / 2;
  const rasterizeAt = (cx: number, cy: number): Uint8Array =>
    rasterizeStrokes(strokes, ([x, y]) => [
      cx + (x - (left + right) / 2) * scale,
      cy + (y - (top + bottom) / 2) * scale,
    ]);
  const [massX, massY] = computeCenterOfMass(rasterizeAt(imageCenter, imageCenter));
  return rasterizeAt(2 * imageCenter - massX, 2 * imageCenter - massY);
}
