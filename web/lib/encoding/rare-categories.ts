// Chooses the categories that a model stores. Rare categories are pooled with missing and unseen values.

import { MAX_LOW_CARDINALITY } from '../options.generated.ts';
import type { NumericArray } from '../table/encoded-data.ts';

/**
 * With fewer entities they are sites or machines, not people, and a category of one entity needs no
 * protection.
 */
const MIN_ENTITIES = 50;

export interface PoolingSettings {
  /** [rowCount]. 1 for each row with a target and a non-zero weight. */
  activeRows: Uint8Array;
  minCategoryRows: number;
  /** As `MetaInfo.identifiers`. */
  identifiers?: Uint32Array;
}

export interface PoolingResult {
  /** Indexed by category code. */
  isKept: boolean[];
  pooledCount: number;
  /** The Good-Turing estimate of the fraction of new cells that match no kept category. */
  unmatchedRate: number;
}

/**
 * Counts the distinct entities of each category, up to `minCategoryRows`. Undefined below MIN_ENTITIES
 * entities in total.
 */
function countEntities(
  codes: NumericArray,
  categoryCount: number,
  { activeRows, identifiers, minCategoryRows: limit }: PoolingSettings,
): number[] | undefined {
  const entities = identifiers?.subarray(0, codes.length);
  if (!entities || entities.filter((first, row) => first === row).length < MIN_ENTITIES) return undefined;
  const members = Array.from({ length: categoryCount }, () => new Set<number>());
  for (let row = 0; row < codes.length; row++)
    if (activeRows[row] && members[codes[row]]?.size < limit) members[codes[row]].add(entities[row]);
  return members.map(({ size }) => size);
}

/** A category that occurs only in inactive rows is never kept, so those rows do not affect the model. */
export function poolCategories(
  codes: NumericArray,
  categoryCount: number,
  settings: PoolingSettings,
): PoolingResult {
  const { activeRows, minCategoryRows } = settings;
  const rowCounts = new Uint32Array(categoryCount);
  for (let row = 0; row < codes.length; row++)
    if (activeRows[row] && codes[row] >= 0) rowCounts[codes[row]]++;
  const nonMissingCount = rowCounts.reduce((sum, rowCount) => sum + rowCount, 0);
  const usedCount = rowCounts.filter(Boolean).length;
  const isHighCardinality =
    usedCount > Math.min(MAX_LOW_CARDINALITY, Math.max(MAX_LOW_CARDINALITY / 2, nonMissingCount / 2));
  const minSupport = isHighCardinality ? minCategoryRows : 1;
  const support = (isHighCardinality && countEntities(codes, categoryCount, settings)) || rowCounts;
  const isKept = Array.from(support, (count) => count >= minSupport);
  const unmatchedRowCount = rowCounts.reduce(
    (sum, rowCount, code) => sum + (support[code] <= minSupport ? rowCount : 0),
    0,
  );
  return {
    isKept,
    pooledCount: usedCount - isKept.filter(Boolean).length,
    unmatchedRate: (unmatchedRowCount + 1) / (nonMissingCount + 1),
  };
}
