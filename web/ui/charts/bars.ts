import { css, html, type TemplateResult } from 'lit';
import { defineElement, Widget } from '../base/widget.ts';
import { formatNumber } from '../utils/format.ts';
import { getSeriesColor } from './palette.ts';

export interface Bar {
  name: string;
  value: number;
  /** The start value of the bar, for waterfall charts. */
  from?: number;
  /** Replaces the formatted value. */
  text?: string;
  /** A palette index. */
  color?: number;
}

/** A horizontal bar chart, marked up as a table so that screen readers announce the values. */
export class Bars extends Widget {
  static override properties = { bars: { attribute: false }, max: { type: Number }, label: {} };

  static override styles = [
    Widget.styles,
    css`
      [role='table'] {
        display: grid;
        grid-template-columns: fit-content(42%) minmax(40px, 1fr) auto;
        gap: 8px 12px;
        align-items: center;
        font-size: 13px;
      }
      [role='row'] {
        display: contents;
      }
      [role='rowheader'] {
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      [role='cell'] {
        color: var(--muted);
        font-variant-numeric: tabular-nums;
        text-align: right;
      }
      .bar {
        min-width: 2px;
        height: 14px;
        border-radius: 3px;
      }
    `,
  ];

  declare bars: readonly Bar[];
  /** The axis maximum. Defaults to the largest value. */
  declare max: number | undefined;
  declare label: string;

  constructor() {
    super();
    this.bars = [];
    this.label = '';
  }

  protected renderContent(): TemplateResult {
    const endpoints = this.bars.flatMap(({ from = 0, value }) => [from, from + value]);
    const min = Math.min(...endpoints);
    const span = (this.max ?? Math.max(...endpoints)) - min || 1;
    return html`<div role="table" aria-label=${this.label}>
      ${this.bars.map(({ name, value, from = 0, text = formatNumber(value), color = 0 }) => {
        const start = (100 * (Math.min(from, from + value) - min)) / span;
        const length = (100 * Math.abs(value)) / span;
        return html`<div role="row">
          <div role="rowheader" title=${name}>${name}</div>
          <div aria-hidden="true">
            <div class="bar" style="margin-left: ${start}%; width: ${length}%; background: ${getSeriesColor(color)}"></div>
          </div>
          <div role="cell">${text}</div>
        </div>`;
      })}
    </div>`;
  }
}

defineElement('tabboost-bars', Bars);
