import { css, html, LitElement, type TemplateResult } from 'lit';
import { defineElement } from '../base/widget.ts';

/**
 * A square diverging heatmap: palette color 0 for negative values, color 1 for positive, transparent at zero.
 */
export class Heatmap extends LitElement {
  static override properties = { values: { attribute: false }, scale: { type: Number } };

  // The two colors are CSS properties of the canvas, so `transitionend` signals a theme change.
  static override styles = css`
    :host,
    canvas {
      position: absolute;
      inset: 0;
      width: 100%;
      height: 100%;
    }
    canvas {
      color: var(--color-1);
      outline-color: var(--color-2);
      image-rendering: pixelated;
      transition:
        color 1ms,
        outline-color 1ms;
    }
  `;

  /** size × size values, row-major from the top left. */
  declare values: ArrayLike<number>;
  /** The magnitude at which the color is nearly saturated. */
  declare scale: number;
  #colors?: number[];

  protected override render(): TemplateResult {
    return html`<canvas @transitionend=${this.#invalidateColors}></canvas>`;
  }

  #invalidateColors(): void {
    this.#colors = undefined;
    this.requestUpdate();
  }

  protected override updated(): void {
    const canvas = this.renderRoot.querySelector('canvas') as HTMLCanvasElement;
    const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
    const { values, scale } = this;
    const size = Math.sqrt(values.length);
    if (canvas.width !== size) canvas.width = canvas.height = size;
    this.#colors ??= (['color', 'outlineColor'] as const).map((property) => {
      context.fillStyle = getComputedStyle(canvas)[property];
      context.fillRect(0, 0, 1, 1);
      return new Uint32Array(context.getImageData(0, 0, 1, 1).data.buffer)[0];
    });
    const image = new ImageData(size, size);
    const pixels = new Uint32Array(image.data.buffer);
    for (let cellIndex = 0; cellIndex < values.length; cellIndex++) {
      pixels[cellIndex] = this.#colors[values[cellIndex] > 0 ? 1 : 0];
      image.data[4 * cellIndex + 3] = 120 * Math.tanh((1.5 * Math.abs(values[cellIndex])) / scale);
    }
    context.putImageData(image, 0, 0);
  }
}

defineElement('tabboost-heatmap', Heatmap);

export function renderHeatmap(values: ArrayLike<number>, scale: number): TemplateResult {
  return html`<tabboost-heatmap .values=${values} .scale=${scale}></tabboost-heatmap>`;
}
