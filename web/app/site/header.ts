import { html, LitElement, type TemplateResult } from 'lit';
import { renderIcon } from './icons.ts';
import { getSiteUrl } from './site-url.ts';
import { toggleTheme } from './theme.ts';

const PAGES = [
  { name: 'trainer', title: 'Trainer', path: './' },
  { name: 'lessons', title: 'Lessons', path: 'lessons/' },
];

/** `<site-header page="trainer">` */
class SiteHeader extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override render(): TemplateResult {
    const currentPage = this.getAttribute('page');
    return html`<header>
      <a class="brand" href=${getSiteUrl('./')}><img src=${getSiteUrl('icon.svg')} alt="" width="24" height="24" />tabboost</a>
      <nav aria-label="Site">
        ${PAGES.map(
          ({ name, title, path }) =>
            html`<a href=${getSiteUrl(path)} aria-current=${name === currentPage ? 'page' : 'false'}>${title}</a>`,
        )}
      </nav>
      <button class="quiet" aria-label="Switch between light and dark" @click=${toggleTheme}>${renderIcon('theme')}</button>
    </header>`;
  }
}

customElements.define('site-header', SiteHeader);
