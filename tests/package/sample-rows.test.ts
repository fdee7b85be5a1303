import fc from 'fast-check';
import { sampleRows } from 'tabboost';
import { expect, test } from 'vitest';

test('sampleRows returns distinct row indices in ascending order', () => {
  fc.assert(
    fc.property(fc.nat(5000), fc.nat(400), (rowCount, sampleSize) => {
      const rows = sampleRows(rowCount, sampleSize);
      expect(rows).toHaveLength(Math.min(rowCount, sampleSize));
      expect(rows.every((row, index) => row > (rows[index - 1] ?? -1) && row < rowCount)).toBe(true);
    }),
    { seed: 1, numRuns: 100 },
  );
});
