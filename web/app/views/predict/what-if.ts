import { Task } from '@lit/task';
import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import type { Dataset, Model, ModelColumn, Prediction } from 'tabboost';
import { formatCount, formatNumber, formatPercent } from '../../../ui/utils/format.ts';
import '../../../ui/charts/bars.ts';
import { formatCell } from '../components/cell.ts';
import { type FieldSpec, renderSelectField, renderTextField, toSelectOptions } from '../components/fields.ts';
import { renderCard, renderNotesWarning } from '../components/layout.ts';
import { renderTaskResult } from '../components/task-result.ts';
import { View } from '../components/view.ts';

const PAGE_SIZE = 24;
const MAX_SELECT_OPTIONS = 200;
const MAX_CLASSES = 6;

function renderPrediction(
  model: Model,
  prediction: Prediction,
  probabilities?: Float64Array,
): TemplateResult {
  const text = [prediction]
    .flat()
    .map((value) => (probabilities ? String(value) : formatNumber(Number(value))));
  const bars = Array.from(probabilities ?? [], (value, index) => ({
    name: String(model.classes[index]),
    value,
    text: formatPercent(value),
  }));
  const visibleBars =
    bars.length > MAX_CLASSES ? bars.sort((a, b) => b.value - a.value).slice(0, MAX_CLASSES) : bars;
  return html`<p class="hint">Predicted ${model.targets.join(', ')}</p>
    <output>${text.join(', ')}</output>
    ${visibleBars.length > 0 ? html`<tabboost-bars label="Probabilities" max="1" .bars=${visibleBars}></tabboost-bars>` : nothing}`;
}

class WhatIfCard extends View {
  static override properties = {
    model: { attribute: false },
    name: { attribute: false },
    data: { attribute: false },
    inputs: { state: true },
    limit: { state: true },
  };

  declare model: Model;
  declare name: string;
  /**
   * Supplies the initial values. Datasets are not persisted, so a restored model starts with empty fields.
   */
  declare data: Dataset | undefined;
  private inputs = new Map<string, string>();
  private limit = PAGE_SIZE;
  #exampleIndex = 0;

  readonly #predictionTask = new Task(this, {
    args: () => [this.model, this.inputs] as const,
    task: async ([model, inputs]) => {
      const row = Object.fromEntries(
        this.#getInputColumns().map((column) => [
          column.name,
          parseInput(column, inputs.get(column.name) ?? ''),
        ]),
      );
      const hasClasses = model.task === 'binary' || model.task === 'multiclass';
      const options = { allowMismatch: true };
      const [predictions, probabilities] = await Promise.all([
        model.predict([row], options),
        hasClasses ? model.predictProba([row], options) : undefined,
      ]);
      return { prediction: predictions[0], probabilities, notes: predictions.notes };
    },
  });

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('data')) this.#fillFromRow(0);
  }

  #getInputColumns(): ModelColumn[] {
    const { columns, offset } = this.model;
    return offset ? [...columns, { name: offset, kind: 'number', categories: [] }] : columns;
  }

  #fillFromRow(rowIndex: number): void {
    if (!this.data) return;
    this.#exampleIndex = rowIndex % this.data.rowCount;
    const cells = Object.entries(this.data.row(this.#exampleIndex));
    this.inputs = new Map(cells.map(([name, value]) => [name, formatCell(value)]));
  }

  #renderField({ name, kind, categories }: ModelColumn, index: number): TemplateResult {
    const field: FieldSpec = {
      id: `what-if-${index}`,
      label: name,
      value: this.inputs.get(name) ?? '',
      onChange: (text) => {
        this.inputs = new Map(this.inputs).set(name, text);
      },
    };
    if (kind !== 'category' || categories.length > MAX_SELECT_OPTIONS) {
      return renderTextField({
        ...field,
        notifyOnInput: true,
        placeholder: kind === 'date' ? 'YYYY-MM-DD' : 'Missing',
      });
    }
    const unknownCategory = field.value && !categories.includes(field.value) ? [field.value] : [];
    return renderSelectField(field, [
      ['', 'Missing'],
      ...toSelectOptions([...categories, ...unknownCategory]),
    ]);
  }

  protected override render(): TemplateResult {
    const columns = this.#getInputColumns();
    const showMore = (): void => {
      this.limit += 4 * PAGE_SIZE;
    };
    return renderCard(
      {
        title: 'What if',
        description: `${this.name}. Change any value, and the answer follows as you type.`,
        controls:
          this.data &&
          html`<button class="small" @click=${() => this.#fillFromRow(this.#exampleIndex + 1)}>Try another row</button>`,
      },
      html`<div class="what-if">
        <div class="prediction">
          ${renderTaskResult(this.#predictionTask, ({ prediction, probabilities }) => renderPrediction(this.model, prediction, probabilities))}
        </div>
        <div class="stack">
          <div class="fields">${columns.slice(0, this.limit).map((column, index) => this.#renderField(column, index))}</div>
          ${renderNotesWarning('Notes on this row', this.#predictionTask.value?.notes)}
          ${
            columns.length > this.limit
              ? html`<div class="row">
                <button class="small" @click=${showMore}>Show more</button>
                <span class="hint">${this.limit} of ${formatCount(columns.length, 'column')}</span>
              </div>`
              : nothing
          }
        </div>
      </div>`,
    );
  }
}

/**
 * Passes numeric input as a number. As a string, "1.234" would be parsed with the training file's decimal
 * separator.
 */
function parseInput({ kind }: ModelColumn, text: string): string | number {
  return kind === 'number' && text.trim() !== '' && !Number.isNaN(Number(text)) ? Number(text) : text;
}

customElements.define('what-if-card', WhatIfCard);
