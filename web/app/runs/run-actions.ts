import { loadModel, type Model } from 'tabboost';
import { readDataFile, validateTestFile } from '../data/open.ts';
import { getFileKey } from '../data/source.ts';
import { runAction, session, type Tab, updateSession } from '../state/session.ts';
import type { Run } from './run.ts';
import { isMatchingSource, splitDataset } from './run-config.ts';
import { deleteSavedRun, loadSavedRuns, saveRun } from './saved-runs.ts';

export async function restoreRuns(): Promise<void> {
  // If storage is blocked there is nothing to restore. `storeRun` reports that error.
  const saved = await loadSavedRuns().catch(() => []);
  updateSession({ runs: saved });
}

export async function storeRun(run: Run): Promise<void> {
  const otherRuns = session.runs.filter(({ id }) => id !== run.id);
  updateSession({ runs: [...otherRuns, run].sort((a, b) => a.created - b.created) });
  await saveRun(run).catch(() => {
    const message = 'The browser’s storage is full or blocked. Download the model to keep it.';
    updateSession({ error: { title: 'This run will not survive a reload', message } });
  });
}

export function removeRun(run: Run): Promise<void> {
  const activeModel = session.activeModel?.id === run.id ? undefined : session.activeModel;
  updateSession({ runs: session.runs.filter(({ id }) => id !== run.id), activeModel });
  return runAction('Could not delete the run', () => deleteSavedRun(run.id));
}

export function openRun(run: Run, tab: Tab): Promise<void> {
  return runAction(`Could not open ${run.name}`, async () => {
    const { source } = session;
    const model = await loadModel(run.model);
    const evaluationSet = isMatchingSource(run.config, source)
      ? (await splitDataset(run.config, source)).evaluationSet
      : undefined;
    updateSession({
      activeModel: { id: run.id, name: run.name, model, run, evaluationSet },
      isLandingVisible: false,
      tab,
    });
  });
}

export function openModelFile(file: File): Promise<void> {
  return runAction(`Could not open ${file.name} as a model`, async () => {
    const model = await loadModel(new Uint8Array(await file.arrayBuffer()));
    updateSession({
      activeModel: { id: getFileKey(file), name: file.name, model },
      isLandingVisible: false,
      tab: 'Predict',
    });
  });
}

/** Sets the data on which the active model is evaluated and explained. */
export async function openEvaluationFile(file: File): Promise<void> {
  const { activeModel } = session;
  const config = activeModel?.run?.config;
  const data =
    validateTestFile(file, config?.dataKey) &&
    (await readDataFile(file, { missing: config?.readSettings.missing }));
  if (!data || !activeModel || session.activeModel !== activeModel) return;
  updateSession({
    activeModel: {
      ...activeModel,
      evaluationSet: { description: data.name, dataset: data.dataset, isHeldOut: true },
    },
  });
}

/** Replaces the active model, and updates its saved run. */
export async function replaceModel(model: Model): Promise<void> {
  const { activeModel } = session;
  if (!activeModel) return;
  const run = activeModel.run && { ...activeModel.run, model: await model.export('json') };
  if (session.activeModel?.id === activeModel.id)
    updateSession({ activeModel: { ...activeModel, model, run } });
  if (run) await storeRun(run);
}
