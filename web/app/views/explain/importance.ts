import { Task } from '@lit/task';
import { html, type TemplateResult } from 'lit';
import type { Importance, Model } from 'tabboost';
import { formatCount, formatPercent } from '../../../ui/utils/format.ts';
import '../../../ui/charts/bars.ts';
import type { EvaluationSet } from '../../runs/run.ts';
import { isDigitClassifier } from '../components/digits.ts';
import { renderSelectField, type SelectOption } from '../components/fields.ts';
import { renderCard } from '../components/layout.ts';
import { renderTaskResult } from '../components/task-result.ts';
import { View } from '../components/view.ts';

const MAX_BARS = 12;
const IMPORTANCE_TYPES = {
  gain: { title: 'Gain', description: 'Each column’s share of what the trees learned.' },
  splits: { title: 'Splits', description: 'Each column’s share of the trees’ questions.' },
  permutation: { title: 'Shuffling', description: 'Each column’s share of the harm done by shuffling it.' },
};
type ImportanceType = keyof typeof IMPORTANCE_TYPES;

function renderPixelImportance(model: Model, importances: readonly Importance[]): TemplateResult {
  const importanceByFeature = new Map(importances.map(({ feature, share }) => [feature, share]));
  return html`<tabboost-pixels
    class="large"
    .weights=${model.features.map((name) => importanceByFeature.get(name) ?? 0)}
    label="The importance of each pixel"
  ></tabboost-pixels>`;
}

function renderImportanceBars(importances: readonly Importance[]): TemplateResult {
  const remaining = importances.slice(MAX_BARS);
  const others = {
    feature: formatCount(remaining.length, 'other'),
    share: remaining.reduce((sum, { share }) => sum + share, 0),
  };
  const visible = remaining.length > 1 ? [...importances.slice(0, MAX_BARS), others] : importances;
  return html`<tabboost-bars
    label="Importance"
    .bars=${visible.map((bar) => ({ name: bar.feature, value: bar.share, text: formatPercent(bar.share), color: bar === others ? 4 : 0 }))}
  ></tabboost-bars>`;
}

class ImportanceCard extends View {
  static override properties = {
    model: { attribute: false },
    evaluationSet: { attribute: false },
    importanceType: { state: true },
  };

  declare model: Model;
  declare evaluationSet: EvaluationSet | undefined;
  declare private importanceType: ImportanceType | undefined;

  readonly #importanceTask = new Task(this, {
    args: () => [this.model, this.evaluationSet?.dataset, this.#getSelectedType()] as const,
    task: ([model, data, importanceType], { signal }) =>
      importanceType === 'permutation'
        ? data && model.importance(importanceType, { data, signal, rows: 1000, allowMismatch: true })
        : model.importance(importanceType),
  });

  #getAvailableTypes(): ImportanceType[] {
    const treeBasedTypes: ImportanceType[] = this.model.stacked ? [] : ['gain', 'splits'];
    return this.evaluationSet ? [...treeBasedTypes, 'permutation'] : treeBasedTypes;
  }

  #getSelectedType(): ImportanceType {
    return this.importanceType ?? this.#getAvailableTypes()[0];
  }

  protected override render(): TemplateResult {
    const isImageModel = isDigitClassifier(this.model);
    const onChange = (importanceType: string): void => {
      this.importanceType = importanceType as ImportanceType;
    };
    return renderCard(
      {
        title: isImageModel ? 'Pixel importance' : 'Importance',
        description: isImageModel
          ? 'Stronger colour, greater weight.'
          : IMPORTANCE_TYPES[this.#getSelectedType()].description,
        controls: renderSelectField(
          { id: 'importance', label: 'Measure', inline: true, value: this.#getSelectedType(), onChange },
          this.#getAvailableTypes().map(
            (importanceType): SelectOption => [importanceType, IMPORTANCE_TYPES[importanceType].title],
          ),
        ),
      },
      renderTaskResult(this.#importanceTask, (importances) =>
        isImageModel ? renderPixelImportance(this.model, importances) : renderImportanceBars(importances),
      ),
    );
  }
}

customElements.define('importance-card', ImportanceCard);
