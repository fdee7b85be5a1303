// Large CSV files for the reading benchmark.
import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { Random } from './random.ts';

export type CsvKind = 'numeric' | 'mixed';

const WORDS = 'late parcel broken box refund asked twice friendly driver wrong size great price again'.split(
  ' ',
);
const PLANS = ['basic', 'plus', 'family', 'business', 'trial'];

const TABLES: Record<
  CsvKind,
  { header: string[]; generateRow(random: Random, index: number): (string | number)[] }
> = {
  numeric: {
    header: [...Array.from({ length: 28 }, (_, column) => `x${column + 1}`), 'label'],
    generateRow: (random) => [
      ...Array.from({ length: 28 }, () => random.nextNormal().toFixed(5)),
      random.nextBinaryLabel(0),
    ],
  },
  mixed: {
    header: [
      'order',
      'placed',
      'born',
      'city',
      'plan',
      'member',
      'age',
      'items',
      'price',
      'score',
      'comment',
      'label',
    ],
    generateRow: (random, index) => [
      `A-${1_000_000 + index}`,
      new Date(1.6e12 + 1e11 * random.nextUniform()).toISOString().slice(0, 19).replace('T', ' '),
      new Date(1e12 * random.nextUniform()).toISOString().slice(0, 10),
      `City ${random.nextSkewedIndex(3000)}`,
      PLANS[random.nextSkewedIndex(PLANS.length)],
      random.nextBinaryLabel(0) ? 'true' : 'false',
      random.nextUniform() < 0.05 ? '' : 18 + random.nextSkewedIndex(70),
      1 + random.nextSkewedIndex(30),
      Math.exp(3 + random.nextNormal()).toFixed(2),
      random.nextUniform() < 0.05 ? 'NA' : random.nextNormal().toFixed(6),
      random.nextUniform() < 0.7
        ? ''
        : `"${Array.from({ length: 7 }, () => WORDS[random.nextSkewedIndex(WORDS.length)]).join(' ')}, thanks"`,
      random.nextBinaryLabel(-1),
    ],
  },
};

/** Returns the path, relative to the repository root. An existing file is reused. */
export function generateCsvFile(kind: CsvKind, megabytes: number): string {
  const path = `build/bench/data/${kind}-${megabytes}.csv`;
  if (existsSync(path)) return path;
  mkdirSync('build/bench/data', { recursive: true });
  const { header, generateRow } = TABLES[kind];
  const random = new Random(1);
  const temporaryPath = `${path}.part`;
  writeFileSync(temporaryPath, `${header}\n`);
  for (let bytes = 0, index = 0; bytes < megabytes * 1e6; ) {
    const text = `${Array.from({ length: 2000 }, () => generateRow(random, index++)).join('\n')}\n`;
    appendFileSync(temporaryPath, text);
    bytes += text.length;
  }
  renameSync(temporaryPath, path);
  return path;
}
