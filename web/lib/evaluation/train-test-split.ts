import type { Dataset } from '../dataset/dataset.ts';
import { type Data, readData } from '../dataset/read-data.ts';
import { getDefinedOptions } from '../training/options.ts';
import { splitRows } from '../training/split-rows.ts';
import type { SplitOptions } from '../training/types.ts';

export interface TrainTestSplit {
  train: Dataset;
  test: Dataset;
  /** The index in `data` of each row of `test`, ascending. */
  testIndices: Uint32Array;
}

/** Splits `data` like `splitRows`, and returns the two parts as datasets. */
export async function trainTestSplit(data: Data, options?: SplitOptions): Promise<TrainTestSplit> {
  const dataset = await readData(data, { signal: getDefinedOptions(options).signal });
  const indices = await splitRows(dataset, options);
  const [train, test] = await Promise.all([dataset.subset(indices.train), dataset.subset(indices.test)]);
  return { train, test, testIndices: indices.test };
}
