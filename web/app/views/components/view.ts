import { LitElement } from 'lit';
import { yieldToEventLoop } from '../../../ui/utils/scheduling.ts';
import { sessionListeners } from '../../state/session.ts';

/** A light-DOM component that re-renders whenever the session changes. */
export class View extends LitElement {
  protected readonly rerender = (): void => this.requestUpdate();

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    sessionListeners.add(this.rerender);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    sessionListeners.delete(this.rerender);
  }
}

/**
 * Defers its first render to a separate task, which avoids a long task on tables with hundreds of columns.
 */
export class DeferredView extends View {
  protected override async scheduleUpdate(): Promise<void> {
    if (!this.hasUpdated) await yieldToEventLoop();
    await super.scheduleUpdate();
  }
}
