// Benchmark data is generated once and cached as files, so that every contender reads the same bytes.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { TARGET } from './target.ts';

export type BenchTask = 'binary' | 'multiclass' | 'regression';

/** Paths are relative to the repository root. `y` holds float64 targets; class indices start at 0. */
export type StoredRows = { y: string } & (
  | { form: 'float32' | 'uint8'; x: string; columns: number }
  | { form: 'sparse'; rowStarts: string; indices: string; values: string; columns: number }
  | { form: 'csv'; file: string; categorical: string[] }
);

export interface Split<Rows = StoredRows> {
  train: Rows;
  validation?: Rows;
  test: Rows;
}

/** Several splits are folds, whose test rows are scored together. */
export interface BenchData<Rows = StoredRows> {
  task: BenchTask;
  classes: number;
  splits: Split<Rows>[];
}

export type Rows = { y: Float64Array } & (
  | { x: Float32Array | Uint8Array; columns: number }
  | { rowStarts: Uint32Array; indices: Uint32Array; values: Float32Array; columns: number }
  | { names: string[]; cells: (string | number)[][]; categorical: string[] }
);

function saveRows(pathPrefix: string, rows: Rows): StoredRows {
  const writePart = (suffix: string, content: NodeJS.ArrayBufferView | string): string => {
    writeFileSync(`${pathPrefix}.${suffix}`, content);
    return `${pathPrefix}.${suffix}`;
  };
  const y = writePart('y', rows.y);
  if ('x' in rows) {
    return {
      y,
      form: rows.x instanceof Uint8Array ? 'uint8' : 'float32',
      x: writePart('x', rows.x),
      columns: rows.columns,
    };
  }
  if ('cells' in rows) {
    const lines = [[...rows.names, TARGET], ...rows.cells.map((cells, row) => [...cells, rows.y[row]])];
    return { y, form: 'csv', file: writePart('csv', `${lines.join('\n')}\n`), categorical: rows.categorical };
  }
  const [rowStarts, indices, values] = (['rowStarts', 'indices', 'values'] as const).map((part) =>
    writePart(part, rows[part]),
  );
  return { y, form: 'sparse', rowStarts, indices, values, columns: rows.columns };
}

/** Calls `generate` only if no dataset of that name is cached. */
export function loadOrGenerate(name: string, generate: () => BenchData<Rows>): BenchData {
  const directory = `build/bench/data/${name}`;
  const indexPath = `${directory}/index.json`;
  if (!existsSync(indexPath)) {
    mkdirSync(directory, { recursive: true });
    const data = generate();
    const splits = data.splits.map((split, fold) =>
      Object.fromEntries(
        Object.entries(split).map(([part, rows]) => [part, saveRows(`${directory}/${part}-${fold}`, rows)]),
      ),
    );
    writeFileSync(indexPath, JSON.stringify({ ...data, splits }));
  }
  return JSON.parse(readFileSync(indexPath, 'utf8'));
}
