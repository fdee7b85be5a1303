import { html, type PropertyValues, type TemplateResult } from 'lit';
import type { Dataset } from 'tabboost';
import { clamp } from '../../../ui/utils/clamp.ts';
import { formatCell, renderCell } from '../components/cell.ts';
import { DeferredView } from '../components/view.ts';

const ROW_HEIGHT = 32;
const COLUMN_WIDTH = { min: 72, max: 240, perCharacter: 7.6, padding: 24 };

const MAX_VISIBLE_ROWS = 11;
// Browsers cap an element's height, Firefox at about 17 million pixels.
const MAX_ELEMENT_HEIGHT = 8_000_000;

function computeColumnWidth(characterCount: number): number {
  const { min, max, perCharacter, padding } = COLUMN_WIDTH;
  return clamp(Math.ceil(characterCount * perCharacter) + padding, min, max);
}

/** Returns columnCount + 1 pixel offsets, estimated from the column names and the first rows. */
function computeColumnOffsets(dataset: Dataset): number[] {
  const rows = dataset.rows(0, MAX_VISIBLE_ROWS);
  const offsets = [0];
  for (const [column, { name }] of dataset.columns.entries()) {
    offsets.push(
      offsets[column] +
        computeColumnWidth(
          Math.max(1.15 * name.length, ...rows.map((row) => formatCell(row[column]).length + 1)),
        ),
    );
  }
  return offsets;
}

/** A virtualized table: only the visible rows and columns are in the DOM. */
class DataPreview extends DeferredView {
  static override properties = {
    data: { attribute: false },
    scrollFraction: { state: true },
    scrollOffsetX: { state: true },
  };

  declare data: Dataset;
  /** The vertical scroll position, from 0 to 1. */
  declare private scrollFraction: number;
  declare private scrollOffsetX: number;
  #columnOffsets = [0];

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('resize', this.rerender);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('resize', this.rerender);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has('data')) return;
    this.#columnOffsets = computeColumnOffsets(this.data);
    this.scrollFraction = this.scrollOffsetX = 0;
    this.firstElementChild?.scrollTo(0, 0);
  }

  #onScroll(event: Event): void {
    const { scrollTop, scrollLeft, scrollHeight, clientHeight } = event.target as HTMLElement;
    this.scrollFraction = clamp(scrollTop / (scrollHeight - clientHeight || 1), 0, 1);
    this.scrollOffsetX = Math.max(0, scrollLeft);
  }

  protected override render(): TemplateResult {
    const { rowCount, columns } = this.data;
    const visibleRows = Math.min(rowCount, MAX_VISIBLE_ROWS);
    const fractionalRow = this.scrollFraction * (rowCount - visibleRows);
    const firstRow = Math.floor(fractionalRow);
    const offsets = this.#columnOffsets;
    const rowNumberWidth = computeColumnWidth(rowCount.toLocaleString('en').length);
    const firstColumn = Math.max(
      0,
      offsets.findLastIndex((offset) => offset <= this.scrollOffsetX - rowNumberWidth),
    );
    const visibleColumns = columns.slice(
      firstColumn,
      offsets.findLastIndex((offset) => offset < this.scrollOffsetX + innerWidth) + 1,
    );
    const rows = this.data.rows(firstRow, Math.min(rowCount, firstRow + visibleRows + 1));
    const height = (visibleRows + 1) * ROW_HEIGHT;
    const fullHeight = Math.min(MAX_ELEMENT_HEIGHT, (rowCount + 1) * ROW_HEIGHT);
    const getSpanWidth = (first: number, count: number): number => offsets[first + count] - offsets[first];

    return html`<div class="scroller" tabindex="0" role="region" aria-label="Rows of the table" @scroll=${this.#onScroll}>
      <div style="height: ${height}px; width: ${rowNumberWidth + getSpanWidth(0, columns.length)}px; min-width: 100%">
        <div style="height: ${fullHeight}px">
          <div class="window" style="height: ${height}px; padding-left: ${offsets[firstColumn]}px">
            <table aria-rowcount=${rowCount + 1} style="width: ${rowNumberWidth + getSpanWidth(firstColumn, visibleColumns.length)}px">
              <thead>
                <tr>
                  <th class="number" style="width: ${rowNumberWidth}px">Row</th>
                  ${visibleColumns.map(({ name, kind }, j) => html`<th class=${kind} title=${name} style="width: ${getSpanWidth(firstColumn + j, 1)}px">${name}</th>`)}
                </tr>
              </thead>
              <tbody style="translate: 0 ${(firstRow - fractionalRow) * ROW_HEIGHT}px">
                ${rows.map(
                  (values, i) => html`<tr aria-rowindex=${firstRow + i + 2}>
                    <th class="number" scope="row">${(firstRow + i + 1).toLocaleString('en')}</th>
                    ${visibleColumns.map(({ kind }, j) => renderCell(values[firstColumn + j], kind))}
                  </tr>`,
                )}
              </tbody>
            </table>
          </div>
        </div>
      </div>
    </div>`;
  }
}

customElements.define('data-preview', DataPreview);
