import { expect } from 'vitest';
import { manifest } from '../../bench/data/tables.ts';
import { computeForestScoreDeficit, createFolds, testPublicTables } from '../peers/training-comparison.ts';

testPublicTables(
  "preset: 'forest' is within 2% of scikit-learn's",
  (rowCount) => rowCount > 1100,
  async (name) => {
    // One fold of a large table already tests on thousands of rows.
    const folds = createFolds(name, manifest[name].rows > 4000 ? 1 : 5);
    expect(await computeForestScoreDeficit(folds)).toBeLessThan(0.02);
  },
);
