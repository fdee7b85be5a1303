import { html, type TemplateResult } from 'lit';
import { engineInfo } from 'tabboost';
import { createFileInputListener } from '../../ui/utils/files.ts';
import { formatCount } from '../../ui/utils/format.ts';
import { openFile } from '../data/open.ts';
import { openModelFile, restoreRuns } from '../runs/run-actions.ts';
import { deleteSavedRuns } from '../runs/saved-runs.ts';
import { renderIcon } from '../site/icons.ts';
import { resetTheme } from '../site/theme.ts';
import { runAction, session, updateSession } from '../state/session.ts';
import { readSettingsFromUrl, setSettings } from '../state/settings.ts';
import { createDropListener } from '../views/components/files.ts';
import { View } from '../views/components/view.ts';
import { renderLandingPage } from './landing.ts';

// Checked before the table readers, which would accept most model files too.
const MODEL_FILE_SIGNATURES = [
  /^\{\s*"format":\s*"tabboost"/,
  /^tree\r?\nversion=/,
  /^\{\s*("version":\s*\[[^\]]*\],\s*)?"learner":\s*\{/,
  /^\{L.{8}learner/s,
  /^\{\s*"features_info":/,
];

async function openTableOrModel(file: File): Promise<void> {
  // Reading a directory fails. `openFile` reports that error.
  const prefix = await file
    .slice(0, 64)
    .text()
    .catch(() => '');
  await (MODEL_FILE_SIGNATURES.some((pattern) => pattern.test(prefix))
    ? openModelFile(file)
    : openFile(file));
}

function clearAllData(): Promise<void> {
  return runAction('Could not clear the saved runs', async () => {
    await deleteSavedRuns();
    resetTheme();
    setSettings({});
    // Only a reload guarantees that the data is released from memory, including in the workers.
    location.reload();
  });
}

class TrainerApp extends View {
  #workspaceImport?: Promise<unknown>;

  protected override firstUpdated(): void {
    readSettingsFromUrl();
    void restoreRuns();
    addEventListener('hashchange', readSettingsFromUrl);
    addEventListener('dragover', (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      this.classList.add('dragging');
    });
    for (const type of ['dragleave', 'drop']) addEventListener(type, () => this.classList.remove('dragging'));
    addEventListener('drop', createDropListener(openTableOrModel));
  }

  protected override updated(): void {
    // The landing page does not need the views, so they are lazy-loaded while the first file is read.
    if (!session.loading && session.isLandingVisible) return;
    this.#workspaceImport ??= import('./workspace.ts').catch(() => {
      const error = {
        title: 'Part of this page did not load',
        message: 'Check the connection, then reload.',
      };
      session.loading?.abortController.abort();
      updateSession({ error, isLandingVisible: true });
    });
  }

  protected override render(): TemplateResult {
    const { threaded, threads } = engineInfo();
    return html`
      <input id="training-file" type="file" hidden @change=${createFileInputListener(openTableOrModel)} />
      <main>${session.isLandingVisible ? renderLandingPage() : html`<trainer-workspace></trainer-workspace>`}</main>
      <footer>
        <span>
          ${renderIcon('lock')} Runs on this device with ${formatCount(threads, 'thread')}${
            threaded ? '' : ', as this browser gives the page no shared memory'
          }. Nothing is uploaded.
        </span>
        <button class="quiet small" @click=${clearAllData}>Clear everything</button>
      </footer>
    `;
  }
}

customElements.define('trainer-app', TrainerApp);
