import { scaleLinear } from 'd3-scale';
import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { defineElement, Widget } from '../base/widget.ts';
import { formatNumber, truncateText } from '../utils/format.ts';

export interface BeeswarmRow {
  name: string;
  values: readonly number[];
  /** One per value, from 0 (low) to 1 (high). A dot with NaN or no entry is gray. */
  colorValues: readonly number[];
}

const ROW_HEIGHT = 30;
const AXIS_HEIGHT = 42;
const DOT_SIZE = 4;
const CHARACTER_WIDTH = 7;

/**
 * Returns pixel offsets that stack overlapping dots alternately above and below the center line, scaled to
 * fit `ROW_HEIGHT`.
 */
function computeVerticalOffsets(xPositions: readonly number[]): number[] {
  const counts = new Map<number, number>();
  const steps = xPositions.map((x) => {
    const binIndex = Math.round(x / DOT_SIZE);
    const count = (counts.get(binIndex) ?? 0) + 1;
    counts.set(binIndex, count);
    return Math.floor(count / 2) * (count % 2 ? -1 : 1);
  });
  const stride = Math.min(DOT_SIZE * 0.75, (ROW_HEIGHT - 2 * DOT_SIZE) / Math.max(...counts.values()));
  return steps.map((step) => step * stride);
}

function interpolateColor(colorValue: number): string {
  return colorValue >= 0
    ? `color-mix(in oklab, var(--color-2) ${Math.round(colorValue * 100)}%, var(--color-1))`
    : 'var(--muted)';
}

/** A beeswarm plot: one row of dots per name, on a shared x-axis. */
export class Beeswarm extends Widget {
  static override properties = { rows: { attribute: false }, label: {} };

  static override styles = [
    Widget.styles,
    css`
      svg {
        position: absolute;
        font-size: 12px;
      }
      text {
        fill: var(--muted);
      }
      .name {
        fill: var(--ink);
        font-size: 13px;
      }
      line {
        stroke: var(--line);
      }
      .hint {
        gap: 0 6px;
        justify-content: end;
        margin-top: 8px;
        font-size: 12px;
      }
      i {
        display: inline-block;
        margin: 1px 4px;
        width: 56px;
        height: 6px;
        border-radius: 3px;
        background: linear-gradient(to right in oklab, var(--color-1), var(--color-2));
      }
    `,
  ];

  rows: readonly BeeswarmRow[] = [];
  label = '';

  protected renderContent(): TemplateResult {
    const height = this.rows.length * ROW_HEIGHT + AXIS_HEIGHT;
    return html`<div style="position: relative; height: ${height}px">${this.width > 0 ? this.#renderChart(height) : nothing}</div>
      <p class="hint row"><span>Low value <i></i> high.</span> <span>Grey is a category, or missing.</span></p>`;
  }

  #renderChart(height: number): TemplateResult {
    const maxNameLength = Math.min(
      Math.floor((0.38 * this.width) / CHARACTER_WIDTH),
      Math.max(...this.rows.map(({ name }) => name.length)),
    );
    const left = maxNameLength * CHARACTER_WIDTH + 16;
    const allValues = this.rows.flatMap(({ values }) => values);
    const x = scaleLinear([Math.min(0, ...allValues), Math.max(0, ...allValues)], [left, this.width - 16]);
    const bottom = height - AXIS_HEIGHT;
    const names = this.rows.map(({ name }) => name).join(', ');
    return html`<svg width=${this.width} height=${height} role="img" aria-label="${this.label}, largest first">
      <desc>${names}</desc>
      ${x.ticks(Math.max(2, (this.width - left) / 90)).map(
        (tick) => svg`
          <line x1=${x(tick)} x2=${x(tick)} y2=${bottom} style=${tick === 0 ? 'stroke: var(--muted)' : nothing} />
          <text x=${x(tick)} y=${bottom + 16} text-anchor="middle">${formatNumber(tick)}</text>`,
      )}
      <text x=${(left + this.width) / 2} y=${height - 4} text-anchor="middle">${truncateText(this.label, 40)}</text>
      ${this.rows.map(({ name, values, colorValues }, index) => {
        const offsets = computeVerticalOffsets(values.map(x));
        return svg`<g transform="translate(0 ${(index + 0.5) * ROW_HEIGHT})">
          <text class="name" y="4">${truncateText(name, maxNameLength)}</text>
          ${values.map((value, i) => svg`<circle cx=${x(value)} cy=${offsets[i]} r=${DOT_SIZE / 2} fill=${interpolateColor(colorValues[i])} />`)}
        </g>`;
      })}
    </svg>`;
  }
}

defineElement('tabboost-beeswarm', Beeswarm);
