// The options that assign roles to columns, and their resolution to column indices.

import { createUnknownColumnError } from '../base/column-names.ts';
import { formatList, quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { createColumnFinder, getColumn, getColumnName, listColumnNames } from '../schema/column-access.ts';
import type { TypedColumn } from '../schema/typed-column.ts';
import type { TypedTable } from '../schema/typed-table.ts';
import type { Task } from '../table/encoded-data.ts';
import { getCellText } from '../table/raw-column.ts';
import type { EmbeddedRoles } from '../table/raw-table.ts';
import type { TargetColumn } from './target-column.ts';

/** The role of each column, by name, and the options that affect task inference and encoding. */
export interface ColumnRoles {
  target?: string | readonly string[];
  ignore?: string | readonly string[];
  categorical?: string | readonly string[];
  weight?: string;
  /** Set for validation data, which may lack the weight column. */
  weightOptional?: boolean;
  offset?: string;
  group?: string;
  /** Orders the rows for a time-based split. The column remains a feature. */
  time?: string;
  task?: Task;
  loss?: string;
  /** What other options imply about an integer target. If it is set, no validation probe runs. */
  targetScale?: 'nominal' | 'unknown';
  minCategoryRows?: number;
  signal?: AbortSignal;
}

/** The roles that take one column, with a value for each row. */
export type MetaRole = 'weight' | 'offset' | 'group' | 'time';

/** Looks up the columns of each role in one table. A role that is not given falls back on `table.roles`. */
export class ColumnRoleResolver {
  readonly table: TypedTable;
  readonly #roles: ColumnRoles;
  readonly #findColumnIndex: (name: string) => number | undefined;

  constructor(table: TypedTable, roles: ColumnRoles) {
    if (!table.rowCount) throw new TabboostError('EMPTY_DATA', 'The table is empty: it has no rows of data.');
    this.table = table;
    this.#roles = roles;
    this.#findColumnIndex = createColumnFinder(table);
  }

  getIndices(role: MetaRole | 'target' | 'ignore' | 'categorical'): number[] {
    const givenNames = [this.#roles[role] ?? []].flat();
    const embeddedNames = [this.table.roles?.[role as keyof EmbeddedRoles] ?? []].flat();
    return (givenNames.length ? givenNames : embeddedNames).map((name) => {
      const columnIndex = this.#findColumnIndex(String(name));
      if (columnIndex !== undefined) return columnIndex;
      throw createUnknownColumnError(role, String(name), listColumnNames(this.table));
    });
  }

  /** Throws AMBIGUOUS_DATA if the column's format is an unresolved `Question`. */
  rejectAmbiguous(columnIndex: number): void {
    const { table } = this;
    const question = table.questions.find(({ column }) => column === getColumnName(table, columnIndex));
    if (question) throw new TabboostError('AMBIGUOUS_DATA', question.message);
  }

  getMetaColumn(role: MetaRole): TypedColumn | undefined {
    const [columnIndex] = this.getIndices(role);
    return columnIndex === undefined ? undefined : this.#getUnambiguousColumn(columnIndex);
  }

  getTargets(): TargetColumn[] {
    const { matrix, isSourceTyped = false } = this.table;
    const targets = this.getIndices('target').map((columnIndex) => ({
      column: this.#getUnambiguousColumn(columnIndex),
      isSourceTyped,
    }));
    if (targets.length) return targets;
    const advice = matrix
      ? 'Give the matrix a y.'
      : `Set target to one of ${formatList(listColumnNames(this.table), 12)}.`;
    throw new TabboostError('INVALID_TARGET', `No target is specified. ${advice}`);
  }

  #getUnambiguousColumn(columnIndex: number): TypedColumn {
    this.rejectAmbiguous(columnIndex);
    return getColumn(this.table, columnIndex);
  }
}

export function createMetaCellError(
  role: MetaRole,
  { raw }: TypedColumn,
  row: number,
  expected: string,
): TabboostError {
  const text = getCellText(raw, row);
  return new TabboostError(
    'INVALID_DATA',
    `The ${role} column ${quoteText(raw.name)} ${text ? `has ${quoteText(text)}` : 'is empty'} in row ${row + 1}; expected ${expected}.`,
  );
}
