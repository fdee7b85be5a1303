import { html, type TemplateResult } from 'lit';
import type { ActiveModel } from '../../runs/run.ts';
import { openEvaluationFile, openModelFile } from '../../runs/run-actions.ts';
import { session } from '../../state/session.ts';
import { createDropListener, openTrainingFilePicker, renderFileButton } from './files.ts';
import { renderEmptyState } from './layout.ts';

export function renderNoData(): TemplateResult {
  return renderEmptyState(
    'No data is open',
    'Drop a table anywhere on this page. It is read on this device, and never stored.',
    html`<button class="primary" @click=${openTrainingFilePicker}>Choose a file</button>`,
  );
}

/** `purpose` is a verb phrase that follows "to", such as "make predictions". */
export function renderNoModel(purpose: string): TemplateResult {
  if (session.runInProgress)
    return renderEmptyState('The model is on its way', `When it is ready, come here to ${purpose}.`);
  return renderEmptyState(
    'No model yet',
    `Train one, or open a saved one, to ${purpose}.`,
    renderFileButton('Open a model', openModelFile),
  );
}

export function renderNoEvaluationSet({ run, evaluationSet }: ActiveModel, title: string): TemplateResult {
  const reason = evaluationSet
    ? 'This model trained on every row. '
    : run
      ? `Tables are never stored. Open ${run.config.dataName} again and pick this run under Compare, or drop a file here. `
      : '';
  return html`<div @drop=${createDropListener(openEvaluationFile)}>
    ${renderEmptyState(title, `${reason}Use rows that the model has not seen.`, renderFileButton('Choose a file of rows', openEvaluationFile))}
  </div>`;
}
