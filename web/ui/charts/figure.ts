// SVG figures of samples and fitted models. They scale to their container, so rendering needs no layout
// measurement.

import { scaleLinear } from 'd3-scale';
import { html, nothing, type SVGTemplateResult, svg, type TemplateResult } from 'lit';
import type { LabeledMatrix } from '../data/synthetic-data.ts';
import { clamp } from '../utils/clamp.ts';
import { formatNumber } from '../utils/format.ts';
import type { Point, Range } from './geometry.ts';
import { toPoints } from './geometry.ts';
import { getSeriesColor } from './palette.ts';

export interface MarkStyle {
  /** The legend label. Marks without one are omitted from the legend. */
  name?: string;
  /** A palette index, or the name of a text color. */
  color?: number | 'ink' | 'muted';
  /** In pixels. */
  size?: number;
  opacity?: number;
  dashed?: boolean;
}

export interface Mark extends MarkStyle {
  /** `segments` connects the points in consecutive pairs. */
  shape: 'line' | 'segments' | 'dots' | 'squares';
  points: readonly Point[];
}

export interface FigureSpec {
  title?: string;
  /** The accessible name. */
  label: string;
  marks: readonly Mark[];
  x?: Range;
  y?: Range;
  /** If set, the x-axis is drawn with this label. */
  xLabel?: string;
  yTicks?: boolean;
  /** In pixels. By default the figure is square. */
  height?: number;
  /** Rendered below and above the marks, respectively. */
  background?: unknown;
  overlay?: unknown;
}

const VIEWBOX_SIZE = 1000;
const MAX_COORDINATE = 10 * VIEWBOX_SIZE;

export function createLine(points: readonly Point[], style: MarkStyle = {}): Mark {
  return { shape: 'line', points, size: 2.5, ...style };
}

export function createScatter(points: readonly Point[], style: MarkStyle = {}): Mark {
  return { shape: 'dots', points, size: 6, ...style };
}

export function createSegments(pairs: readonly (readonly [Point, Point])[], style: MarkStyle = {}): Mark {
  return { shape: 'segments', points: pairs.flat(), size: 1.5, ...style };
}

/** Creates vertical segments from y = 0 to each point. */
export function createStems(points: readonly Point[], style: MarkStyle = {}): Mark {
  return createSegments(
    points.map((point) => [[point[0], 0], point]),
    style,
  );
}

/** Creates vertical lines that span the figure. */
export function createVerticalLines(xs: readonly number[], style: MarkStyle = {}): Mark {
  return createSegments(
    xs.map((x) => [
      [x, -Infinity],
      [x, Infinity],
    ]),
    style,
  );
}

export const ZERO_LINE = createLine(toPoints([-Infinity, Infinity], [0, 0]), {
  color: 'muted',
  size: 1,
  opacity: 0.5,
});

/** Creates one scatter mark per binary class. They differ in shape as well as color. */
export function createClassScatter(
  { x, y }: LabeledMatrix,
  style: MarkStyle = {},
  isIncluded = (_row: number) => true,
): Mark[] {
  return [0, 1].map((label) => {
    const points: Point[] = [];
    for (let row = 0; row < y.length; row++)
      if (y[row] === label && isIncluded(row)) points.push([x[2 * row], x[2 * row + 1]]);
    const size = (style.size ?? 6.5) * (label ? 0.85 : 1);
    return { ...style, shape: label ? 'squares' : 'dots', points, color: label, size };
  });
}

function renderMark(mark: Mark, x: Range, y: Range): SVGTemplateResult {
  const { shape, points, color = 0, size, opacity = 1, dashed } = mark;
  const toViewBox = (value: number, [from, to]: Range): number =>
    Math.round(clamp((VIEWBOX_SIZE * (value - from)) / (to - from), -MAX_COORDINATE, MAX_COORDINATE));
  const isScatter = shape === 'dots' || shape === 'squares';
  const pathCommands = points.map((point, index) => {
    const startsSubpath = isScatter || index === 0 || (shape === 'segments' && index % 2 === 0);
    return `${startsSubpath ? 'M' : 'L'}${toViewBox(point[0], x)} ${VIEWBOX_SIZE - toViewBox(point[1], y)}${isScatter ? 'h0' : ''}`;
  });
  const stroke = typeof color === 'number' ? getSeriesColor(color) : `var(--${color})`;
  return svg`<path
    class=${shape}
    d=${pathCommands.join('')}
    stroke=${stroke}
    stroke-width=${size ?? 1}
    stroke-opacity=${opacity}
    stroke-dasharray=${dashed ? '5 5' : nothing}
  />`;
}

/** Renders the marks without axes or legend, filling the parent element. */
export function renderMarks(marks: readonly Mark[], x: Range = [0, 1], y: Range = [0, 1]): TemplateResult {
  return html`<svg class="drawing" viewBox="0 0 ${VIEWBOX_SIZE} ${VIEWBOX_SIZE}" preserveAspectRatio="none" aria-hidden="true">
    ${marks.map((mark) => renderMark(mark, x, y))}
  </svg>`;
}

function renderLegendEntry(mark: Mark): TemplateResult {
  const xPositions = mark.shape === 'line' || mark.shape === 'segments' ? [0, 1] : [0.5];
  const points = xPositions.map((x): Point => [x, 0.5]);
  const symbol = {
    ...mark,
    points,
    size: Math.min(mark.size ?? 1, 8),
    opacity: Math.max(mark.opacity ?? 1, 0.5),
  };
  return html`<span class="key"><i>${renderMarks([symbol])}</i>${mark.name}</span>`;
}

function renderAxis(axis: 'x' | 'y', range: Range): TemplateResult {
  const scale = scaleLinear(range, [0, 100]);
  const side = axis === 'x' ? 'left' : 'bottom';
  return html`<div class="axis ${axis}" aria-hidden="true">
    ${scale.ticks(4).map((tick) => html`<span style="${side}: ${scale(tick)}%">${formatNumber(tick)}</span>`)}
  </div>`;
}

export function renderFigure(spec: FigureSpec): TemplateResult {
  const { title, label, marks, x = [0, 1], y = [0, 1], xLabel, yTicks, height } = spec;
  const namedMarks = marks.filter((mark) => mark.name);
  return html`<figure class="figure ${yTicks ? 'ticked' : ''}">
    ${title || namedMarks.length > 0 ? html`<figcaption><b>${title}</b>${namedMarks.map(renderLegendEntry)}</figcaption>` : nothing}
    <div class="stage" style=${height ? `height: ${height}px` : 'aspect-ratio: 1'}>
      <div class="layers" role="img" aria-label=${label}>${spec.background}${renderMarks(marks, x, y)}</div>
      ${spec.overlay}${yTicks ? renderAxis('y', y) : nothing}
    </div>
    ${xLabel ? html`${renderAxis('x', x)}<div class="axis-name">${xLabel}</div>` : nothing}
  </figure>`;
}
