import { css, html, nothing, type PropertyValues, svg, type TemplateResult } from 'lit';
import type { Label, Model } from 'tabboost';
import { ModelWidget } from '../../ui/base/model-widget.ts';
import { defineElement, Widget } from '../../ui/base/widget.ts';
import { clamp } from '../../ui/utils/clamp.ts';
import { CoalescingQueue } from '../../ui/utils/coalescing-queue.ts';
import { formatPercent } from '../../ui/utils/format.ts';
import '../../ui/charts/bars.ts';
import type { Point } from '../../ui/charts/geometry.ts';
import { MNIST_IMAGE_SIZE } from '../../ui/data/mnist-format.ts';
import { createDigitImage, type Stroke } from './digit-image.ts';
import '../../ui/charts/pixel-image.ts';

const CANVAS_SIZE = 100;
const KEYBOARD_STEP = 5;
const ARROW_DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface DigitPrediction {
  pixels: Uint8Array;
  label?: Label;
  probabilities?: Float64Array;
  /** One per pixel, for the predicted class. */
  shapValues?: Float64Array;
}

/** A drawing pad that classifies the drawn digit with a model trained on MNIST. */
export class DigitPad extends ModelWidget {
  static override properties = {
    inkValue: { type: Number, attribute: 'ink-value' },
    hideExplanation: { type: Boolean, attribute: 'hide-explanation' },
    prediction: { state: true },
  };

  static override styles = [
    Widget.styles,
    css`
      .panels {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(min(100%, 220px), 1fr));
        gap: 24px 32px;
      }
      .panels > div {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 10px;
        align-content: start;
        max-width: 360px;
      }
      .pad {
        border: 1.5px dashed var(--edge);
        border-radius: var(--radius);
        background: var(--surface);
        cursor: crosshair;
        touch-action: none;
        user-select: none;
      }
      svg {
        display: block;
        pointer-events: none;
      }
      path {
        fill: none;
        stroke: var(--ink);
        stroke-width: 7;
        stroke-linecap: round;
        stroke-linejoin: round;
      }
      text {
        fill: var(--muted);
        font-size: 5px;
        text-anchor: middle;
      }
      circle {
        display: none;
        fill: var(--accent);
      }
      .pad:focus-visible circle {
        display: block;
      }
      .row {
        flex-wrap: nowrap;
        justify-content: space-between;
      }
      .prediction {
        min-height: 48px;
        margin: 0;
        color: var(--muted);
      }
      .prediction b {
        margin-left: 6px;
        color: var(--ink);
        font-size: 40px;
        font-weight: 650;
        line-height: 1.2;
      }
      .prediction:not(:has(b)) {
        line-height: 48px;
      }
    `,
  ];

  /** The maximum pixel intensity in the training images: 255, or 1 if they were normalized. */
  inkValue = 255;
  declare hideExplanation: boolean;
  declare private prediction: DigitPrediction | undefined;

  #strokes: Stroke[] = [];
  #penPosition: Point = [CANVAS_SIZE / 2, CANVAS_SIZE / 4];
  #isPenDown = false;
  readonly #predictionQueue = new CoalescingQueue();

  clear(): void {
    this.#strokes = [];
    this.#isPenDown = false;
    void this.#schedulePrediction();
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has('model') && this.#strokes.length > 0) void this.#schedulePrediction();
  }

