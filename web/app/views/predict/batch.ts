import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { type Dataset, type MismatchOptions, type Model, TabboostError, type Value } from 'tabboost';
import { downloadFile } from '../../../ui/utils/files.ts';
import { formatCount } from '../../../ui/utils/format.ts';
import { readDataFile } from '../../data/open.ts';
import { renderIcon } from '../../site/icons.ts';
import { runAction } from '../../state/session.ts';
import { removeExtension, renderDropZone } from '../components/files.ts';
import { renderCard, renderNotesWarning } from '../components/layout.ts';
import { View } from '../components/view.ts';

type PredictionColumns = Record<string, ArrayLike<Value>>;

interface BatchResult {
  name: string;
  dataset: Dataset;
  notes: string[];
  /** Undefined if the prediction failed with DATA_MISMATCH. */
  predictionColumns?: PredictionColumns;
}

/** Returns the prediction and probability columns, with names that do not collide with those of `dataset`. */
async function computePredictionColumns(
  model: Model,
  dataset: Dataset,
  options: MismatchOptions,
): Promise<PredictionColumns> {
  const predictions = (await model.predict(dataset, options)).map((prediction) => [prediction].flat());
  const outputCount = predictions[0]?.length ?? 1;
  const columns = Array.from({ length: outputCount }, (_, i): [string, ArrayLike<Value>] => [
    outputCount === 1 ? 'prediction' : `prediction_${i + 1}`,
    predictions.map((row) => row[i]),
  ]);
  if (model.task === 'binary' || model.task === 'multiclass') {
    const { classes } = model;
    const probabilities = await model.predictProba(dataset, { allowMismatch: true });
    for (const [index, label] of classes.entries()) {
      columns.push([
        `probability_${label}`,
        Float64Array.from(predictions, (_, row) => probabilities[row * classes.length + index]),
      ]);
    }
  }
  const existingNames = new Set(dataset.columns.map(({ name }) => name));
  const makeUniqueName = (name: string): string =>
    existingNames.has(name) ? makeUniqueName(`new_${name}`) : name;
  return Object.fromEntries(columns.map(([name, values]) => [makeUniqueName(name), values]));
}

class BatchCard extends View {
  static override properties = { model: { attribute: false }, batch: { state: true } };

  declare model: Model;
  declare private batch: BatchResult | undefined;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('model')) this.batch = undefined;
  }

  async #openFile(file: File): Promise<void> {
    this.batch = undefined;
    const data = await readDataFile(file);
    if (data) await this.#predictTable(file.name, data.dataset, false);
  }

  #predictTable(name: string, dataset: Dataset, allowMismatch: boolean): Promise<void> {
    return runAction(`Could not predict for ${name}`, async () => {
      const notes: string[] = [];
      const options = { allowMismatch, onNote: (note: string) => notes.push(note) };
      const predictionColumns = await computePredictionColumns(this.model, dataset, options).catch(
        (error) => {
          if (error instanceof TabboostError && error.code === 'DATA_MISMATCH') return undefined;
          throw error;
        },
      );
      this.batch = { name, dataset, notes, predictionColumns };
    });
  }

  #renderBatch({ name, dataset, notes, predictionColumns }: BatchResult): TemplateResult {
    if (!predictionColumns) {
      const retryButton = html`<button class="small" @click=${() => this.#predictTable(name, dataset, true)}>Predict anyway</button>`;
      return html`<div role="alert">${renderNotesWarning(`${name} does not match the training data`, notes, retryButton)}</div>`;
    }
    return html`${renderNotesWarning('Notes on this file', notes)}
      <div class="row space-between">
        <p role="status">Predicted ${formatCount(dataset.rowCount, 'row')} of ${name}.</p>
        <button
          class="primary"
          @click=${() => downloadFile(dataset.toCsv(predictionColumns), `${removeExtension(name)}-predictions.csv`)}
        >
          ${renderIcon('download')} Download predictions
        </button>
      </div>`;
  }

  protected override render(): TemplateResult {
    return renderCard(
      {
        title: 'Predict a whole file',
        description: 'You get it back as CSV, with the predictions in new columns.',
      },
      html`${renderDropZone('Drop a table with the same columns here', 'Choose a file to predict', (file) => this.#openFile(file))}
      ${this.batch ? this.#renderBatch(this.batch) : nothing}`,
    );
  }
}

customElements.define('batch-card', BatchCard);
