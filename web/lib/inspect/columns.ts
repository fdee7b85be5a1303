import { requireInteger } from '../validate-options.ts';
import { loadInspectModule } from './module.ts';
import type { BundlesInspection, BundlesQuery, StatisticsInspection, StatisticsQuery } from './types.ts';
import { parseNumbers, validateLimit, validateQuery, validateRange, validateRowCount } from './validation.ts';

// Building the conflict graph is quadratic in the column count.
const MAX_COLUMNS = 256;
const MAX_CELLS = 10_000_000;

/** Which columns exclusive feature bundling stores together, and how. */
export async function inspectBundles(query: BundlesQuery): Promise<BundlesInspection> {
  validateQuery(query, ['columns', 'conflictRate']);
  const columnCount = validateRowCount('columns', query.columns);
  const rowCount = validateRowCount('column 1', query.columns[0]);
  validateLimit('columns', columnCount, MAX_COLUMNS);
  validateLimit('cells', columnCount * rowCount, MAX_CELLS);
  const columns = Array.from(query.columns, (column, index) =>
    parseNumbers(`column ${index + 1}`, column, 'cell', rowCount),
  );
  const { conflictRate = 0 } = query;
  validateRange('conflictRate', conflictRate, [0, 1], [0]);
  return (await loadInspectModule()).inspectBundles(columns, conflictRate);
}

/** A categorical column's target encoding, both ordered and over all rows. */
export async function inspectStatistics(query: StatisticsQuery): Promise<StatisticsInspection> {
  validateQuery(query, ['categories', 'targets', 'priorRows', 'seed']);
  const targets = parseNumbers(
    'targets',
    query.targets,
    'finite',
    validateRowCount('categories', query.categories),
  );
  const { priorRows = 1 } = query;
  validateRange('priorRows', priorRows, [0, Infinity]);
  const seed = requireInteger('seed', query.seed ?? 0, 0);
  const codesByCategory = new Map<unknown, number>();
  const categoryCodes = Float64Array.from(query.categories, (category) => {
    const code = codesByCategory.get(category) ?? codesByCategory.size;
    codesByCategory.set(category, code);
    return code;
  });
  return (await loadInspectModule()).inspectTargetEncoding({
    categoryCodes,
    categoryCount: codesByCategory.size,
    targets,
    priorRows,
    seed,
  });
}
