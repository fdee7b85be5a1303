import { html, LitElement, nothing, type TemplateResult } from 'lit';
import {
  type ControlSpecs,
  type ControlValues,
  parseControlValues,
} from '../../../ui/controls/control-spec.ts';
import { renderReadouts } from '../../../ui/controls/readouts.ts';
import { renderControl } from '../../../ui/controls/render-control.ts';
import { CoalescingQueue } from '../../../ui/utils/coalescing-queue.ts';
import { getErrorMessage } from '../../../ui/utils/format.ts';
import { type Experiment, type ExperimentResult, renderChallenge } from './lesson.ts';
import { getNonDefaultValues, readUrlState, writeUrlState } from './url-state.ts';

/** Base class of elements whose control values are synchronized with the URL. */
export abstract class UrlStateElement<Specs extends ControlSpecs> extends LitElement {
  protected abstract readonly controls: Specs;
  protected values!: ControlValues<Specs>;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { query } = readUrlState();
    this.values = parseControlValues(this.controls, (name) => query.get(name));
  }

  protected setValues(values: Partial<ControlValues>): void {
    this.values = { ...this.values, ...values };
    writeUrlState(getNonDefaultValues(this.controls, this.values));
    this.requestUpdate();
  }

  protected renderControls(): TemplateResult {
    return html`<div class="controls">
      ${Object.entries(this.controls).map(([name, control]) =>
        renderControl(name, control, this.values[name], (value) => this.setValues({ [name]: value })),
      )}
    </div>`;
  }
}

/** Reruns an experiment whenever one of its controls changes. */
class Lab extends UrlStateElement<ControlSpecs> {
  declare experiment: Experiment;
  readonly #runQueue = new CoalescingQueue();
  #result?: ExperimentResult;
  #errorMessage?: string;

  protected get controls(): ControlSpecs {
    return this.experiment.controls;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#scheduleRun();
  }

  protected override setValues(values: Partial<ControlValues>): void {
    super.setValues(values);
    this.#scheduleRun();
  }

  #scheduleRun(): void {
    this.ariaBusy = 'true';
    void this.#runQueue.enqueue(async () => {
      try {
        this.#result = await this.experiment.run(this.values, (values) => this.setValues(values));
        this.#errorMessage = undefined;
      } catch (error) {
        this.#errorMessage = getErrorMessage(error);
      }
      this.requestUpdate();
      await this.updateComplete;
      this.ariaBusy = String(this.#runQueue.hasPendingTask);
    });
  }

  protected override render(): TemplateResult {
    const result = this.#result;
    return html`<div class="lab">
        ${result?.figure ?? html`<div class="placeholder hint">Training on your device…</div>`}
        ${this.#errorMessage ? html`<p class="error" role="alert">${this.#errorMessage}</p>` : nothing}
        ${this.renderControls()} ${result && renderReadouts(result.readouts)}
        ${renderChallenge(this.experiment.challenge, result?.isSolved ?? false)} ${result?.details}
      </div>`;
  }
}

customElements.define('lesson-lab', Lab);
