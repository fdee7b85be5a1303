import { type Dataset, readData } from 'tabboost';
import { getSiteUrl } from '../site/site-url.ts';

/** The total size of the four files, defined by the build. */
declare const MNIST_BYTES: number;

export interface LoadOptions {
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

/** Fetches the 60,000 training and 10,000 test images from this site's origin. */
export async function loadMnist({
  onProgress,
  signal,
}: LoadOptions = {}): Promise<{ train: Dataset; test: Dataset }> {
  let receivedBytes = 0;

  async function downloadFile(name: string): Promise<Blob> {
    const response = await fetch(getSiteUrl(`mnist/${name}.bin`), { signal }).catch((cause: unknown) => {
      throw new Error(
        'Its images are fetched the first time they are used, and the site cannot be reached.',
        { cause },
      );
    });
    if (!response.ok) throw new Error(`The site answered ${response.status} for mnist/${name}.bin.`);
    const progressStream = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        receivedBytes += chunk.length;
        onProgress?.(receivedBytes / MNIST_BYTES);
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(progressStream)).blob();
  }

  const names = ['train-images', 'train-labels', 'test-images', 'test-labels'];
  const files = await Promise.all(names.map(downloadFile));
  // Parse sequentially: on two cores, concurrent readers would starve the main thread.
  const train = await readData(files[0], { labels: files[1], signal });
  return { train, test: await readData(files[2], { labels: files[3], signal }) };
}
