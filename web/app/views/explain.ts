import { Task } from '@lit/task';
import { html, nothing, type TemplateResult } from 'lit';
import type { Model } from 'tabboost';
import { sampleRows } from 'tabboost';
import { clamp } from '../../ui/utils/clamp.ts';
import { formatCount } from '../../ui/utils/format.ts';
import { type EvaluationSet, getSourceRowNumber } from '../runs/run.ts';
import { session } from '../state/session.ts';
import './explain/partial-dependence.ts';
import './explain/importance.ts';
import {
  getPredictedOutput,
  renderShapSummaryCard,
  renderWaterfallCard,
  type ShapSample,
} from './explain/shap.ts';
import './explain/trees.ts';
import { isDigitClassifier } from './components/digits.ts';
import { renderNoEvaluationSet, renderNoModel } from './components/empty-states.ts';
import { getClassOptions, renderSelectField, type SelectOption } from './components/fields.ts';
import { renderNotesWarning, renderWarning } from './components/layout.ts';
import { View } from './components/view.ts';

const MAX_ROWS = 300;
// Bounds rows × features × outputs, so wide or multiclass models are explained on fewer rows.
const MAX_SHAP_VALUES = 300_000;
const MIN_ROWS = 30;

function sampleRowsToExplain(model: Model, { dataset }: EvaluationSet): number[] {
  const rowBudget = Math.floor(MAX_SHAP_VALUES / (model.features.length * model.outputCount));
  return sampleRows(dataset.rowCount, clamp(rowBudget, MIN_ROWS, MAX_ROWS));
}

class ExplainView extends View {
  static override properties = { output: { state: true }, sampleIndex: { state: true } };

  /** The selected output index. Defaults to the predicted class of the selected row. */
  declare private output: number | undefined;
  /** The index in the sample of the row that the waterfall chart and the tree display. */
  private sampleIndex = 0;

  readonly #shapTask = new Task(this, {
    args: () => [session.activeModel?.model, session.activeModel?.evaluationSet] as const,
    task: async ([model, evaluationSet], { signal }): Promise<ShapSample | undefined> => {
      if (!model || !evaluationSet || model.stacked) return undefined;
      const dataset = await evaluationSet.dataset.subset(sampleRowsToExplain(model, evaluationSet));
      return { model, dataset, explanation: await model.explain(dataset, { signal, allowMismatch: true }) };
    },
  });

  #renderOutputSelect(model: Model, output: number): unknown {
    if (model.outputCount === 1) return nothing;
    const onChange = (index: string): void => {
      this.output = Number(index);
    };
    const isMulticlass = model.task === 'multiclass';
    const outputs = Array.from(
      { length: model.outputCount },
      (_, i): SelectOption => [String(i), String(i + 1)],
    );
    return renderSelectField(
      {
        id: 'output',
        label: isMulticlass ? 'Class' : 'Output',
        inline: true,
        value: String(output),
        onChange,
      },
      isMulticlass ? getClassOptions(model) : outputs,
    );
  }

  #renderRowSelect(evaluationSet: EvaluationSet, sample: readonly number[]): TemplateResult {
    const onChange = (index: string): void => {
      this.sampleIndex = Number(index);
    };
    return renderSelectField(
      { id: 'row', label: 'Row', inline: true, value: String(this.sampleIndex), onChange },
      sample.map(
        (row, index): SelectOption => [String(index), String(getSourceRowNumber(evaluationSet, row))],
      ),
    );
  }

  protected override render(): unknown {
    const { activeModel } = session;
    if (!activeModel) return renderNoModel('see why it answers as it does');
    const { model, evaluationSet } = activeModel;

    const sample = evaluationSet ? sampleRowsToExplain(model, evaluationSet) : [];
    const sampleIndex = Math.min(this.sampleIndex, sample.length - 1);
    const output =
      this.output ?? (this.#shapTask.value ? getPredictedOutput(this.#shapTask.value, sampleIndex) : 0);
    const description = evaluationSet
      ? `${activeModel.name}, on ${formatCount(evaluationSet.dataset.rowCount, 'row')}: ${evaluationSet.description}.`
      : activeModel.name;
    const importance = html`<importance-card .model=${model} .evaluationSet=${evaluationSet}></importance-card>`;
    const dependence = html`<dependence-card .model=${model} .evaluationSet=${evaluationSet} .output=${output}></dependence-card>`;
    const trees = html`<trees-card .model=${model} .evaluationSet=${evaluationSet} .row=${sample[sampleIndex]}></trees-card>`;
    const header = html`<div class="row space-between"><p class="hint">${description}</p>${evaluationSet && this.#renderOutputSelect(model, output)}</div>
      ${renderNotesWarning(`Notes on the ${formatCount(sample.length, 'explained row')}`, this.#shapTask.value?.explanation.notes)}`;
    if (model.stacked) {
      return html`${header}
        ${renderWarning('This model is a stack of several', 'It has no SHAP values or single trees. Standard effort gives a model that has.')}
        ${evaluationSet ? html`<div class="two-columns">${importance}${dependence}</div>` : renderNoEvaluationSet(activeModel, 'Add rows to explain it')}`;
    }
    if (!evaluationSet)
      return html`${header}<div class="two-columns">${importance}${renderNoEvaluationSet(activeModel, 'Add rows to see more')}</div>${trees}`;
    const waterfall = renderWaterfallCard(
      this.#shapTask,
      sampleIndex,
      output,
      this.#renderRowSelect(evaluationSet, sample),
    );
    if (isDigitClassifier(model))
      return html`${header}<div class="two-columns">${importance}${waterfall}</div>${trees}`;
    return html`${header}
      <div class="two-columns">${importance}${renderShapSummaryCard(this.#shapTask, output)}</div>
      <div class="two-columns">${dependence}${waterfall}</div>
      ${trees}`;
  }
}

customElements.define('explain-view', ExplainView);
