import fc from 'fast-check';
import { findLeaks } from 'tabboost';
import { expect, test } from 'vitest';

const ROW_COUNT = 600;
const UNIFORM_VALUES = fc
  .sample(fc.noBias(fc.nat(999)), { seed: 2, numRuns: 2 * ROW_COUNT })
  .map((value) => value / 1000);

/** `createRow` receives two independent uniform values in [0, 1) and the row index. The target is `y`. */
async function findLeakingColumns(createRow: (u: number, v: number, row: number) => Record<string, unknown>) {
  const rows = Array.from({ length: ROW_COUNT }, (_, row) =>
    createRow(UNIFORM_VALUES[row], UNIFORM_VALUES[ROW_COUNT + row], row),
  );
  return (await findLeaks(rows, { target: 'y' })).map(({ column }) => column);
}

test('flags monotonic and non-monotonic functions of the target, but not a noisy predictor', async () => {
  const columns = await findLeakingColumns((u, v) => ({
    y: u,
    log: Math.log(u + 1),
    wrapped: (u + 0.5) % 1,
    predictor: u + 0.3 * v,
    noise: v,
  }));
  expect(columns).toEqual(['log', 'wrapped']);
});

test('flags a recoded class and class-dependent missingness, but not a constant in data sorted by class', async () => {
  const columns = await findLeakingColumns((u, v, row) => ({
    y: row < 300 ? 'no' : 'yes',
    recoded: `${row < 300 ? 'a' : 'b'}${row % 2}`,
    blank: row < 300 ? null : u,
    constant: 1,
    coin: v < 0.5 ? 'heads' : 'tails',
  }));
  expect(columns).toEqual(['recoded', 'blank']);
});

test('does not flag a row id or noise when the positive class is rare', async () => {
  expect(await findLeakingColumns((u, v, row) => ({ y: u < 0.02, id: row, noise: v }))).toEqual([]);
});
