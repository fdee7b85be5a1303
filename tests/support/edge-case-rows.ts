// A table with every column type, and with names and categories that need escaping in generated code.
import { generateRows } from './tables.ts';

const SPECIAL_CHARACTER_NAME = 'it\'s a "name" */ -- # \\ ??/ </script>';
const SPECIAL_CHARACTER_CATEGORIES = [
  "O'Brien",
  'say "hi"',
  'two\nlines',
  '*/ --',
  "'''; DROP TABLE input; --",
  'back\\',
  'Zürich 東京',
  '__proto__',
];
const HOUR_MS = 3_600_000;

/** `y` is `toLabel(signal, random)`, and every column contributes to the signal. */
export function makeEdgeCaseRows(rowCount, toLabel, seed = 1) {
  return generateRows(
    rowCount,
    (random) => {
      const [size, categoryIndex, shop, zone, flag] = [
        random.normal(),
        random.below(8),
        random.below(300),
        random.below(5),
        random.below(2),
      ];
      const [hours, step, isSizeMissing] = [random.below(30_000), random.below(40), random.uniform() < 0.15];
      const when = new Date(Date.UTC(2021, 0, 1) + hours * HOUR_MS);
      const signal =
        (isSizeMissing ? 1 : size) +
        (categoryIndex % 3) * 0.7 +
        Math.sin(shop * shop) +
        ((zone + categoryIndex) % 2) +
        0.5 * flag +
        (when.getUTCDay() % 6 === 0 ? 1 : 0) +
        hours / 30_000 +
        (step > 20 ? 0.8 : 0) -
        2.6;
      return {
        'size (m²)': isSizeMissing ? null : size,
        [SPECIAL_CHARACTER_NAME]: random.uniform() < 0.1 ? null : SPECIAL_CHARACTER_CATEGORIES[categoryIndex],
        shop: `shop ${shop}`,
        zone: 10 * zone,
        flag: flag === 1,
        when: random.uniform() < 0.05 ? null : when.toISOString(),
        serial: 4_000_000_000 + step,
        y: toLabel(signal + 0.2 * random.normal(), random),
      };
    },
    seed,
  );
}

export function listSplits(node) {
  return node.kind === 'leaf' ? [] : [node, ...listSplits(node.left), ...listSplits(node.right)];
}

/** Copies of `rows` with unseen categories, empty cells, and values on and just past the model's thresholds. */
export async function makeBoundaryRows(model, rows) {
  const changes = [];
  for (const { name, kind } of model.columns) {
    changes.push({ [name]: null }, { [name]: '' });
    if (kind === 'category') changes.push({ [name]: 'never seen' }, { [name]: 12345 });
  }
  for (let index = 0; index < Math.min(model.treeCount, 4); index++) {
    for (const { input, columns, threshold } of listSplits((await model.tree(index)).root).slice(0, 20)) {
      if (input !== 'column' || !(Math.abs(threshold) < 1e300)) continue;
      const isDate = model.columns.find(({ name }) => name === columns[0]).kind === 'date';
      const values = isDate
        ? [0, 1].map((offsetMs) => new Date(Math.floor(threshold) + offsetMs).toISOString())
        : [threshold, threshold + Math.abs(threshold) * 2 ** -50];
      changes.push(...values.map((value) => ({ [columns[0]]: value })));
    }
  }
  return changes.map((change, index) => ({ ...rows[index % rows.length], ...change }));
}
