// The last steps of reading delimited text or a spreadsheet: removes the footer and empty columns, and
// assigns names.

import { deduplicateNames } from '../../base/column-names.ts';
import { formatCount, quoteText } from '../../base/messages.ts';
import type { RawColumn } from '../../table/raw-column.ts';
import type { RawTable } from '../../table/raw-table.ts';
import type { ReadSettings } from '../options.ts';
import { countFooterRows, getRowTexts } from './footer.ts';
import type { MalformedRecordLog } from './malformed-records.ts';

function truncateColumn(column: RawColumn, rowCount: number): RawColumn {
  return {
    ...column,
    values: column.values.subarray(0, rowCount),
    typeTags: column.typeTags?.subarray(0, rowCount),
  };
}

export function assembleTable(
  allColumns: RawColumn[],
  header: readonly string[] | undefined,
  malformedRecords: MalformedRecordLog,
  settings: ReadSettings,
  notes: string[],
): RawTable {
  const totalRowCount = allColumns[0].values.length;
  const footerRowCount = Math.min(
    totalRowCount,
    settings.footerRows ?? (totalRowCount ? countFooterRows(allColumns, totalRowCount, malformedRecords) : 0),
  );
  const rowCount = totalRowCount - footerRowCount;
  malformedRecords.appendNotes(rowCount, notes);
  if (footerRowCount) {
    const first = quoteText(getRowTexts(allColumns, rowCount).filter(Boolean).join(' '));
    notes.push(
      `${formatCount(footerRowCount, 'row')} under the table ${footerRowCount === 1 ? 'is' : 'are'} skipped, starting with ${first}.`,
    );
  }

  const trimmed = allColumns.map((column) => truncateColumn(column, rowCount));
  const isUsed = trimmed.map(
    ({ values }, columnIndex) => Boolean(header?.[columnIndex]) || !values.every(Number.isNaN),
  );
  // Without a header, columns are named by index, so only trailing ones can be dropped.
  const last = isUsed.lastIndexOf(true);
  const keptIndices = [...allColumns.keys()].filter(
    (columnIndex) => isUsed[columnIndex] || (!header && columnIndex < last),
  );
  const droppedCount = allColumns.length - keptIndices.length;
  if (droppedCount)
    notes.push(
      `${formatCount(droppedCount, 'empty column')} with no name ${droppedCount === 1 ? 'is' : 'are'} skipped.`,
    );

  const sourceNames = keptIndices.map((columnIndex) => header?.[columnIndex] ?? '');
  const names = deduplicateNames(sourceNames, notes);
  const columns = keptIndices.map((columnIndex, index) => ({ ...trimmed[columnIndex], name: names[index] }));
  return { rowCount, columns, indexColumnName: header && !sourceNames[0] ? names[0] : undefined, notes };
}
