import { html, type TemplateResult } from 'lit';
import type { Dataset, Model } from 'tabboost';
import { MNIST_IMAGE_SIZE } from '../../../ui/data/mnist-format.ts';
import '../../../ui/charts/pixel-image.ts';

/** Whether the model has the input and output shape of MNIST: 784 columns and the classes 0 to 9. */
export function isDigitClassifier({ columns, classes }: Model): boolean {
  return columns.length === MNIST_IMAGE_SIZE * MNIST_IMAGE_SIZE && classes.join('') === '0123456789';
}

export function getPixels(dataset: Dataset, row: number, features?: readonly string[]): number[] {
  if (!features)
    return dataset
      .rows(row, row + 1)[0]
      .slice(0, MNIST_IMAGE_SIZE * MNIST_IMAGE_SIZE)
      .map(Number);
  const values = dataset.row(row);
  return features.map((name) => Number(values[name]));
}

export function renderDigitImage(
  dataset: Dataset,
  row: number,
  label: string,
  features?: readonly string[],
): TemplateResult {
  return html`<tabboost-pixels .intensities=${getPixels(dataset, row, features)} label=${label}></tabboost-pixels>`;
}
