export type TableRow = Record<string, string | number>;

export interface FilePayload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export function createFile(name: string, content: string | Uint8Array): FilePayload {
  return { name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) };
}

export function createCsvFile(name: string, rows: TableRow[]): FilePayload {
  const formatLine = (cells: unknown[]) =>
    cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(',');
  return createFile(
    name,
    [formatLine(Object.keys(rows[0])), ...rows.map((row) => formatLine(Object.values(row)))].join('\n'),
  );
}

export function createRandom(seed: number) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** `size` is the strongest feature and `colour` a weak one. `noise` is uninformative and 20% missing. */
export function generateRows(
  rowCount: number,
  createTarget: (score: number) => TableRow,
  seed = 1,
): TableRow[] {
  const random = createRandom(seed);
  return Array.from({ length: rowCount }, (_, row) => {
    const size = Math.round(random() * 1000) / 10;
    const colour = ['red', 'green', 'blue'][Math.floor(random() * 3)];
    const noise = row % 5 === 0 ? '' : Math.round(random() * 1e4) / 100;
    return {
      size,
      colour,
      noise,
      ...createTarget(size + (colour === 'red' ? 15 : 0) + 30 * (random() - 0.5)),
    };
  });
}

export const TARGETS = {
  binary: (score: number) => ({ sold: score > 55 ? 'yes' : 'no' }),
  multiclass: (score: number) => ({ grade: score > 75 ? 'high' : score > 35 ? 'middle' : 'low' }),
  regression: (score: number) => ({ price: Math.round(score * 100) / 100 }),
};
