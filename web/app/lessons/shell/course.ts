import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import '../../../ui/charts/plot.ts';
import { lessons } from '../topics/index.ts';
import { getCurrentUrl, readUrlState } from './url-state.ts';
import './lab.ts';
import type { Lesson } from './lesson.ts';
import './playground-page.ts';

/** The lesson list and the lesson that the URL selects. */
class Course extends LitElement {
  /** The render key: each navigation recreates the lesson from the URL state. */
  #navigationCount = 0;
  #isListExpanded = false;
  #copyStatus = '';

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override firstUpdated(): void {
    addEventListener('hashchange', async () => {
      this.#navigationCount++;
      this.#isListExpanded = false;
      this.#copyStatus = '';
      this.requestUpdate();
      await this.updateComplete;
      this.querySelector('h1')?.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
  }

  async #copyLink(): Promise<void> {
    const url = getCurrentUrl();
    try {
      await navigator.clipboard.writeText(url);
      this.#copyStatus = 'Copied.';
    } catch {
      this.#copyStatus = 'Copy it from the address bar.';
    }
    this.requestUpdate();
  }

  #toggleList(): void {
    this.#isListExpanded = !this.#isListExpanded;
    this.requestUpdate();
  }

  #renderLessonList(currentIndex: number): TemplateResult {
    const renderLink = (index: number, slug: string, name: string): TemplateResult =>
      html`<li>
        <a href="#${slug}" aria-current=${index === currentIndex ? 'page' : 'false'}><span>${index < 0 ? '' : index + 1}</span>${name}</a>
      </li>`;
    return html`<nav class="contents" aria-label="Lessons">
      <button aria-expanded=${this.#isListExpanded} @click=${this.#toggleList}>All ${lessons.length} lessons</button>
      <ol>
        ${renderLink(-1, 'playground', 'Playground')} ${lessons.map(({ slug, name }, index) => renderLink(index, slug, name))}
      </ol>
    </nav>`;
  }

  #renderLesson({ title, prose, formulas, citation, lab }: Lesson, index: number): TemplateResult {
    return html`<header>
        <p class="hint">Lesson ${index + 1} of ${lessons.length}</p>
        <h1 tabindex="-1">${title}</h1>
      </header>
      <div class="lesson">
        <div class="prose">${prose}</div>
        ${lab}
        <div class="prose">
          <details>
            <summary>The formulas</summary>
            ${formulas}
          </details>
          ${citation ? html`<p class="hint">Further reading: ${citation}.</p>` : nothing}
        </div>
      </div>`;
  }

  protected override render(): TemplateResult {
    const index = lessons.findIndex(({ slug }) => slug === readUrlState().slug);
    const [previous, next] = [lessons[index - 1], lessons[index + 1]];
    document.title = `tabboost: ${lessons[index]?.title ?? 'how boosting works'}`;
    return html`${this.#renderLessonList(index)}
      <main>
        ${keyed(this.#navigationCount, index < 0 ? html`<playground-page></playground-page>` : this.#renderLesson(lessons[index], index))}
        <footer class="row">
          ${previous && html`<a class="button" href="#${previous.slug}" rel="prev">← ${previous.name}</a>`}
          <button class="quiet" @click=${this.#copyLink}>Copy a link to these settings</button>
          <span class="hint" role="status">${this.#copyStatus}</span>
          ${next && html`<a class="button primary" href="#${next.slug}" rel="next">${next.name} →</a>`}
        </footer>
      </main>`;
  }
}

customElements.define('lesson-course', Course);
