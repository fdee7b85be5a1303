import { html, nothing, type TemplateResult } from 'lit';
import { type OptionSpec, optionTable } from 'tabboost';
import { formatCount, formatNumber, toSentenceCase } from '../../ui/utils/format.ts';
import { setRoles } from '../data/open.ts';
import type { DataSource } from '../data/source.ts';
import { session } from '../state/session.ts';
import {
  CONTROL_PANEL_OPTIONS,
  EDITABLE_OPTIONS,
  formatSetting,
  setSetting,
  setSettings,
} from '../state/settings.ts';
import './components/copy-button.ts';
import {
  type FieldSpec,
  renderSelectField,
  renderTextField,
  type SelectOption,
  toSelectOptions,
} from './components/fields.ts';
import { View } from './components/view.ts';

const INITIALLY_EXPANDED_GROUPS = ['Data', 'Rounds', 'Trees'];
const PLACEHOLDERS: Record<string, string> = {
  names: 'such as auc, f1',
  numbers: 'such as 0.1, 0.5, 0.9',
  map: 'such as {"name": 1}',
  columnSets: 'such as [["a", "b"]]',
};
const BOOLEAN_OPTIONS: SelectOption[] = [
  ['true', 'Yes'],
  ['false', 'No'],
];

function createField(
  { name, help }: OptionSpec,
  value: unknown,
  onChange: (text: string) => void,
): FieldSpec {
  return { id: `option-${name}`, label: toSentenceCase(name), help, value: formatSetting(value), onChange };
}

/** Includes the value that the engine resolved for the active model. */
function formatAutomaticLabel({ name }: OptionSpec): string {
  const resolvedValue = session.activeModel?.model.params[name];
  if (resolvedValue === undefined || typeof resolvedValue === 'object') return 'Automatic';
  return `Automatic (was ${typeof resolvedValue === 'number' ? formatNumber(resolvedValue) : resolvedValue})`;
}

function renderOptionField(spec: OptionSpec): TemplateResult {
  const field = createField(spec, session.settings[spec.name], (text) => setSetting(spec.name, text));
  const choices =
    spec.type === 'boolean' ? BOOLEAN_OPTIONS : spec.type === 'choice' && toSelectOptions(spec.choices ?? []);
  return html`<div class=${field.value ? 'changed' : nothing}>
    ${
      choices
        ? renderSelectField(field, [['', formatAutomaticLabel(spec)], ...choices])
        : renderTextField({ ...field, placeholder: PLACEHOLDERS[spec.type] ?? formatAutomaticLabel(spec) })
    }
  </div>`;
}

function renderRoleFields({ dataset }: DataSource): TemplateResult[] {
  const columns = toSelectOptions(dataset.columns.map(({ name }) => name));
  return (['task', 'weight', 'offset', 'group'] as const).flatMap((role) => {
    const spec = optionTable.find(({ name }) => name === role);
    if (!spec) return [];
    const field = createField(spec, session.roles[role], (text) => setRoles({ [role]: text || undefined }));
    // The page supports one target column, and multi-label classification needs several.
    const tasks = spec.choices?.filter((task) => task !== 'multilabel');
    return renderSelectField(
      field,
      tasks ? [['', 'Automatic'], ...toSelectOptions(tasks)] : [['', 'None'], ...columns],
    );
  });
}

function renderSection(group: string, fields: TemplateResult[], changedCount = 0): TemplateResult {
  return html`<details class="card" ?open=${INITIALLY_EXPANDED_GROUPS.includes(group)}>
    <summary>${group} ${changedCount > 0 ? html`<span class="badge accent">${changedCount} set</span>` : nothing}</summary>
    <div class="fields">${fields}</div>
  </details>`;
}

class SettingsView extends View {
  protected override render(): TemplateResult {
    const { settings, source } = session;
    const specs = EDITABLE_OPTIONS.filter(({ name }) => !CONTROL_PANEL_OPTIONS.includes(name));
    const count = Object.keys(settings).length;
    return html`
      <div class="row space-between">
        <p class="hint">
          What you leave alone is chosen to suit the data. The page’s address holds your settings, and none of your data.
        </p>
        <div class="row">
          <copy-button label="Copy link" .text=${location.href}></copy-button>
          <button class="small" ?disabled=${count === 0} @click=${() => setSettings({})}>
            Reset ${count > 0 ? formatCount(count, 'setting') : ''}
          </button>
        </div>
      </div>
      ${source && renderSection('Data', renderRoleFields(source))}
      ${[...new Set(specs.map(({ group }) => group))].map((group) => {
        const groupSpecs = specs.filter((spec) => spec.group === group);
        return renderSection(
          group,
          groupSpecs.map(renderOptionField),
          groupSpecs.filter(({ name }) => name in settings).length,
        );
      })}
    `;
  }
}

customElements.define('settings-view', SettingsView);
