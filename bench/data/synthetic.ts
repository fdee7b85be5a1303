// Synthetic tables of many shapes. The test set has 20% as many rows as the training set, from 2,000 to
// 200,000.
import { Random } from './random.ts';
import { type BenchData, loadOrGenerate, type Rows } from './store.ts';

function generateDataset(
  name: string,
  rowCount: number,
  classes: number,
  createGenerator: (random: Random) => (rowCount: number) => Rows,
): BenchData {
  return loadOrGenerate(`${name}-${rowCount}`, () => {
    const drawRows = createGenerator(new Random(1));
    const test = drawRows(Math.min(Math.max(rowCount / 5, 2000), 200_000));
    return {
      task: classes > 2 ? 'multiclass' : 'binary',
      classes,
      splits: [{ train: drawRows(rowCount), test }],
    };
  });
}

/** A sum of steps, waves and products of random columns, as a function of a row. */
function createRandomFunction(random: Random, columns: number, terms: number): (row: Float32Array) => number {
  const drawColumn = (): number => Math.floor(random.nextUniform() * columns);
  const parts = Array.from({ length: terms }, (_, term): ((row: Float32Array) => number) => {
    const [a, b, threshold] = [drawColumn(), drawColumn(), random.nextNormal()];
    const weight = (random.nextNormal() * 3) / Math.sqrt(terms);
    if (term % 3 === 0) return (row) => weight * Math.sin(2 * row[a] + threshold);
    if (term % 3 === 1) return (row) => weight * Math.tanh(row[a] * row[b]);
    return (row) => (row[a] > threshold ? weight : -weight) * Math.tanh(row[b]);
  });
  return (row) => parts.reduce((sum, part) => sum + part(row), 0);
}

/** Standard normal features, and a noisy label that depends on them non-linearly. */
export function generateDense(rowCount: number, columns: number, classes = 2): BenchData {
  return generateDataset(`dense-${columns}x${classes}`, rowCount, classes, (random) => {
    const scores = Array.from({ length: classes === 2 ? 1 : classes }, () =>
      createRandomFunction(random, columns, classes === 2 ? 30 : 6),
    );
    const drawLabel = (row: Float32Array): number => {
      if (classes === 2) return random.nextBinaryLabel(scores[0](row));
      const noisy = scores.map((score) => score(row) - Math.log(-Math.log(random.nextUniform())));
      return noisy.indexOf(Math.max(...noisy));
    };
    return (count) => {
      const x = random.nextNormals(count * columns);
      const y = new Float64Array(count).map((_, row) =>
        drawLabel(x.subarray(row * columns, (row + 1) * columns)),
      );
      return { x, columns, y };
    };
  });
}

/** Like a bag of words: about 40 non-zero cells in each row. */
export function generateSparse(rowCount: number, columns: number): BenchData {
  return generateDataset(`sparse-${columns}`, rowCount, 2, (random) => {
    const effects = random.nextNormals(columns);
    return (count) => {
      const nonZeroColumns = Array.from({ length: count }, () =>
        [...new Set(Array.from({ length: 48 }, () => random.nextSkewedIndex(columns)))].sort((a, b) => a - b),
      );
      const rowStarts = new Uint32Array(count + 1);
      for (const [row, cells] of nonZeroColumns.entries()) rowStarts[row + 1] = rowStarts[row] + cells.length;
      const indices = Uint32Array.from(nonZeroColumns.flat());
      const y = Float64Array.from(nonZeroColumns, (cells) =>
        random.nextBinaryLabel(cells.reduce((sum, index) => sum + effects[index], 0) / 2),
      );
      return {
        rowStarts,
        indices,
        values: Float32Array.from(indices, () => 1 + random.nextSkewedIndex(8)),
        columns,
        y,
      };
    };
  });
}

/** Six categorical columns of 10 to 20,000 values, and four numbers. */
export function generateCategorical(rowCount: number): BenchData {
  return generateDataset('categories', rowCount, 2, (random) => {
    const effects = [10, 50, 300, 2000, 10_000, 20_000].map((size) => random.nextNormals(size));
    const numeric = createRandomFunction(random, 4, 6);
    const categorical = effects.map((_, index) => `category_${index + 1}`);
    return (count) => {
      const y = new Float64Array(count);
      const cells = Array.from(y, (_, row) => {
        const codes = effects.map((effect) => random.nextSkewedIndex(effect.length));
        const numbers = random.nextNormals(4);
        y[row] = random.nextBinaryLabel(
          codes.reduce((sum, code, index) => sum + effects[index][code], numeric(numbers)) / 2,
        );
        return [...codes.map((code) => `c${code}`), ...Array.from(numbers, (value) => value.toFixed(4))];
      });
      return { names: [...categorical, 'a', 'b', 'c', 'd'], cells, categorical, y };
    };
  });
}

/** Each variable is one-hot encoded into `levels` columns of a dense byte matrix. */
export function generateOneHot(rowCount: number, variables: number, levels: number): BenchData {
  const columns = variables * levels;
  return generateDataset(`one-hot-${variables}x${levels}`, rowCount, 2, (random) => {
    const effects = random.nextNormals(columns);
    return (count) => {
      const x = new Uint8Array(count * columns);
      const y = new Float64Array(count).map((_, row) => {
        const activeColumns = Array.from(
          { length: variables },
          (_, index) => index * levels + random.nextSkewedIndex(levels),
        );
        for (const column of activeColumns) x[row * columns + column] = 1;
        return random.nextBinaryLabel(activeColumns.reduce((sum, column) => sum + effects[column], 0) / 2);
      });
      return { x, columns, y };
    };
  });
}
