import { Task } from '@lit/task';
import { html, nothing, type TemplateResult } from 'lit';
import { findGroupColumns } from 'tabboost';
import { formatCount } from '../../../ui/utils/format.ts';
import { openTestFile, setRoles } from '../../data/open.ts';
import type { DataSource, HoldOut } from '../../data/source.ts';
import { describeHoldOut } from '../../runs/run-config.ts';
import { session } from '../../state/session.ts';
import { renderSelectField, type SelectOption } from '../components/fields.ts';
import { createDropListener, renderFileButton } from '../components/files.ts';
import { renderCard } from '../components/layout.ts';
import { View } from '../components/view.ts';

function getHoldOutTitle(holdOut: HoldOut, { test }: DataSource): string {
  if (holdOut.by === 'none') return 'Nothing: learn from every row';
  if (holdOut.by === 'file' && test) return `${test.name} (${formatCount(test.dataset.rowCount, 'row')})`;
  return describeHoldOut(holdOut).replace(/^./, (first) => first.toUpperCase());
}

function getHoldOutAdvice(
  selected: HoldOut,
  available: readonly HoldOut[],
  { dataset }: DataSource,
): string | undefined {
  if (selected.by === 'none') return 'The model gets all of your data, and you get no test score.';
  if (selected.by !== 'random') return undefined;
  if (available.some(({ by }) => by === 'time'))
    return 'This table has dates. To predict the future, test on the latest rows.';
  // Every split already keeps the groups of an excluded identifier column together.
  if (available.some((choice) => choice.by === 'group' && !dataset.leftOut.includes(choice.column)))
    return 'Some ids repeat. To predict for new ones, keep each group whole.';
  return undefined;
}

class HoldOutCard extends View {
  static override properties = { source: { attribute: false } };

  declare source: DataSource;

  readonly #groupColumnsTask = new Task(this, {
    args: () => [this.source.dataset] as const,
    task: ([dataset], { signal }) => findGroupColumns(dataset, { signal }),
  });

  protected override render(): TemplateResult {
    const { source } = this;
    const { holdOut, target } = session.roles;
    const dateColumns = source.dataset.columns.filter(({ kind }) => kind === 'date').map(({ name }) => name);
    const createHoldOuts = (kind: 'time' | 'group', names: readonly string[]): HoldOut[] =>
      names.filter((name) => name !== target).map((column) => ({ by: kind, column }));
    const available: HoldOut[] = [
      { by: 'random' },
      ...createHoldOuts('time', dateColumns),
      ...createHoldOuts('group', this.#groupColumnsTask.value ?? []),
      ...(source.test ? [{ by: 'file' } as const] : []),
      { by: 'none' },
    ];
    return html`<div @drop=${createDropListener(openTestFile)}>
      ${renderCard(
        { title: 'Test rows', description: 'Kept from the model, so that its score is an honest one.' },
        html`${renderSelectField(
          {
            id: 'hold-out',
            label: 'Hold out',
            help: getHoldOutAdvice(holdOut, available, source),
            value: JSON.stringify(holdOut),
            onChange: (text) => setRoles({ holdOut: JSON.parse(text) }),
          },
          available.map((choice): SelectOption => [JSON.stringify(choice), getHoldOutTitle(choice, source)]),
        )}
        ${source.digits ? nothing : html`<div class="row">${renderFileButton('Use a separate test file', openTestFile, 'small')}</div>`}`,
      )}
    </div>`;
  }
}

customElements.define('hold-out-card', HoldOutCard);
