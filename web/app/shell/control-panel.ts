import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { optionTable } from 'tabboost';
import { formatCount } from '../../ui/utils/format.ts';
import { setRoles } from '../data/open.ts';
import type { DataSource } from '../data/source.ts';
import { getPresetTitle } from '../runs/presets.ts';
import { trainModel } from '../runs/training.ts';
import { renderIcon } from '../site/icons.ts';
import { session, updateSession } from '../state/session.ts';
import { CONTROL_PANEL_OPTIONS, setSetting } from '../state/settings.ts';
import { renderSelectField, type SelectOption, toSelectOptions } from '../views/components/fields.ts';
import { renderWarning } from '../views/components/layout.ts';
import { DeferredView } from '../views/components/view.ts';
import { downloadModel } from '../views/export.ts';

const PRESET_CHOICES: SelectOption[] = [
  ['', 'None'],
  ...(optionTable.find(({ name }) => name === 'preset')?.choices ?? []).map(
    (name): SelectOption => [name, getPresetTitle(name)],
  ),
];
const EFFORT_CHOICES: SelectOption[] = [
  ['', 'Standard'],
  ['best', 'Best'],
];

function renderSourceCard(source: DataSource | undefined): TemplateResult {
  const sizeText = source
    ? `${formatCount(source.dataset.rowCount, 'row')} · ${formatCount(source.dataset.columns.length, 'column')}`
    : 'Tables are never stored. Open one to train.';
  return html`<section class="card source">
    <div class="row">
      <h1 title=${source?.name ?? nothing}>${source?.name ?? 'No data open'}</h1>
      <button class="quiet small" @click=${() => updateSession({ isLandingVisible: true })}>${source ? 'Change' : 'Open'}</button>
    </div>
    <p class="hint">${sizeText}</p>
  </section>`;
}

function renderLeakWarning(): TemplateResult | typeof nothing {
  const { leaks, roles } = session;
  const leakingFeatures = leaks
    .map(({ column }) => column)
    .filter((name) => ![...roles.ignore, roles.weight].includes(name));
  if (leakingFeatures.length === 0) return nothing;
  const isSingle = leakingFeatures.length === 1;
  return renderWarning(
    `${isSingle ? leakingFeatures[0] : `${leakingFeatures.length} columns`} ${isSingle ? 'gives' : 'give'} the answer away`,
    `If ${isSingle ? 'it' : 'they'} will not be known when you predict, the score will be too good to be true.`,
    html`<button class="small" @click=${() => setRoles({ ignore: [...roles.ignore, ...leakingFeatures] })}>
      Ignore ${isSingle ? 'it' : 'them'}
    </button>`,
  );
}

// No content above Train may toggle on blur: the layout shift would move the button during the click.
function renderSetupCard({ dataset }: DataSource): TemplateResult {
  const { roles, settings, runInProgress } = session;
  const renderSetting = (name: string, label: string, choices: SelectOption[]): TemplateResult =>
    renderSelectField(
      { id: name, label, value: String(settings[name] ?? ''), onChange: (text) => setSetting(name, text) },
      choices,
    );
  const otherSettingCount = Object.keys(settings).filter(
    (name) => !CONTROL_PANEL_OPTIONS.includes(name),
  ).length;
  const renderTargetSelect = (): TemplateResult =>
    renderSelectField(
      {
        id: 'target',
        label: 'Target',
        help: 'The column to predict.',
        value: roles.target,
        onChange: (name) => setRoles({ target: name, task: undefined }),
      },
      toSelectOptions(dataset.columns.map(({ name }) => name)),
    );
  return html`<section class="card">
    ${guard([dataset, roles.target], renderTargetSelect)}
    <div class="field-pair">${renderSetting('preset', 'Preset', PRESET_CHOICES)} ${renderSetting('effort', 'Effort', EFFORT_CHOICES)}</div>
    ${settings.preset ? html`<p class="hint">A preset is this engine, set up to follow that method.</p>` : nothing}
    ${
      settings.effort === 'best'
        ? html`<p class="hint">Tries many settings for ${settings.timeLimit ?? 30} seconds, and blends the best.</p>`
        : nothing
    }
    <div class="actions">
      <button id="train" class="primary" ?disabled=${runInProgress !== undefined} @click=${trainModel}>Train</button>
      ${runInProgress ? html`<button id="stop" @click=${() => runInProgress.stopController.abort()}>Stop</button>` : nothing}
    </div>
    ${
      otherSettingCount > 0
        ? html`<button class="quiet small" @click=${() => updateSession({ tab: 'Settings' })}>
          ${formatCount(otherSettingCount, 'other setting')} changed
        </button>`
        : nothing
    }
  </section>`;
}

class ControlPanel extends DeferredView {
  #wasTraining = false;

  protected override render(): TemplateResult {
    const { source, activeModel, runInProgress } = session;
    return html`
      ${renderSourceCard(source)} ${source && renderSetupCard(source)} ${renderLeakWarning()}
      <button ?disabled=${!activeModel || runInProgress !== undefined} @click=${() => downloadModel('json')}>
        ${renderIcon('download')} Download model
      </button>
    `;
  }

  // The button that opened the data was removed while focused, so move the focus here.
  protected override firstUpdated(): void {
    // Deferred to a separate task because it forces layout.
    setTimeout(() => {
      this.querySelector<HTMLElement>('#target')?.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
  }

  // Move the keyboard focus between Train and Stop when the focused one is disabled or removed.
  protected override updated(): void {
    const isTraining = session.runInProgress !== undefined;
    const focused = document.activeElement;
    if (isTraining !== this.#wasTraining && (focused === document.body || focused?.matches(':disabled'))) {
      this.querySelector<HTMLElement>(isTraining ? '#stop' : '#train')?.focus({ preventScroll: true });
    }
    // On narrow screens the learning curves are below this panel. Scroll so that they and Stop are both
    // visible.
    if (
      isTraining &&
      !this.#wasTraining &&
      !session.isComparingPresets &&
      this.offsetWidth > innerWidth / 2
    ) {
      this.querySelector('.actions')?.scrollIntoView();
    }
    this.#wasTraining = isTraining;
  }
}

customElements.define('control-panel', ControlPanel);
