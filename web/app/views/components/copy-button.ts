import { html, type TemplateResult } from 'lit';
import { runAction } from '../../state/session.ts';
import { View } from './view.ts';

class CopyButton extends View {
  static override properties = { text: { attribute: false }, label: {}, copiedText: { state: true } };

  text = '';
  label = 'Copy';
  declare private copiedText: string | undefined;

  #copyText(): Promise<void> {
    return runAction('Could not copy', async () => {
      await navigator.clipboard.writeText(this.text);
      this.copiedText = this.text;
    });
  }

  protected override render(): TemplateResult {
    return html`<button class="small" aria-live="polite" @click=${this.#copyText}>
      ${this.copiedText === this.text ? 'Copied' : this.label}
    </button>`;
  }
}

customElements.define('copy-button', CopyButton);
