// Blank, comment, short and long records, and repeated headers.

import { formatCount } from '../../base/messages.ts';
import { TabboostError } from '../../errors.ts';
import type { ReadSettings } from '../options.ts';
import { MAX_FOOTER_ROWS, type RowFlags } from './footer.ts';

/** In the order of `MalformedRecord::Kind` in `engine/text/column_reader.h`. */
export const MalformedRecordKind = { Blank: 0, Comment: 1, Header: 2, Short: 3, Long: 4 };

interface MalformedRecord {
  kind: number;
  row: number;
  line: number;
  cellCount: number;
}

/**
 * Counts the records that are not regular rows. Keeps the first of each kind for messages, and the most
 * recent for footer detection.
 */
export class MalformedRecordLog implements RowFlags {
  readonly #columnCount: number;
  readonly #maxFooterRows: number;
  readonly #counts = [0, 0, 0, 0, 0];
  readonly #firstRecords: (MalformedRecord | undefined)[] = [];
  #recentRecords: MalformedRecord[] = [];

  constructor(columnCount: number, settings: ReadSettings) {
    this.#columnCount = columnCount;
    this.#maxFooterRows = settings.footerRows ?? MAX_FOOTER_ROWS;
  }

  add(record: MalformedRecord): void {
    this.#counts[record.kind]++;
    this.#firstRecords[record.kind] ??= record;
    const last = this.#recentRecords.at(-1);
    if (last?.kind === record.kind && last.row === record.row) return;
    if (this.#recentRecords.push(record) > 4000) this.#recentRecords = this.#recentRecords.slice(2000);
  }

  isAfterBlank(row: number): boolean {
    return this.#recentRecords.some(
      (record) => record.row === row && record.kind === MalformedRecordKind.Blank,
    );
  }

  isRagged(row: number): boolean {
    return this.#recentRecords.some(
      (record) => record.row === row && record.kind >= MalformedRecordKind.Short,
    );
  }

  /** Throws as soon as a long row is too far from the end to be part of a footer. */
  checkWhileReading(rowCount: number): void {
    this.#checkLongRows(rowCount - this.#maxFooterRows);
  }

  /** `rowCount` excludes the footer. */
  appendNotes(rowCount: number, notes: string[]): void {
    this.#checkLongRows(rowCount);
    const shortFooterRowCount = this.#recentRecords.filter(
      ({ kind, row }) => kind === MalformedRecordKind.Short && row >= rowCount,
    ).length;
    const addNote = (kind: number, noun: string, outcome: string, recordCount = this.#counts[kind]): void => {
      const first = this.#firstRecords[kind];
      // Trailing blank lines need no note.
      if (!first || !recordCount || (kind === MalformedRecordKind.Blank && first.row >= rowCount)) return;
      const location =
        recordCount === 1 ? `, on line ${first.line}, is` : `, the first on line ${first.line}, are`;
      notes.push(`${formatCount(recordCount, noun)}${location} ${outcome}.`);
    };
    addNote(MalformedRecordKind.Blank, 'blank row', 'skipped');
    addNote(MalformedRecordKind.Comment, 'comment', 'skipped');
    addNote(MalformedRecordKind.Header, 'repeated header', 'skipped');
    addNote(
      MalformedRecordKind.Short,
      'short row',
      'filled up with missing cells',
      this.#counts[MalformedRecordKind.Short] - shortFooterRowCount,
    );
  }

  #checkLongRows(rowCount: number): void {
    const longRecord = this.#firstRecords[MalformedRecordKind.Long];
    if (!longRecord || longRecord.row >= rowCount) return;
    throw new TabboostError(
      'BROKEN_ROW',
      `The row on line ${longRecord.line} has ${longRecord.cellCount} cells, but the table has ${formatCount(this.#columnCount, 'column')}. ` +
        'A cell that contains the delimiter must be quoted.',
    );
  }
}
