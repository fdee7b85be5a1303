// Progress and messages. They go to standard error, which leaves standard output for results.

const PROGRESS_BAR_WIDTH = 24;
const REDRAW_MILLISECONDS = 80;

/** Prevents terminal escape injection from a file's content. */
export function escapeControlCharacters(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function formatNumber(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export class Terminal {
  readonly #isQuiet: boolean;
  #lastDrawTime = 0;

  constructor(isQuiet: boolean) {
    this.#isQuiet = isQuiet;
  }

  /** Does nothing unless standard error is a TTY. */
  showProgress(fraction: number | undefined, text: string): void {
    if (this.#isQuiet || !process.stderr.isTTY || Date.now() - this.#lastDrawTime < REDRAW_MILLISECONDS)
      return;
    this.#lastDrawTime = Date.now();
    const filledWidth = Math.round(PROGRESS_BAR_WIDTH * Math.min(1, fraction ?? 0));
    const bar = fraction === undefined ? '' : `${'█'.repeat(filledWidth).padEnd(PROGRESS_BAR_WIDTH, '░')} `;
    process.stderr.write(
      `\r\x1b[K${(bar + escapeControlCharacters(text)).slice(0, (process.stderr.columns || 80) - 1)}`,
    );
  }

  clearProgress(): void {
    if (this.#lastDrawTime) process.stderr.write('\r\x1b[K');
    this.#lastDrawTime = 0;
  }

  printInfo(text: string): void {
    if (!this.#isQuiet) this.printWarning(text);
  }

  /** Prints even with --quiet. */
  printWarning(text: string): void {
    this.clearProgress();
    process.stderr.write(`${escapeControlCharacters(text)}\n`);
  }

  printNotes(printNotes: readonly string[]): void {
    for (const note of printNotes) this.printInfo(`note: ${note}`);
  }
}

/** Left-aligns the columns before `firstNumericColumn`, and right-aligns the rest. */
export function formatTable(rows: string[][], firstNumericColumn: number): string {
  const cells = rows.map((row) => row.map(escapeControlCharacters));
  const widths = rows[0].map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column].length), 0),
  );
  const padCell = (cell: string, column: number): string =>
    column < firstNumericColumn ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((row) => `${row.map(padCell).join('  ').trimEnd()}\n`).join('');
}
