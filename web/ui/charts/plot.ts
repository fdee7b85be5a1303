import { type ScaleLinear, scaleLinear } from 'd3-scale';
import { css, html, nothing, type SVGTemplateResult, svg, type TemplateResult } from 'lit';
import { defineElement, Widget } from '../base/widget.ts';
import { formatNumber } from '../utils/format.ts';
import type { Point, Range } from './geometry.ts';
import { getSeriesColor } from './palette.ts';

export interface Series {
  name: string;
  points: readonly Point[];
  /** A guide is a faint reference line. */
  style?: 'line' | 'dashed' | 'dots' | 'linked-dots' | 'guide';
  /** A palette index. Defaults to the index of the series. */
  color?: number;
}

type Scale = ScaleLinear<number, number>;

const MARGIN = { top: 10, right: 18, bottom: 42 };
const CHARACTER_WIDTH = 7;

function computeExtent(series: readonly Series[], axis: 0 | 1): Range {
  let min = Infinity;
  let max = -Infinity;
  for (const point of series.flatMap((item) => item.points)) {
    if (!Number.isFinite(point[axis])) continue;
    min = Math.min(min, point[axis]);
    max = Math.max(max, point[axis]);
  }
  if (min > max) return [0, 1];
  const padding = min === max ? Math.abs(min) / 10 || 1 : 0;
  return [min - padding, max + padding];
}

function createTickFormatter(scale: Scale, count: number): (value: number) => string {
  const magnitude = Math.max(...scale.domain().map(Math.abs));
  return scale.tickFormat(
    count,
    magnitude >= 1e5 ? '~s' : magnitude < 1e-3 ? '~e' : magnitude >= 1e4 ? ',~f' : '~f',
  );
}

/** A line and scatter chart on linear axes, with a legend and a tooltip. */
export class Plot extends Widget {
  static override properties = {
    series: { attribute: false },
    marker: { attribute: false },
    xRange: { attribute: false },
    yRange: { attribute: false },
    formatX: { attribute: false },
    xLabel: { attribute: 'x-label' },
    yLabel: { attribute: 'y-label' },
    label: {},
    height: { type: Number },
    wholeX: { type: Boolean, attribute: 'whole-x' },
    pointerX: { state: true },
  };

  static override styles = [
    Widget.styles,
    css`
      .frame {
        position: relative;
      }
      svg {
        position: absolute;
        font-size: 12px;
        font-variant-numeric: tabular-nums;
        touch-action: pan-y;
      }
      text {
        fill: var(--muted);
      }
      .grid {
        stroke: var(--line);
      }
      path {
        fill: none;
        stroke: currentColor;
        stroke-width: 2;
        stroke-linecap: round;
        stroke-linejoin: round;
      }
      .dashed {
        stroke-dasharray: 5 5;
      }
      .guide {
        stroke: var(--muted);
        stroke-width: 1;
        stroke-dasharray: 3 4;
      }
      .dots {
        stroke-width: 6;
        opacity: 0.55;
      }
      .vertices {
        stroke-width: 7;
      }
      .marker circle {
        fill: var(--surface);
        stroke: var(--ink);
        stroke-width: 2;
      }
      .marker text {
        fill: var(--ink);
        font-weight: 550;
        paint-order: stroke;
        stroke: var(--surface);
        stroke-width: 4;
      }
      .legend {
        display: flex;
        flex-wrap: wrap;
        gap: 0 16px;
        margin-bottom: 6px;
        color: var(--muted);
        font-size: 12px;
      }
      .legend b {
        margin-right: auto;
        font-weight: 400;
      }
      .legend-symbol {
        position: static;
        margin-right: 6px;
      }
      .tooltip {
        position: absolute;
        top: 8px;
        display: grid;
        grid-template-columns: auto auto;
        gap: 0 12px;
        padding: 6px 10px;
        border: 1px solid var(--line);
        border-radius: var(--radius);
        background: var(--surface);
        box-shadow: 0 4px 16px #0002;
        font-size: 12px;
        font-variant-numeric: tabular-nums;
        white-space: nowrap;
        pointer-events: none;
      }
    `,
  ];

  declare series: readonly Series[];
  declare marker: { at: Point; label: string } | undefined;
  declare xRange: Range | undefined;
  declare yRange: Range | undefined;
  declare formatX: ((value: number) => string) | undefined;
  declare xLabel: string;
  declare yLabel: string;
  /** The accessible name of the chart. */
  declare label: string;
  declare height: number;
  /** Restricts the x-axis ticks to integers. */
  declare wholeX: boolean;
  declare private pointerX: number | undefined;

  constructor() {
    super();
    this.series = [];
    this.xLabel = this.yLabel = this.label = '';
    this.height = 280;
  }

  protected renderContent(): TemplateResult {
    const namedSeries = this.series.filter((series) => series.name);
    return html`
      <div class="legend">
        <b>${this.yLabel}</b>
        ${namedSeries.length > 1 ? namedSeries.map((series) => this.#renderLegendEntry(series)) : nothing}
      </div>
      <div class="frame" style="height: ${this.height}px">${this.width > 0 ? this.#renderChart() : nothing}</div>
    `;
  }