  #setPenDown(isDown: boolean): void {
    this.#isPenDown = isDown;
    if (isDown) this.#strokes.push([this.#penPosition]);
    void this.#schedulePrediction();
  }

  #movePen(position: Point): void {
    this.#penPosition = [clamp(position[0], 0, CANVAS_SIZE), clamp(position[1], 0, CANVAS_SIZE)];
    this.requestUpdate();
    if (!this.#isPenDown) return;
    this.#strokes.at(-1)?.push(this.#penPosition);
    void this.#schedulePrediction();
  }

  #onPointer(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const pad = event.currentTarget as HTMLElement;
    const { left, top, width } = pad.getBoundingClientRect();
    if (event.type === 'pointerdown') this.#isPenDown = false;
    else if (!pad.hasPointerCapture(event.pointerId)) return;
    this.#movePen([
      (CANVAS_SIZE * (event.clientX - left)) / width,
      (CANVAS_SIZE * (event.clientY - top)) / width,
    ]);
    if (event.type !== 'pointerdown') return;
    pad.setPointerCapture(event.pointerId);
    this.#setPenDown(true);
  }

  #onKey(event: KeyboardEvent): void {
    const direction = ARROW_DIRECTIONS[event.key];
    if (direction)
      this.#movePen([
        this.#penPosition[0] + KEYBOARD_STEP * direction[0],
        this.#penPosition[1] + KEYBOARD_STEP * direction[1],
      ]);
    else if (event.key === ' ') this.#setPenDown(!this.#isPenDown);
    else return;
    event.preventDefault();
  }

  /** Runs one prediction at a time, always on the current strokes. */
  async #schedulePrediction(): Promise<void> {
    this.requestUpdate();
    await this.#predictionQueue.enqueue(async () => {
      await new Promise(requestAnimationFrame);
      await this.runAction(() => this.#predictDigit());
    });
    this.requestUpdate();
  }

  async #predictDigit(): Promise<void> {
    const { model } = this;
    const pixels = createDigitImage(this.#strokes);
    if (!model || this.#strokes.length === 0) {
      this.prediction = this.#strokes.length > 0 ? { pixels } : undefined;
      return;
    }
    const image = {
      x: Float32Array.from(pixels, (intensity) => (intensity * this.inkValue) / 255),
      columns: MNIST_IMAGE_SIZE * MNIST_IMAGE_SIZE,
    };
    const probabilities = await model.predictProba(image);
    const label = (await model.predict(image))[0] as Label;
    const classIndex = model.classes.indexOf(label);
    this.prediction = { pixels, label, probabilities, shapValues: this.prediction?.shapValues };
    this.emitEvent('digit', { pixels, label, probabilities });
    // SHAP is much slower than prediction, so skip it while a newer drawing is pending.
    if (this.#predictionQueue.hasPendingTask || this.hideExplanation || model.stacked) return;
    const { values } = await model.explain(image);
    this.prediction = {
      ...this.prediction,
      shapValues: values.subarray(classIndex * pixels.length, (classIndex + 1) * pixels.length),
    };
  }

  #renderProbabilities({ classes }: Model): TemplateResult {
    const { label, probabilities } = this.prediction ?? {};
    const bars = classes.map((name, index) => {
      const value = probabilities?.[index] ?? 0;
      return { name: String(name), value, text: formatPercent(value, 0) };
    });
    return html`<p class="prediction" role="status" aria-busy=${this.#predictionQueue.isRunning}>
        ${label === undefined ? 'Its answer appears here.' : html`It reads <b>${label}</b>`}
      </p>
      <tabboost-bars label="Probabilities" max="1" .bars=${bars}></tabboost-bars>`;
  }

  protected renderContent(): TemplateResult {
    const { model, prediction } = this;
    return html`${this.renderError()}
      <div class="panels">
        <div>
          <div
            class="pad"
            tabindex="0"
            role="application"
            aria-label="Drawing pad"
            aria-describedby="keyboard-help"
            @pointerdown=${this.#onPointer}
            @pointermove=${this.#onPointer}
            @lostpointercapture=${() => this.#setPenDown(false)}
            @keydown=${this.#onKey}
          >
            <svg viewBox="0 0 ${CANVAS_SIZE} ${CANVAS_SIZE}" aria-hidden="true">
              ${this.#strokes.length === 0 ? svg`<text x="50" y="52">Draw a digit here</text>` : nothing}
              <path d=${this.#strokes.map((stroke) => `M${stroke.join('L')}h0`).join('')} />
              <circle cx=${this.#penPosition[0]} cy=${this.#penPosition[1]} r="2" />
            </svg>
          </div>
          <div class="row">
            <p class="hint" id="keyboard-help">By keyboard: Space lowers and lifts the pen, and arrows move it.</p>
            <button class="small" @click=${this.clear}>Clear</button>
          </div>
        </div>
        <div>${model ? this.#renderProbabilities(model) : html`<p class="hint">There is no model to read it yet.</p>`}</div>
        <div style=${this.hideExplanation ? 'display: none' : nothing}>
          <tabboost-pixels .intensities=${prediction?.pixels} .weights=${prediction?.shapValues} label="What the model sees"></tabboost-pixels>
          <p class="hint">What the model sees. Blue pixels, inked or blank, spoke for its answer, and orange ones against.</p>
        </div>
      </div>`;
  }
}

defineElement('tabboost-digit-pad', DigitPad);
