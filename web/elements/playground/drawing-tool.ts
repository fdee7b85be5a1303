import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { clamp } from '../../ui/utils/clamp.ts';
import type { DrawnPoint } from './drawn-points.ts';

const MIN_DRAG_DISTANCE = 0.03;
const ARROW_OFFSETS: Record<string, [number, number]> = {
  ArrowLeft: [-0.05, 0],
  ArrowRight: [0.05, 0],
  ArrowUp: [0, 0.05],
  ArrowDown: [0, -0.05],
};

/** Adds points to a figure by pointer or keyboard. Coordinates are in [0, 1], with y pointing up. */
export class DrawingTool {
  #label = 0;
  #position = [0.5, 0.5];

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly addPoint: (point: DrawnPoint) => void,
  ) {}

  /** Renders the input surface that overlays the figure. */
  renderOverlay(): TemplateResult {
    const [x, y] = this.#position;
    return html`<div
      class="pad"
      role="application"
      aria-label="Drawing area. Arrow keys move the pen, and Enter adds a point."
      tabindex="0"
      @pointerdown=${(event: PointerEvent) => this.#onPointer(event, 0)}
      @pointermove=${(event: PointerEvent) => this.#onPointer(event, MIN_DRAG_DISTANCE)}
      @keydown=${(event: KeyboardEvent) => this.#onKeyDown(event)}
    >
      <span style="left: ${100 * x}%; bottom: ${100 * y}%"></span>
    </div>`;
  }

  renderToolbar(hasClasses: boolean, clearPoints: () => void): TemplateResult {
    const selectLabel = (label: number): void => {
      this.#label = label;
      this.host.requestUpdate();
    };
    const labelButtons = ['Round', 'Square'].map(
      (title, label) =>
        html`<button class="small" aria-pressed=${label === this.#label} @click=${() => selectLabel(label)}>
          <i class="class-symbol-${label}"></i>${title}
        </button>`,
    );
    return html`<div class="row">
      ${hasClasses ? labelButtons : nothing}<button class="small" @click=${clearPoints}>Clear</button>
      <span class="hint">Click or drag in the picture${hasClasses ? ', with both kinds of point' : ''}.</span>
    </div>`;
  }

  #onPointer(event: PointerEvent, minDistance: number): void {
    if (event.buttons !== 1) return;
    const bounds = (event.currentTarget as Element).getBoundingClientRect();
    const [x, y] = [
      (event.clientX - bounds.left) / bounds.width,
      (bounds.bottom - event.clientY) / bounds.height,
    ];
    if (Math.hypot(x - this.#position[0], y - this.#position[1]) < minDistance) return;
    this.#position = [x, y];
    this.addPoint([x, y, this.#label]);
  }

  #onKeyDown(event: KeyboardEvent): void {
    const offset = ARROW_OFFSETS[event.key];
    if (offset) this.#position = this.#position.map((value, axis) => clamp(value + offset[axis], 0, 1));
    else if (event.key === 'Enter' || event.key === ' ')
      this.addPoint([this.#position[0], this.#position[1], this.#label]);
    else return;
    event.preventDefault();
    this.host.requestUpdate();
  }
}
