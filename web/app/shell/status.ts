import { html, nothing, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { renderIcon } from '../site/icons.ts';
import { type LoadingState, session, updateSession } from '../state/session.ts';
import { renderReadSettingsForm } from '../views/components/read-settings-form.ts';

// On small screens the message can be outside the viewport.
function scrollIntoView(element?: Element): void {
  requestAnimationFrame(() => element?.scrollIntoView({ block: 'nearest' }));
}

export function renderErrorNotice(): TemplateResult | typeof nothing {
  const { error } = session;
  if (!error) return nothing;
  const { title, message, retry } = error;
  return html`<div class="notice" role="alert" ${ref(scrollIntoView)}>
    ${renderIcon('warning')}
    <div>
      <strong>${title}</strong>
      <span>${message}</span>
      ${
        retry &&
        html`<details style="width: 100%">
          <summary>Read it another way</summary>
          ${renderReadSettingsForm('retry', retry.file, retry.settings)}
        </details>`
      }
    </div>
    <button class="quiet" aria-label="Dismiss" @click=${() => updateSession({ error: undefined })}>${renderIcon('close')}</button>
  </div>`;
}

export function renderLoadingProgress({ title, progress, abortController }: LoadingState): TemplateResult {
  return html`<div class="loading">
    <strong role="status">${title}…</strong>
    <progress aria-label="Reading" value=${progress ?? 0}></progress>
    <button class="small" @click=${() => abortController.abort()}>Cancel</button>
  </div>`;
}
