import type { Baseline } from './baseline.ts';

/** Each file in `bench/suites` has one of these as its default export. */
export interface Suite {
  description: string;
  run(bench: Bench): Promise<void>;
}

export type Host = 'node' | 'chromium' | 'cli' | 'peers';

export interface BenchSettings {
  quick: boolean;
  repeats: number;
  folds: number;
  threads: number;
  hosts: string[];
  /** The cases selected by name on the command line, if any. */
  cases?: string[];
  only: RegExp;
  extraOptions: Record<string, unknown>;
  seed: number;
  /** An earlier commit that runs beside each of our contenders. */
  baseline?: Baseline;
}

export type ReportRow = Record<string, string | number | undefined>;

function formatCell(cell: ReportRow[string]): string {
  if (typeof cell !== 'number') return cell ?? '';
  return Number.isInteger(cell) || cell >= 1000 ? cell.toFixed(0) : cell.toPrecision(4);
}

export class Bench {
  /** Every table printed so far. */
  markdownReport = '';

  constructor(readonly settings: BenchSettings) {}

  isHostEnabled(host: Host): boolean {
    return this.settings.hosts.includes(host);
  }

  /** Quick mode skips slow cases, unless they were selected by name. */
  isCaseSelected(name: string, { slow = false } = {}): boolean {
    return this.settings.cases?.includes(name) ?? !(slow && this.settings.quick);
  }

  /** Prints a Markdown table, without its empty columns. */
  printTable(title: string, rows: ReportRow[]): void {
    if (rows.length === 0) return;
    const names = [...new Set(rows.flatMap(Object.keys))].filter((name) =>
      rows.some((row) => row[name] !== undefined),
    );
    const cells = [
      names,
      names.map(() => '---'),
      ...rows.map((row) => names.map((name) => formatCell(row[name]))),
    ];
    const widths = names.map((_, columnIndex) => Math.max(...cells.map((line) => line[columnIndex].length)));
    const lines = cells.map(
      (line) => `| ${line.map((cell, columnIndex) => cell.padEnd(widths[columnIndex])).join(' | ')} |`,
    );
    const text = `\n### ${title}\n\n${lines.join('\n')}\n`;
    this.markdownReport += text;
    process.stdout.write(text);
  }
}
