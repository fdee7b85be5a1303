import { Task } from '@lit/task';
import { html, type TemplateResult } from 'lit';
import type { Model, PartialDependence } from 'tabboost';
import { formatNumber, formatPercent } from '../../../ui/utils/format.ts';
import '../../../ui/charts/bars.ts';
import '../../../ui/charts/plot.ts';
import type { Series } from '../../../ui/charts/plot.ts';
import type { EvaluationSet } from '../../runs/run.ts';
import { formatDate } from '../components/cell.ts';
import { renderSelectField, toSelectOptions } from '../components/fields.ts';
import { renderCard } from '../components/layout.ts';
import { renderTaskResult } from '../components/task-result.ts';
import { View } from '../components/view.ts';

const MAX_CATEGORIES = 12;

class PartialDependenceCard extends View {
  static override properties = {
    model: { attribute: false },
    evaluationSet: { attribute: false },
    output: { attribute: false },
    feature: { state: true },
  };

  declare model: Model;
  declare evaluationSet: EvaluationSet;
  declare output: number;
  private feature = '';

  readonly #dependenceTask = new Task(this, {
    args: () => [this.model, this.evaluationSet.dataset, this.feature] as const,
    task: async ([model, dataset, selectedFeature], { signal }) => {
      const feature =
        selectedFeature || (model.stacked ? model.features[0] : (await model.importance())[0].feature);
      const isCategory = model.columns.some(({ name, kind }) => name === feature && kind === 'category');
      return model.partialDependence(dataset, feature, {
        signal,
        allowMismatch: true,
        rows: 300,
        points: isCategory ? MAX_CATEGORIES : undefined,
      });
    },
  });

  #renderChart({ feature, kind, values, predictions }: PartialDependence): TemplateResult {
    const { task, classes } = this.model;
    const hasClasses = task === 'binary' || task === 'multiclass';
    const outputIndex = task === 'binary' ? 1 : this.output;
    const label = hasClasses ? `Mean probability of “${classes[outputIndex]}”` : 'Mean prediction';
    const means = predictions.map((prediction) => prediction[outputIndex]);
    if (kind === 'category') {
      const format = hasClasses ? formatPercent : formatNumber;
      const bars = means.map((value, i) => ({ name: String(values[i]), value, text: format(value) }));
      return html`<p class="hint">${label}</p><tabboost-bars label=${label} .bars=${bars}></tabboost-bars>`;
    }
    const series: Series[] = [
      { name: label, style: 'linked-dots', points: means.map((mean, i) => [Number(values[i]), mean]) },
    ];
    return html`<tabboost-plot
      .series=${series}
      .formatX=${kind === 'date' ? formatDate : undefined}
      x-label=${feature}
      y-label=${label}
    ></tabboost-plot>`;
  }

  protected override render(): TemplateResult {
    const onChange = (name: string): void => {
      this.feature = name;
    };
    const value = this.feature || (this.#dependenceTask.value?.feature ?? '');
    return renderCard(
      {
        title: 'Partial dependence',
        description: 'When only this column changes.',
        controls: renderSelectField(
          { id: 'feature', label: 'Column', inline: true, value, onChange },
          toSelectOptions(this.model.features),
        ),
      },
      renderTaskResult(this.#dependenceTask, (dependence) => this.#renderChart(dependence)),
    );
  }
}

customElements.define('dependence-card', PartialDependenceCard);
