import type { PropertyDeclarations, PropertyValues } from 'lit';
import type { Model } from 'tabboost';
import { Widget } from './widget.ts';

/**
 * Base class of elements that display a model, taken from `model`, from the URL `src`, or from the
 * `tabboost-trained` events of the element whose id is `for`.
 */
export abstract class ModelWidget extends Widget {
  static override properties: PropertyDeclarations = {
    model: { attribute: false },
    src: {},
    for: {},
  };

  declare model: Model | undefined;
  declare src: string | undefined;
  declare for: string | undefined;

  readonly #onTrained = (event: Event): void => {
    const { target, detail } = event as CustomEvent<{ model: Model }>;
    if (this.for && (target as Element).id === this.for) this.model = detail.model;
  };

  override connectedCallback(): void {
    super.connectedCallback();
    document.addEventListener('tabboost-trained', this.#onTrained);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    document.removeEventListener('tabboost-trained', this.#onTrained);
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { src } = this;
    if (!changed.has('src') || !src) return;
    void this.runAction(async () => {
      await this.waitUntilVisible();
      const { loadModel } = await import('tabboost');
      const model = await loadModel(await fetch(src));
      if (this.src === src) this.model = model;
    });
  }
}
