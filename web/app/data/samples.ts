import { readData } from 'tabboost';
import irisUrl from '../samples/iris.csv?url';
import penguinsUrl from '../samples/penguins.csv?url';
import { type LoadOptions, loadMnist } from './mnist.ts';
import { type DataSource, getFileKey } from './source.ts';

export interface SampleDataset {
  name: string;
  description: string;
  credit: string;
  target: string;
  /** SVG path data in a 48 × 48 view box. */
  iconPath: string;
  load(options: LoadOptions): Promise<DataSource>;
}

function createCsvLoader(name: string, url: string): SampleDataset['load'] {
  return async ({ signal }) => {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`The site answered ${response.status} for ${name}.`);
    const file = new File([await response.blob()], name, { lastModified: 0 });
    return { name, key: getFileKey(file), file, readSettings: {}, dataset: await readData(file, { signal }) };
  };
}

export const SAMPLE_DATASETS: SampleDataset[] = [
  {
    name: 'MNIST',
    description: '70,000 handwritten digits',
    credit: 'Yann LeCun, Corinna Cortes and Christopher Burges',
    target: 'label',
    iconPath: 'M17 16c4-4 13-4 13 1 0 3-4 5-8 6 5-1 10 1 9 6s-10 8-15 4',
    async load(options) {
      const { train, test } = await loadMnist(options);
      return {
        name: 'MNIST',
        key: 'mnist',
        dataset: train,
        readSettings: {},
        test: { name: 'MNIST test images', key: 'mnist-test', dataset: test },
        digits: true,
      };
    },
  },
  {
    name: 'Penguins',
    description: '344 birds, three species',
    credit: 'Kristen Gorman and Palmer Station LTER; Horst, Hill and Gorman (2020)',
    target: 'species',
    iconPath:
      'M17 37c-2-7 0-13 2-18 0-5 2-8 6-8 3 0 4 2 5 4l5 1-5 2c3 6 4 13 0 19zm6-14c1 4 0 7-2 9m5-16h0m4 21h4',
    load: createCsvLoader('penguins.csv', penguinsUrl),
  },
  {
    name: 'Iris',
    description: '150 flowers, the classic',
    credit: 'R. A. Fisher (1936)',
    target: 'species',
    iconPath: 'M24 25c-6-5-5-10 0-15 5 5 6 10 0 15c-5-4-12-3-12 4 5 1 9 0 12-4c5-4 12-3 12 4-5 1-9 0-12-4v13',
    load: createCsvLoader('iris.csv', irisUrl),
  },
];
