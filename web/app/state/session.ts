import type { Leak, ReadSettings, RoundEvent } from 'tabboost';
import { getErrorMessage } from '../../ui/utils/format.ts';
import type { ColumnRoles, DataSource } from '../data/source.ts';
import type { ActiveModel, Run, RunConfig, Settings } from '../runs/run.ts';

export type Tab =
  'Data' | 'Settings' | 'Training' | 'Compare' | 'Evaluate' | 'Explain' | 'Predict' | 'Export';

export interface ErrorNotice {
  title: string;
  message: string;
  /** The file that failed to parse, so that the user can retry with other settings. */
  retry?: { file: File; settings: ReadSettings };
}

export interface LoadingState {
  title: string;
  /** From 0 to 1. Undefined if unknown. */
  progress?: number;
  abortController: AbortController;
}

export interface RunInProgress {
  config: RunConfig;
  name: string;
  history: RoundEvent[];
  /** From `performance.now()`, in milliseconds. */
  startTime: number;
  stopController: AbortController;
}

export interface Session {
  /** Whether the landing page is displayed. The rest of the state is retained meanwhile. */
  isLandingVisible: boolean;
  tab: Tab;
  settings: Settings;
  source?: DataSource;
  roles: ColumnRoles;
  /** The features with suspected target leakage. */
  leaks: Leak[];
  runs: Run[];
  /** The model that the Evaluate, Explain, Predict and Export tabs display. */
  activeModel?: ActiveModel;
  runInProgress?: RunInProgress;
  isComparingPresets: boolean;
  loading?: LoadingState;
  error?: ErrorNotice;
}

const state: Session = {
  isLandingVisible: true,
  tab: 'Data',
  settings: {},
  roles: { target: '', ignore: [], holdOut: { by: 'random' } },
  leaks: [],
  runs: [],
  isComparingPresets: false,
};

/** The application state. Views read it, and re-render on each `updateSession`. */
export const session: Readonly<Session> = state;
export const sessionListeners = new Set<() => void>();

export function updateSession(change: Partial<Session>): void {
  Object.assign(state, change);
  for (const listener of sessionListeners) listener();
}

export function displayError(title: string, cause: unknown): void {
  updateSession({ error: { title, message: getErrorMessage(cause) } });
}

/** Runs `action`, and displays any error under `title`. */
export async function runAction(title: string, action: () => Promise<void>): Promise<void> {
  updateSession({ error: undefined });
  try {
    await action();
  } catch (cause) {
    displayError(title, cause);
  }
}
