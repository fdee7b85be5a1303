// Public tables. They are not part of the repository: TABBOOST_TABLES lists their directories, as PATH
// does. Each holds NAME.csv for each entry of its manifest.json.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { type BenchData, type BenchTask, loadOrGenerate, type Rows } from './store.ts';

const directories = process.env.TABBOOST_TABLES?.split(delimiter) ?? [
  '../shared/data/tabular',
  '../shared/data/tabular-2',
];
const FOLD_COUNT = 5;

interface ManifestEntry {
  task: BenchTask;
  target: string;
  drop: string[];
  categorical: string[];
  rows: number;
  directory: string;
}

function readManifest(directory: string): [string, ManifestEntry][] {
  const file = `${directory}/manifest.json`;
  const entries: Record<string, ManifestEntry> = existsSync(file)
    ? JSON.parse(readFileSync(file, 'utf8'))
    : {};
  return Object.entries(entries).map(([name, entry]) => [name, { ...entry, directory }]);
}

/** Empty when the directories are missing. */
export const manifest: Record<string, ManifestEntry> = Object.fromEntries(directories.flatMap(readManifest));

/** Row i is tested in fold i % 5. `folds` is how many of the five are run. */
export function loadPublicTable(name: string, folds: number): BenchData {
  const data = loadOrGenerate(`table-${name}`, () => {
    const { task, target, drop, categorical, directory } = manifest[name];
    const lines = readFileSync(`${directory}/${name}.csv`, 'utf8').trimEnd().split(/\r?\n/);
    const [header, ...records] = lines.map((line) => line.split(','));
    const selectFeatures = (cells: string[]): string[] =>
      cells.filter((_, columnIndex) => ![target, ...drop].includes(header[columnIndex]));
    const getTarget = (record: string[]): string => record[header.indexOf(target)];
    const classes = task === 'regression' ? [] : [...new Set(records.map(getTarget))].sort();
    const createRows = (selectedRecords: string[][]): Rows => ({
      names: selectFeatures(header),
      cells: selectedRecords.map(selectFeatures),
      categorical,
      y: Float64Array.from(selectedRecords.map(getTarget), (text) =>
        task === 'regression' ? Number(text) : classes.indexOf(text),
      ),
    });
    const splits = Array.from({ length: FOLD_COUNT }, (_, fold) => ({
      train: createRows(records.filter((_, row) => row % FOLD_COUNT !== fold)),
      test: createRows(records.filter((_, row) => row % FOLD_COUNT === fold)),
    }));
    return { task, classes: classes.length, splits };
  });
  return { ...data, splits: data.splits.slice(0, folds) };
}