  #getColor(series: Series): string {
    return getSeriesColor(series.color ?? this.series.indexOf(series));
  }

  #renderLegendEntry(series: Series): TemplateResult {
    const path = series.style === 'dots' ? 'M8 4h0' : 'M1 4h15';
    return html`<span
      ><svg class="legend-symbol" width="17" height="8" color=${this.#getColor(series)} aria-hidden="true">
        <path class=${series.style ?? 'line'} d=${path} /></svg
      >${series.name}</span
    >`;
  }

  #renderChart(): TemplateResult {
    const bottom = this.height - MARGIN.bottom;
    const right = this.width - MARGIN.right;
    const yTickCount = Math.max(2, Math.round(this.height / 64));
    const y = scaleLinear(this.yRange ?? computeExtent(this.series, 1), [bottom, MARGIN.top]).nice(
      yTickCount,
    );
    const formatYTick = createTickFormatter(y, yTickCount);
    const left =
      12 + CHARACTER_WIDTH * Math.max(...y.ticks(yTickCount).map((tick) => formatYTick(tick).length));
    const xTickCount = Math.max(2, Math.round(this.width / (this.formatX ? 150 : 90)));
    const x = scaleLinear(this.xRange ?? computeExtent(this.series, 0), [left, right]);
    const formatXTick = this.formatX ?? createTickFormatter(x, xTickCount);
    const xTicks = x.ticks(xTickCount).filter((tick) => !this.wholeX || Number.isInteger(tick));

    return html`
      <svg
        width=${this.width}
        height=${this.height}
        role="img"
        aria-label=${this.label || `${this.yLabel} by ${this.xLabel}`}
        @pointermove=${(event: PointerEvent) => (this.pointerX = event.offsetX)}
        @pointerleave=${() => (this.pointerX = undefined)}
      >
        ${y.ticks(yTickCount).map(
          (tick) => svg`
            <line class="grid" x1=${left} x2=${right} y1=${y(tick)} y2=${y(tick)} />
            <text x=${left - 8} y=${y(tick) + 4} text-anchor="end">${formatYTick(tick)}</text>`,
        )}
        ${xTicks.map(
          (tick) => svg`
            <line class="grid" x1=${x(tick)} x2=${x(tick)} y1=${bottom} y2=${bottom + 4} />
            <text x=${x(tick)} y=${bottom + 18} text-anchor="middle">${formatXTick(tick)}</text>`,
        )}
        <text x=${(left + right) / 2} y=${this.height - 4} text-anchor="middle">${this.xLabel}</text>
        ${this.series.map((series) => this.#renderSeries(series, x, y))} ${this.#renderMarker(x, y)}
      </svg>
      ${this.#renderTooltip(x)}
    `;
  }

  #renderSeries(series: Series, x: Scale, y: Scale): SVGTemplateResult {
    const coordinates = series.points
      .filter((point) => point.every(Number.isFinite))
      .map((point) => `${x(point[0]).toFixed(1)} ${y(point[1]).toFixed(1)}`);
    const createDotPath = (): string => coordinates.map((coordinate) => `M${coordinate}h0`).join('');
    const style = series.style ?? 'line';
    const path = style === 'dots' || coordinates.length === 0 ? createDotPath() : `M${coordinates.join('L')}`;
    return svg`
      <g color=${this.#getColor(series)} data-series=${series.name} data-points=${coordinates.length}>
        <path class=${style} d=${path} />
        ${style === 'linked-dots' || coordinates.length === 1 ? svg`<path class="vertices" d=${createDotPath()} />` : nothing}
      </g>`;
  }

  #renderMarker(x: Scale, y: Scale): SVGTemplateResult | typeof nothing {
    if (!this.marker?.at.every(Number.isFinite)) return nothing;
    const [left, top] = [x(this.marker.at[0]), y(this.marker.at[1])];
    const isFlipped = left > this.width / 2;
    return svg`
      <g class="marker" transform="translate(${left} ${top})">
        <circle r="4.5" />
        <text x=${isFlipped ? -6 : 8} y=${top < 36 ? 20 : -11} text-anchor=${isFlipped ? 'end' : 'start'}>
          ${this.marker.label}
        </text>
      </g>`;
  }

  #renderTooltip(x: Scale): TemplateResult | typeof nothing {
    if (this.pointerX === undefined) return nothing;
    const pointerValue = x.invert(this.pointerX);
    const selectNearest = (a: Point, b: Point): Point =>
      Math.abs(b[0] - pointerValue) < Math.abs(a[0] - pointerValue) ? b : a;
    const nearestPoints = this.series
      .filter((series) => series.style !== 'dots' && series.style !== 'guide' && series.points.length > 0)
      .map((series) => ({ series, point: series.points.reduce(selectNearest) }));
    if (nearestPoints.length === 0) return nothing;
    const [nearestX] = nearestPoints.map((nearest) => nearest.point).reduce(selectNearest);
    const positionStyle =
      x(nearestX) > this.width / 2
        ? `right: ${this.width - x(nearestX) + 10}px`
        : `left: ${x(nearestX) + 10}px`;
    return html`
      <svg width=${this.width} height=${this.height} pointer-events="none" aria-hidden="true">
        <path class="guide" d="M${x(nearestX)} ${MARGIN.top}V${this.height - MARGIN.bottom}" />
      </svg>
      <div class="tooltip" style=${positionStyle}>
        <span>${this.xLabel}</span><b>${(this.formatX ?? formatNumber)(nearestX)}</b>
        ${nearestPoints.map(({ series, point }) => html`${this.#renderLegendEntry(series)}<b>${formatNumber(point[1])}</b>`)}
      </div>
    `;
  }
}

defineElement('tabboost-plot', Plot);
