import { Task } from '@lit/task';
import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { type Evaluation, type Model, ThresholdTable } from 'tabboost';
import { findTopIndices } from '../../../ui/utils/arrays.ts';
import { formatCount, formatPercent } from '../../../ui/utils/format.ts';
import type { EvaluationSet } from '../../runs/run.ts';
import { replaceModel } from '../../runs/run-actions.ts';
import { isDigitClassifier, renderDigitImage } from '../components/digits.ts';
import { getClassOptions, getInputValue, renderSelectField } from '../components/fields.ts';
import { renderCard, renderStatistic } from '../components/layout.ts';
import { renderTaskResult } from '../components/task-result.ts';
import { View } from '../components/view.ts';
import { renderCurveCards } from './classification-curves.ts';
import { countClasses, renderConfusionMatrix } from './confusion-matrix.ts';
import { LARGEST_ERROR_COUNT, renderLargestErrors } from './largest-errors.ts';

const GALLERY_SIZE = 36;

/** Returns 1 for binary classification, and otherwise the index of the most frequent class. */
function getDefaultPositiveIndex({ classes, actual }: Evaluation): number {
  const classCounts = countClasses(classes.length, actual);
  return classes.length === 2 ? 1 : classCounts.indexOf(Math.max(...classCounts));
}

class ClassificationEvaluation extends View {
  static override properties = {
    model: { attribute: false },
    evaluationSet: { attribute: false },
    evaluation: { attribute: false },
    threshold: { state: true },
    positiveIndex: { state: true },
  };

  declare model: Model;
  declare evaluationSet: EvaluationSet;
  declare evaluation: Evaluation;
  /** Updated on every slider `input` event, and saved to the model on `change`. */
  private threshold = 0.5;
  declare private positiveIndex: number;
  #thresholdTable!: ThresholdTable;

  // Uses `model.predict`, so that the confusion matrix applies the same decision rule as predictions and
  // exports.
  readonly #predictionTask = new Task(this, {
    args: () => [this.model, this.evaluationSet] as const,
    task: async ([model, evaluationSet], { signal }) => {
      const indexByLabel = new Map<unknown, number>(model.classes.map((label, index) => [label, index]));
      return (await model.predict(evaluationSet.dataset, { signal, allowMismatch: true })).map(
        (label) => indexByLabel.get(label) ?? 0,
      );
    },
  });

  protected override willUpdate(changed: PropertyValues): void {
    const { classes, decision } = this.model;
    if (changed.has('model')) {
      this.positiveIndex = decision
        ? classes.indexOf(decision.positiveClass)
        : (this.positiveIndex ?? getDefaultPositiveIndex(this.evaluation));
      this.threshold = decision?.threshold ?? 0.5;
    }
    if (!changed.has('positiveIndex') && !changed.has('evaluation')) return;
    this.#thresholdTable = ThresholdTable.fromEvaluation(this.evaluation, classes[this.positiveIndex]);
  }

  #getProbability(row: number, classIndex: number): number {
    return this.evaluation.predictions[row * this.model.classes.length + classIndex];
  }

  #saveDecision(): void {
    const { model, positiveIndex, threshold } = this;
    void replaceModel(model.withDecision({ positiveClass: model.classes[positiveIndex], threshold }));
  }

  #selectPositiveClass(positiveIndex: number): void {
    this.positiveIndex = positiveIndex;
    // For a multiclass model without a decision rule, selecting a class changes only the curves.
    if (this.model.task === 'binary' || this.model.decision) this.#saveDecision();
  }

  #renderDecisionCard(): TemplateResult {
    const { model, threshold } = this;
    const { precision, recall, falsePositives, falseNegatives } = this.#thresholdTable.getMetrics(threshold);
    const onThresholdInput = (event: Event): void => {
      this.threshold = Number(getInputValue(event));
    };
    const resetButton = html`<button class="quiet small" @click=${() => replaceModel(model.withDecision(undefined))}>Reset</button>`;
    return renderCard(
      {
        title: 'Decision',
        description: model.decision
          ? `Saved in the model: it answers ${model.decision.positiveClass} at a probability of ${model.decision.threshold} or more.`
          : 'The model answers the likeliest class. Move the threshold to save another rule in it.',
        controls: model.decision && resetButton,
      },
      html`${renderSelectField(
        {
          id: 'positive',
          label: 'Positive class',
          value: String(this.positiveIndex),
          onChange: (index) => this.#selectPositiveClass(Number(index)),
        },
        getClassOptions(model),
      )}
        <div class="field">
          <label for="threshold">Threshold <span class="hint" aria-hidden="true">${threshold.toFixed(2)}</span></label>
          <input id="threshold" type="range" min="0" max="1" step="0.01" .value=${String(threshold)}
            @input=${onThresholdInput} @change=${this.#saveDecision} />
        </div>
        <dl class="stats">
          ${renderStatistic('Precision', formatPercent(precision), formatCount(falsePositives, 'false alarm'))}
          ${renderStatistic('Recall', formatPercent(recall), `${formatCount(falseNegatives, 'row')} missed`)}
        </dl>`,
    );
  }

  #renderErrors(predicted: readonly number[]): unknown {
    const { model, evaluationSet } = this;
    const { actual } = this.evaluation;
    const negatedProbabilities = actual.map((classIndex, row) => -this.#getProbability(row, classIndex));
    if (!isDigitClassifier(model)) {
      return renderLargestErrors(
        model,
        evaluationSet,
        findTopIndices(negatedProbabilities, LARGEST_ERROR_COUNT),
        ['Actual', 'Predicted', 'Chance given to actual'],
        (row) => [
          String(model.classes[actual[row]]),
          String(model.classes[predicted[row]]),
          formatPercent(-negatedProbabilities[row]),
        ],
      );
    }
    const misclassifiedRows = findTopIndices(
      negatedProbabilities.map((value, row) => (predicted[row] === actual[row] ? Number.NaN : value)),
      GALLERY_SIZE,
    );
    return renderCard(
      {
        title: 'Gallery of mistakes',
        description: misclassifiedRows.length > 0 ? 'The images that it got most wrong.' : 'It made none.',
      },
      html`<div class="gallery">
        ${misclassifiedRows.map(
          (row) => html`<figure>
            ${renderDigitImage(evaluationSet.dataset, row, `A handwritten ${actual[row]}`, model.features)}
            <figcaption><b>${actual[row]}</b> read as <b>${predicted[row]}</b></figcaption>
          </figure>`,
        )}
      </div>`,
    );
  }

  protected override render(): unknown {
    const { model, evaluation } = this;
    const { positiveCount, negativeCount } = this.#thresholdTable;
    return renderTaskResult(
      this.#predictionTask,
      (predicted) => html`
        <div class="two-columns">
          ${guard([predicted, evaluation], () => renderConfusionMatrix(model.classes, evaluation.actual, predicted))} ${this.#renderDecisionCard()}
        </div>
        ${positiveCount > 0 && negativeCount > 0 ? renderCurveCards(this.#thresholdTable, this.threshold) : nothing}
        ${guard([predicted, evaluation], () => this.#renderErrors(predicted))}
      `,
    );
  }
}

customElements.define('classification-evaluation', ClassificationEvaluation);
