import { html, nothing, type TemplateResult } from 'lit';
import { formatCount, truncateText } from '../../ui/utils/format.ts';
import { openSample } from '../data/open.ts';
import { SAMPLE_DATASETS } from '../data/samples.ts';
import { openModelFile, openRun } from '../runs/run-actions.ts';
import { renderIcon } from '../site/icons.ts';
import { session, updateSession } from '../state/session.ts';
import { openTrainingFilePicker, renderFileButton } from '../views/components/files.ts';
import { renderErrorNotice, renderLoadingProgress } from './status.ts';

export function renderLandingPage(): TemplateResult {
  const { loading, runs, source, activeModel } = session;
  const latestRun = runs.at(-1);
  const currentItem = source ?? activeModel;
  return html`<div class="landing">
    <h1>Train gradient-boosted trees in this tab, <span>on data that never leaves your device.</span></h1>
    ${
      currentItem &&
      html`<div class="row">
        <button @click=${() => updateSession({ isLandingVisible: false })}>Back to ${truncateText(currentItem.name, 32)}</button>
      </div>`
    }
    ${renderErrorNotice()}
    <div class="drop-zone">
      ${
        loading
          ? renderLoadingProgress(loading)
          : html`${renderIcon('file')}
            <strong>Drop a table here</strong>
            <button class="primary" @click=${openTrainingFilePicker}>Choose a file</button>
            <p class="hint">CSV, Excel, Parquet, JSON or LibSVM</p>`
      }
    </div>
    <section>
      <h2>Or try a sample</h2>
      <ul class="samples">
        ${SAMPLE_DATASETS.map(
          (sample) => html`<li>
            <svg viewBox="0 0 48 48" aria-hidden="true"><path d=${sample.iconPath} /></svg>
            <button aria-describedby="about-${sample.name}" @click=${() => openSample(sample)}>${sample.name}</button>
            <p class="hint" id="about-${sample.name}">${sample.description}</p>
          </li>`,
        )}
      </ul>
    </section>
    <div class="row">
      ${
        latestRun
          ? html`<button class="quiet" @click=${() => openRun(latestRun, 'Compare')}>
            See your ${formatCount(runs.length, 'saved run')}
          </button>`
          : nothing
      }
      ${renderFileButton('Open a model', openModelFile, 'quiet')}
    </div>
  </div>`;
}
