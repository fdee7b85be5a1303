import { createUnknownColumnError } from '../base/column-names.ts';
import { formatCount } from '../base/messages.ts';
import { cleanText } from '../base/strings.ts';
import { TabboostError } from '../errors.ts';
import { runTimeSliced } from '../runtime/time-slicing.ts';
import { createColumnFinder, getColumn, listColumnNames } from '../schema/column-access.ts';
import { type ColumnInfo, describeMatrixColumns } from '../schema/column-info.ts';
import { decodeColumn, decodeRows, type TypedColumn } from '../schema/typed-column.ts';
import type { Question, TypedTable } from '../schema/typed-table.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import { getMatrixRow } from '../table/feature-matrix.ts';
import { formatTimestamp, getCellText, STRING_TAG, type Value } from '../table/raw-column.ts';
import { getString } from '../table/string-array.ts';
import { formatCsv } from './csv-writer.ts';
import { selectRows } from './select-rows.ts';
import { type ColumnSummary, summarizeColumn } from './summary.ts';

const CELLS_PER_CSV_PART = 100_000;

function toDisplayValue(column: TypedColumn, cell: number): Value {
  if (Number.isNaN(cell)) return null;
  if (column.kind === 'number') return cell;
  if (column.kind === 'date') return formatTimestamp(cell);
  return column.kind === 'category' ? column.categories[cell] : getString(column.raw.dictionary, cell);
}

/** An integer beyond double precision is returned as its source text. */
function getCellValue(column: TypedColumn, cell: number, row: number): Value {
  const isUnsafeInteger = column.kind === 'number' && Math.abs(cell) > Number.MAX_SAFE_INTEGER;
  const sourceText = isUnsafeInteger ? cleanText(getCellText(column.raw, row)) : '';
  return isUnsafeInteger && column.raw.typeTags?.[row] === STRING_TAG && /^-?\d+$/.test(sourceText)
    ? sourceText
    : toDisplayValue(column, cell);
}

/** An immutable table that is read once and can be used many times. */
export class Dataset {
  readonly rowCount: number;
  /** What the reader skipped or assumed. */
  readonly notes: readonly string[];
  /** Ambiguities in the file. Training on such a column fails until a read option resolves it. */
  readonly questions: readonly Question[];
  /** The target columns that the data itself declares, such as a matrix's `y` or LibSVM's labels. */
  readonly target: readonly string[];
  /** The identifier and free-text columns, which training excludes by default. */
  readonly leftOut: readonly string[];
  /** The sheet names of a workbook. */
  readonly sheets: readonly string[];
  readonly #table: TypedTable;
  #columns?: ColumnInfo[];
  #findColumnIndex?: (name: string) => number | undefined;

  /** Use `readData`. */
  constructor(table: TypedTable) {
    this.#table = table;
    this.rowCount = table.rowCount;
    this.notes = table.notes;
    this.questions = table.questions;
    this.target = table.roles?.target ?? [];
    this.leftOut = table.columns.filter(({ exclusionNote }) => exclusionNote).map(({ raw }) => raw.name);
    this.sheets = table.sheets ?? [];
  }

  /** @internal */
  static getTable(dataset: Dataset): TypedTable {
    return dataset.#table;
  }

  get columns(): readonly ColumnInfo[] {
    const { matrix, matrixColumnInfos, columnInfos } = this.#table;
    // Computed lazily, because it scans the whole matrix.
    this.#columns ??= [
      ...(matrixColumnInfos ?? (matrix ? describeMatrixColumns(matrix) : [])),
      ...(this.#listsNonMatrixColumns ? columnInfos : []),
    ];
    return this.#columns;
  }

  /**
   * Rows `start` to `end` (exclusive), in the order of `columns`. Dates are ISO 8601 strings; missing is
   * null.
   */
  rows(start = 0, end = this.rowCount): Value[][] {
    const { matrix, columns } = this.#table;
    const first = Math.max(0, start);
    const cells = new Float64Array(Math.max(0, Math.min(end, this.rowCount) - first));
    const rows = Array.from(cells, (_, index): Value[] =>
      matrix
        ? Array.from(getMatrixRow(matrix, first + index), (cell) => (Number.isNaN(cell) ? null : cell))
        : [],
    );
    for (const column of this.#listsNonMatrixColumns ? columns : []) {
      decodeRows(column, first, cells);
      for (const [index, row] of rows.entries()) row.push(getCellValue(column, cells[index], first + index));
    }
    return rows;
  }

  /** One row as an object, which `Model.predict` accepts. */
  row(index: number): Record<string, Value> {
    this.#checkRow(index);
    const names = listColumnNames(this.#table);
    return Object.fromEntries(
      this.rows(index, index + 1)[0].map((value, columnIndex) => [names[columnIndex], value]),
    );
  }

  values(name: string): Value[] {
    const column = this.#requireColumn(name);
    return Array.from(decodeColumn(column), (cell, row) => getCellValue(column, cell, row));
  }

  /**
   * A column as numbers: dates in milliseconds, categories as indices into `categories(name)`. Do not mutate
   * it.
   */
  numbers(name: string): NumericArray {
    return decodeColumn(this.#requireColumn(name));
  }

  categories(name: string): readonly string[] {
    return this.#requireColumn(name).categories;
  }

  summary(name: string): ColumnSummary {
    const column = this.#requireColumn(name);
    return summarizeColumn(column.kind, decodeColumn(column), (code) => String(toDisplayValue(column, code)));
  }

  /** The rows at the given indices, in that order, with the same schema. */
  async subset(rows: ArrayLike<number>): Promise<Dataset> {
    for (let index = 0; index < rows.length; index++) this.#checkRow(rows[index]);
    return new Dataset(await runTimeSliced(selectRows(this.#table, new Uint32Array(rows))));
  }

  /** The table as CSV that is safe to open in a spreadsheet, followed by the `extra` columns. */
  toCsv(extra: Readonly<Record<string, ArrayLike<Value>>> = {}): Blob {
    const names = this.columns.map(({ name }) => name);
    const extraColumns = Object.values(extra);
    // Without the byte order mark, Excel misreads UTF-8.
    const parts = ['\ufeff', formatCsv([[...names, ...Object.keys(extra)]])];
    const rowsPerPart = Math.ceil(CELLS_PER_CSV_PART / names.length);
    for (let start = 0; start < this.rowCount; start += rowsPerPart) {
      const rows = this.rows(start, start + rowsPerPart);
      for (const [index, row] of rows.entries())
        row.push(...extraColumns.map((values) => values[start + index]));
      parts.push(formatCsv(rows));
    }
    return new Blob(parts, { type: 'text/csv' });
  }

  /**
   * The `y`, `weight`, `offset` and `group` of an in-memory matrix are accessible by name, but not listed in
   * `columns`.
   */
  get #listsNonMatrixColumns(): boolean {
    return !(this.#table.matrix && this.#table.isSourceTyped);
  }

  #requireColumn(name: string): TypedColumn {
    this.#findColumnIndex ??= createColumnFinder(this.#table);
    const columnIndex = this.#findColumnIndex(String(name));
    if (columnIndex === undefined)
      throw createUnknownColumnError('Dataset', String(name), listColumnNames(this.#table));
    return getColumn(this.#table, columnIndex);
  }

  #checkRow(index: number): void {
    if (Number.isInteger(index) && index >= 0 && index < this.rowCount) return;
    throw new TabboostError(
      'INVALID_DATA',
      `There is no row at index ${index}: the data has ${formatCount(this.rowCount, 'row')}.`,
    );
  }
}
