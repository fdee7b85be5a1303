// Sample weights. They are read before task inference, which ignores the rows with zero weight.

import { quoteText } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { decodeColumn } from '../schema/typed-column.ts';
import { type ColumnRoleResolver, createMetaCellError } from './column-roles.ts';
import type { TargetColumn } from './target-column.ts';

/** Returns [rowCount] weights, or undefined without a weight column. An unlabeled row with an invalid weight gets 0. */
export function readWeights(resolver: ColumnRoleResolver, targets: TargetColumn[]): Float32Array | undefined {
  const column = resolver.getMetaColumn('weight');
  if (!column) return undefined;
  const weights = new Float32Array(decodeColumn(column));
  const labels = decodeColumn(targets[0].column);
  for (let row = 0; row < weights.length; row++) {
    if (column.kind === 'number' && weights[row] >= 0 && weights[row] < Infinity) continue;
    if (!Number.isNaN(labels[row]))
      throw createMetaCellError('weight', column, row, 'a finite number, zero or more');
    weights[row] = 0;
  }
  if (weights.some((weight) => weight > 0)) return weights;
  throw new TabboostError('INVALID_DATA', `Every weight in ${quoteText(column.raw.name)} is zero.`);
}
