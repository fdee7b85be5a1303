import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Model } from 'tabboost';
import { formatNumber } from '../../../ui/utils/format.ts';
import '../../../elements/tree/tree.ts';
import { type EvaluationSet, getSourceRowNumber } from '../../runs/run.ts';
import { renderTextField } from '../components/fields.ts';
import { renderCard } from '../components/layout.ts';
import { View } from '../components/view.ts';

class TreesCard extends View {
  static override properties = {
    model: { attribute: false },
    evaluationSet: { attribute: false },
    row: { attribute: false },
    index: { state: true },
  };

  declare model: Model;
  declare evaluationSet: EvaluationSet | undefined;
  declare row: number;
  private index = 0;

  protected override render(): TemplateResult {
    const { model, evaluationSet, row, index } = this;
    if (model.treeCount === 0)
      return renderCard(
        { title: 'Trees', description: 'This model has none: it gives every row one answer.' },
        nothing,
      );
    const onChange = (text: string): void => {
      const treeIndex = Number(text) - 1;
      if (Number.isInteger(treeIndex) && treeIndex >= 0 && treeIndex < model.treeCount)
        this.index = treeIndex;
    };
    const pathNote = evaluationSet
      ? ` The path of row ${formatNumber(getSourceRowNumber(evaluationSet, row))} is lit.`
      : '';
    return renderCard(
      {
        title: 'Trees',
        description: `The model adds up one leaf from each of its ${formatNumber(model.treeCount)} trees.${pathNote}`,
        controls: renderTextField({
          id: 'tree',
          label: 'Tree',
          inline: true,
          notifyOnInput: true,
          range: [1, model.treeCount],
          value: String(index + 1),
          onChange,
        }),
      },
      html`<tabboost-tree .model=${model} .index=${index} .row=${guard([evaluationSet, row], () => evaluationSet?.dataset.row(row))}></tabboost-tree>`,
    );
  }
}

customElements.define('trees-card', TreesCard);
