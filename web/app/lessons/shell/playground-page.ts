import { html, LitElement, type TemplateResult } from 'lit';
import { Playground } from '../../../elements/playground/playground.ts';
import { PLAYGROUND_CONTROLS, toAttributeName } from '../../../elements/playground/settings.ts';
import { lessons } from '../topics/index.ts';
import { getNonDefaultValues, readUrlState, writeUrlState } from './url-state.ts';

/** The playground, with its state synchronized to the URL and displayed as embeddable HTML. */
class PlaygroundPage extends LitElement {
  readonly #playground = new Playground();

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { query } = readUrlState();
    for (const name of [...Object.keys(PLAYGROUND_CONTROLS), 'round', 'drawn']) {
      const value = query.get(name);
      if (value !== null) this.#playground.setAttribute(toAttributeName(name), value);
    }
    this.#playground.addEventListener('tabboost-change', () => {
      writeUrlState(this.#state);
      this.requestUpdate();
    });
  }

  get #state(): Record<string, string> {
    const { settings, round, drawn } = this.#playground;
    return {
      ...getNonDefaultValues(PLAYGROUND_CONTROLS, settings),
      ...(round !== undefined && { round: String(round) }),
      ...(drawn && settings.data.startsWith('draw') && { drawn: drawn.replace(/\W/g, '') }),
    };
  }

  protected override render(): TemplateResult {
    const attributes = Object.entries(this.#state).map(
      ([name, value]) => ` ${toAttributeName(name)}="${value}"`,
    );
    const tags = [
      '<script type="module" src="node_modules/tabboost/dist/web/elements.js"></script>',
      `<tabboost-playground${attributes.join('')}></tabboost-playground>`,
    ];
    return html`<header>
        <h1 tabindex="-1">How boosting works</h1>
        <p class="introduction">
          A boosted model is a sum of small trees, each one correcting those before it. Move a slider and it trains
          again, here on your device. Press Play to watch it learn, or
          <a href="#${lessons[0].slug}">start the lessons</a>.
        </p>
      </header>
      ${this.#playground}
      <details>
        <summary>Put this playground in your own page</summary>
        <p>Run <code>npm install tabboost</code>, then add these two tags. They carry your present settings.</p>
        <pre>${tags.join('\n')}</pre>
      </details>`;
  }
}

customElements.define('playground-page', PlaygroundPage);
