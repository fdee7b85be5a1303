import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { session, type Tab, updateSession } from '../state/session.ts';
import '../views/compare.ts';
import '../views/data.ts';
import '../views/evaluate.ts';
import '../views/explain.ts';
import '../views/export.ts';
import { View } from '../views/components/view.ts';
import '../views/predict.ts';
import '../views/settings.ts';
import '../views/training.ts';
import './control-panel.ts';
import { renderErrorNotice, renderLoadingProgress } from './status.ts';

const TAB_VIEWS: Record<Tab, TemplateResult> = {
  Data: html`<data-view></data-view>`,
  Settings: html`<settings-view></settings-view>`,
  Training: html`<training-view></training-view>`,
  Compare: html`<compare-view></compare-view>`,
  Evaluate: html`<evaluate-view></evaluate-view>`,
  Explain: html`<explain-view></explain-view>`,
  Predict: html`<predict-view></predict-view>`,
  Export: html`<export-view></export-view>`,
};
const TABS = Object.keys(TAB_VIEWS) as Tab[];

/**
 * A view is recreated when its key changes, so that its state does not carry over to another model or
 * dataset.
 */
function getViewKey(tab: Tab): unknown {
  if (tab === 'Data') return session.source?.key;
  return tab === 'Settings' || tab === 'Compare' ? tab : session.activeModel?.id;
}

class Workspace extends View {
  #onKeyDown(event: KeyboardEvent): void {
    const currentIndex = TABS.indexOf(session.tab);
    const nextIndex = {
      ArrowLeft: currentIndex - 1,
      ArrowRight: (currentIndex + 1) % TABS.length,
      Home: 0,
      End: -1,
    }[event.key];
    if (nextIndex === undefined) return;
    event.preventDefault();
    const tab = TABS.at(nextIndex);
    updateSession({ tab });
    this.querySelector<HTMLElement>(`#tab-${tab}`)?.focus();
  }

  protected override render(): TemplateResult {
    const { tab, loading } = session;
    return html`
      <control-panel></control-panel>
      <div class="stack">
        <div role="tablist" aria-label="Views" @keydown=${this.#onKeyDown}>
          ${TABS.map(
            (name) => html`<button
              role="tab"
              id="tab-${name}"
              aria-controls="panel"
              aria-selected=${name === tab}
              tabindex=${name === tab ? 0 : -1}
              @click=${() => updateSession({ tab: name })}
            >
              ${name}
            </button>`,
          )}
        </div>
        ${renderErrorNotice()}
        <div role="tabpanel" id="panel" aria-labelledby="tab-${tab}">${keyed(getViewKey(tab), TAB_VIEWS[tab])}</div>
      </div>
      ${loading ? html`<div class="card toast">${renderLoadingProgress(loading)}</div>` : nothing}
    `;
  }
}

customElements.define('trainer-workspace', Workspace);
