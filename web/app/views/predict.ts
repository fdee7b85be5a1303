import { html } from 'lit';
import '../../elements/digit-pad/digit-pad.ts';
import { openModelFile } from '../runs/run-actions.ts';
import { session } from '../state/session.ts';
import { isDigitClassifier } from './components/digits.ts';
import { renderNoModel } from './components/empty-states.ts';
import { renderDropZone } from './components/files.ts';
import { renderCard } from './components/layout.ts';
import { View } from './components/view.ts';
import './predict/batch.ts';
import './predict/what-if.ts';

class PredictView extends View {
  protected override render(): unknown {
    const { activeModel } = session;
    if (!activeModel) return renderNoModel('make predictions');
    const { model, evaluationSet, name } = activeModel;
    return html`
      ${
        isDigitClassifier(model)
          ? renderCard(
              {
                title: 'Draw a digit',
                description: `${name}. Draw with a mouse or a finger, at any size.`,
              },
              html`<tabboost-digit-pad .model=${model}></tabboost-digit-pad>`,
            )
          : html`<what-if-card .model=${model} .name=${name} .data=${evaluationSet?.dataset}></what-if-card>`
      }
      <div class="two-columns">
        <batch-card .model=${model}></batch-card>
        ${renderCard(
          {
            title: 'Use another model',
            description: 'Saved from here, or from LightGBM, XGBoost or CatBoost.',
          },
          renderDropZone('Drop a model file here', 'Open a model', openModelFile),
        )}
      </div>
    `;
  }
}

customElements.define('predict-view', PredictView);
