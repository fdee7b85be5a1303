import { Task } from '@lit/task';
import { html, nothing, type TemplateResult } from 'lit';
import { type Evaluation, evaluate } from 'tabboost';
import { formatCount } from '../../ui/utils/format.ts';
import { formatMetric, getMetricTitle, getPrimaryMetric } from '../../ui/utils/metrics.ts';
import type { ActiveModel, EvaluationSet } from '../runs/run.ts';
import { getEvaluateOptions } from '../runs/run-config.ts';
import { session } from '../state/session.ts';
import './evaluate/classification.ts';
import { guard } from 'lit/directives/guard.js';
import { renderNoEvaluationSet, renderNoModel } from './components/empty-states.ts';
import { renderSelectField, toSelectOptions } from './components/fields.ts';
import { renderCard, renderNotesWarning, renderStatistic } from './components/layout.ts';
import { renderTaskResult } from './components/task-result.ts';
import { View } from './components/view.ts';
import { renderRegressionCards } from './evaluate/regression.ts';

function renderScoreCard(
  { name, model, run }: ActiveModel,
  evaluationSet: EvaluationSet,
  { metrics, baseline, classes, rows: rowCount }: Evaluation,
): TemplateResult {
  const baselineText =
    classes.length > 0 ? 'always answers the most frequent class' : 'always answers the same number';
  const weightNote = run?.config.roles.weight
    ? ' These scores use row weights; the cards below count each row once.'
    : '';
  const metricNames = new Set([getPrimaryMetric(metrics), ...Object.keys(metrics)]);
  return renderCard(
    {
      title: name,
      description: `Predicting ${model.targets.join(', ')} for ${formatCount(rowCount, 'row')}: ${evaluationSet.description}. The baseline ${baselineText}.${weightNote}`,
    },
    html`<dl class="stats">
      ${[...metricNames].map((metric) =>
        renderStatistic(
          getMetricTitle(metric),
          formatMetric(metric, metrics[metric]),
          `baseline ${formatMetric(metric, baseline[metric])}`,
        ),
      )}
    </dl>`,
  );
}

class EvaluateView extends View {
  static override properties = { targetColumn: { state: true } };

  /** The target column that the user selected, if the data has none with the model's target name. */
  private targetColumn = '';

  readonly #evaluationTask = new Task(this, {
    args: () => [session.activeModel?.model, session.activeModel?.evaluationSet, this.targetColumn] as const,
    task: async ([model, evaluationSet, targetColumn], { signal }) => {
      if (!model || !evaluationSet?.isHeldOut || (!targetColumn && this.#isTargetMissing())) return undefined;
      const roles = session.activeModel?.run?.config.roles;
      const options = {
        ...(roles && getEvaluateOptions(roles, evaluationSet.dataset)),
        target: targetColumn || undefined,
        signal,
      };
      return { evaluationSet, evaluation: await evaluate(model, evaluationSet.dataset, options) };
    },
  });

  #isTargetMissing(): boolean {
    const { activeModel } = session;
    return !activeModel?.evaluationSet?.dataset.columns.some(({ name }) =>
      activeModel.model.targets.includes(name),
    );
  }

  #renderTargetPrompt({ dataset }: EvaluationSet): TemplateResult {
    const onChange = (name: string): void => {
      this.targetColumn = name;
    };
    return renderCard(
      { title: 'Which column holds the true answers?' },
      html`<div class="fields">
        ${renderSelectField(
          { id: 'target-column', label: 'True answers', value: this.targetColumn, onChange },
          [['', 'Choose…'], ...toSelectOptions(dataset.columns.map(({ name }) => name))],
        )}
      </div>`,
    );
  }

  #renderDetails(activeModel: ActiveModel, evaluationSet: EvaluationSet, evaluation: Evaluation): unknown {
    if (evaluation.task === 'binary' || evaluation.task === 'multiclass') {
      return html`<classification-evaluation class="stack" .model=${activeModel.model} .evaluationSet=${evaluationSet} .evaluation=${evaluation}></classification-evaluation>`;
    }
    const isScalarRegression = evaluation.task === 'regression' && activeModel.model.outputCount === 1;
    return isScalarRegression
      ? guard([evaluation], () => renderRegressionCards(activeModel.model, evaluationSet, evaluation))
      : nothing;
  }

  protected override render(): unknown {
    const { activeModel } = session;
    if (!activeModel) return renderNoModel('see how good it is');
    if (!activeModel.evaluationSet?.isHeldOut)
      return renderNoEvaluationSet(activeModel, 'There are no rows to test on');
    const isTargetMissing = this.#isTargetMissing();
    return html`
      ${isTargetMissing ? this.#renderTargetPrompt(activeModel.evaluationSet) : nothing}
      ${
        isTargetMissing && !this.targetColumn
          ? nothing
          : renderTaskResult(
              this.#evaluationTask,
              ({ evaluationSet, evaluation }) =>
                html`${renderNotesWarning('Notes on these rows', evaluation.notes)}
                ${renderScoreCard(activeModel, evaluationSet, evaluation)} ${this.#renderDetails(activeModel, evaluationSet, evaluation)}`,
            )
      }
    `;
  }
}

customElements.define('evaluate-view', EvaluateView);
