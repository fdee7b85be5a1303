// From `import` to a trained model, in a fresh process or page.
import { readBytes } from '../harness/measure.ts';

export interface StartupResult {
  seconds: number;
  /** Training accuracy, to show that a model was trained. */
  accuracy: number;
}

export default async function runTrial({
  file,
  target,
}: {
  file: string;
  target: string;
}): Promise<StartupResult> {
  const startTime = performance.now();
  const { evaluate, train } = await import('tabboost');
  const bytes = await readBytes(file);
  const model = await train(bytes, { target });
  const seconds = (performance.now() - startTime) / 1000;
  return { seconds, accuracy: (await evaluate(model, bytes)).metrics.accuracy };
}
