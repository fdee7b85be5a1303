import { type CSSResultGroup, css, html, LitElement, nothing, type TemplateResult, unsafeCSS } from 'lit';
import controls from '../styles/controls.css?inline';
import theme from '../styles/theme.css?inline';
import { getErrorMessage } from '../utils/format.ts';

/**
 * Base class of embeddable elements: applies the theme, tracks its width and isolates it from host styles.
 */
export abstract class Widget extends LitElement {
  static override styles: CSSResultGroup = [
    unsafeCSS(theme),
    unsafeCSS(controls),
    css`
      :host {
        display: block;
        min-width: 0;
      }
      :host([hidden]) {
        display: none;
      }
    `,
  ];

  /** In pixels; zero until the element is laid out. */
  protected width = 0;
  readonly #errorsByCategory = new Map<string, string>();
  readonly #resizeObserver = new ResizeObserver(([entry]) => {
    const width = Math.floor(entry?.contentRect.width ?? 0);
    if (width === this.width) return;
    this.width = width;
    // Rendering changes the height, which inside this callback would raise a ResizeObserver loop error.
    requestAnimationFrame(() => this.requestUpdate());
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizeObserver.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizeObserver.disconnect();
  }

  protected abstract renderContent(): unknown;

  protected override render(): TemplateResult {
    // Host page rules can match the host element and be inherited from it. This wrapper resets them.
    return html`<div class="tabboost-root">${this.renderContent()}</div>`;
  }

  /** Dispatches a bubbling, composed `tabboost-<name>` event. */
  protected emitEvent(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(`tabboost-${name}`, { detail, bubbles: true, composed: true }));
  }

  /**
   * Runs `action`. An error is dispatched as `tabboost-error`, and `renderError()` displays it until an
   * action of the same `category` succeeds.
   */
  protected async runAction(action: () => Promise<void>, category = ''): Promise<void> {
    try {
      await action();
      if (!this.#errorsByCategory.delete(category)) return;
    } catch (error) {
      this.#errorsByCategory.set(category, getErrorMessage(error));
      this.emitEvent('error', error);
    }
    this.requestUpdate();
  }

  protected renderError(): unknown {
    const [message] = this.#errorsByCategory.values();
    return message ? html`<p class="hint error" role="alert">${message}</p>` : nothing;
  }

  /** Resolves when the element is first scrolled into view. */
  protected waitUntilVisible(): Promise<void> {
    return new Promise((resolve) => {
      const observer = new IntersectionObserver((entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(this);
    });
  }
}

/** Registers a custom element unless `name` is already defined, since a page may load the script twice. */
export function defineElement(name: string, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}
