import { findLeaks, type ReadSettings, readData } from 'tabboost';
import { inferTargetColumn } from '../../ui/data/infer-target.ts';
import { getErrorMessage } from '../../ui/utils/format.ts';
import { preloadEngine } from '../site/preload-engine.ts';
import { type ErrorNotice, session, updateSession } from '../state/session.ts';
import { getShareableSettings, setSettings } from '../state/settings.ts';
import type { LoadOptions } from './mnist.ts';
import type { SampleDataset } from './samples.ts';
import { type ColumnRoles, type DataSource, getFileKey, type NamedDataset } from './source.ts';

// Long enough for a newly opened table to render first.
const ENGINE_PRELOAD_DELAY_MS = 1000;

/**
 * Displays progress while `read` runs. Resolves to undefined on error or cancellation. Cancels any read in
 * progress.
 */
async function loadWithProgress<T>(
  name: string,
  read: (options: LoadOptions) => Promise<T>,
  retry?: ErrorNotice['retry'],
): Promise<T | undefined> {
  session.loading?.abortController.abort();
  const loading = { title: `Reading ${name}`, abortController: new AbortController() };
  const { signal } = loading.abortController;
  updateSession({ loading, error: undefined });
  try {
    const onProgress = (progress: number): void => {
      if (session.loading?.abortController === loading.abortController)
        updateSession({ loading: { ...loading, progress } });
    };
    const result = await read({ signal, onProgress });
    return signal.aborted ? undefined : result;
  } catch (error) {
    if (!signal.aborted)
      updateSession({ error: { title: `Could not read ${name}`, message: getErrorMessage(error), retry } });
    return undefined;
  } finally {
    if (session.loading?.abortController === loading.abortController) updateSession({ loading: undefined });
  }
}

export function readDataFile(
  file: File,
  settings: ReadSettings = {},
  canRetry = false,
): Promise<NamedDataset | undefined> {
  const read = async ({ signal, onProgress }: LoadOptions): Promise<NamedDataset> => ({
    name: file.name,
    key: getFileKey(file),
    dataset: await readData(file, {
      ...settings,
      signal,
      onProgress: ({ bytes }) => onProgress?.(bytes / file.size),
    }),
  });
  return loadWithProgress(file.name, read, canRetry && file.size > 0 ? { file, settings } : undefined);
}

function activateSource(source: DataSource, target = inferTargetColumn(source.dataset)): void {
  session.runInProgress?.stopController.abort();
  setSettings(getShareableSettings(session.settings));
  const roles: ColumnRoles = {
    target,
    ignore: [],
    holdOut: { by: source.test ? 'file' : 'random' },
  };
  updateSession({ source, roles, activeModel: undefined, isLandingVisible: false, tab: 'Data' });
  void detectLeaks(roles.target);
  setTimeout(() => {
    if (!session.runInProgress) void preloadEngine();
  }, ENGINE_PRELOAD_DELAY_MS);
}

export async function openSample(sample: SampleDataset): Promise<void> {
  const source = await loadWithProgress(sample.name, sample.load);
  if (source) activateSource({ ...source, credit: sample.credit }, sample.target);
}

/**
 * Opens a training file. Re-reading the current file with other `readSettings` keeps the roles of the columns
 * that still exist.
 */
export async function openFile(file: File, readSettings: ReadSettings = {}): Promise<void> {
  const data = await readDataFile(file, readSettings, true);
  if (!data) return;
  const { source, roles } = session;
  const hasColumn = (name?: string): boolean => data.dataset.columns.some((column) => column.name === name);
  if (source?.file !== file || !hasColumn(roles.target))
    return activateSource({ ...data, file, readSettings });
  updateSession({ source: { ...source, ...data, readSettings } });
  setRoles({
    target: roles.target,
    weight: hasColumn(roles.weight) ? roles.weight : undefined,
    offset: hasColumn(roles.offset) ? roles.offset : undefined,
    group: hasColumn(roles.group) ? roles.group : undefined,
    ignore: roles.ignore.filter(hasColumn),
    categorical: roles.categorical?.filter(hasColumn),
    holdOut: 'column' in roles.holdOut && !hasColumn(roles.holdOut.column) ? { by: 'random' } : roles.holdOut,
  });
  if (source.testFile) await readTestFile(source.testFile);
}

/** Returns false, and displays an error, if `file` is the training file. */
export function validateTestFile(file: File, trainingKey: string | undefined): boolean {
  if (getFileKey(file) !== trainingKey) return true;
  const message = 'A score on rows that the model has seen says nothing about new ones. Choose another file.';
  updateSession({ error: { title: `${file.name} is the training file`, message } });
  return false;
}

/** Applies the training file's missing-value markers (such as -999) to the test file too. */
async function readTestFile(testFile: File): Promise<boolean> {
  const test = await readDataFile(testFile, { missing: session.source?.readSettings.missing });
  if (!test || !session.source) return false;
  updateSession({ source: { ...session.source, test, testFile } });
  return true;
}

export async function openTestFile(file: File): Promise<void> {
  if (validateTestFile(file, session.source?.key) && (await readTestFile(file)))
    setRoles({ holdOut: { by: 'file' } });
}

export function setRoles(change: Partial<ColumnRoles>): void {
  const roles = { ...session.roles, ...change };
  roles.ignore = roles.ignore.filter((name) => name !== roles.target && name !== roles.weight);
  if (roles.categorical?.includes(roles.target))
    roles.categorical = roles.categorical.filter((name) => name !== roles.target);
  if (roles.weight === roles.target) roles.weight = undefined;
  if ('column' in roles.holdOut && roles.holdOut.column === roles.target) roles.holdOut = { by: 'random' };
  updateSession({ roles });
  if (change.target !== undefined) void detectLeaks(change.target);
}

async function detectLeaks(target: string): Promise<void> {
  const { source } = session;
  updateSession({ leaks: [] });
  if (!source || source.digits) return;
  // Ignore an invalid target here: training reports it.
  const leaks = await findLeaks(source.dataset, { target }).catch(() => []);
  if (session.source?.dataset === source.dataset && session.roles.target === target) updateSession({ leaks });
}
