import { parseBoolean } from '../base/literals/booleans.ts';
import { quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { decodeColumn, type TypedColumn } from '../schema/typed-column.ts';

export interface TargetColumn {
  column: TypedColumn;
  /** Whether its source distinguishes the string "1" from the number 1. */
  isSourceTyped: boolean;
}

export function createTargetError({ column }: TargetColumn, reason: string): TabboostError {
  return new TabboostError('INVALID_TARGET', `The target ${quoteText(column.raw.name)} ${reason}`);
}

export function isBooleanTarget({ column }: TargetColumn): boolean {
  if (column.kind === 'category') return column.categories.every((text) => parseBoolean(text) !== undefined);
  return decodeColumn(column).every((cell) => cell === 0 || cell === 1 || Number.isNaN(cell));
}
