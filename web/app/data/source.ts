import type { Dataset, ReadSettings, Task } from 'tabboost';

export interface NamedDataset {
  name: string;
  /** Identifies the file across page loads. Derived from its metadata, not its content. */
  key: string;
  dataset: Dataset;
}

/** The open dataset. It is never persisted. */
export interface DataSource extends NamedDataset {
  file?: File;
  readSettings: ReadSettings;
  test?: NamedDataset;
  testFile?: File;
  /** Whether the rows are 28 × 28 digit images. */
  digits?: boolean;
  credit?: string;
}

/** How the test set is selected. */
export type HoldOut = { by: 'random' | 'file' | 'none' } | { by: 'time' | 'group'; column: string };

/** Persisted as part of a saved run. */
export interface ColumnRoles {
  target: string;
  task?: Task;
  weight?: string;
  offset?: string;
  group?: string;
  ignore: string[];
  /** Identifier columns that the user has enabled as features. */
  categorical?: string[];
  /** The training option of the same name. */
  autoGroup?: boolean;
  holdOut: HoldOut;
}

export function getFileKey(file: File): string {
  return JSON.stringify([file.name, file.size, file.lastModified]);
}
