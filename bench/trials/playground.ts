// Drags the playground's learning rate, one step in each frame, and counts the frames that show a new model.
import type { PlaygroundResult } from 'tabboost/elements';
import { computeMedian } from '../harness/measure.ts';

export interface PlaygroundTrial {
  data: string;
  seconds: number;
}

export interface PlaygroundFrameRate {
  perSecond: number;
  trees: number;
  trainingSeconds: number;
}

const ELEMENTS = '/dist/web/elements.js';
const waitForFrame = (): Promise<number> => new Promise(requestAnimationFrame);

export default async function runTrial({ data, seconds }: PlaygroundTrial): Promise<PlaygroundFrameRate> {
  await import(ELEMENTS);
  const playground = document.createElement('tabboost-playground');
  for (const [name, value] of Object.entries({ data, rounds: '100', points: '500' }))
    playground.setAttribute(name, value);
  const results: Pick<PlaygroundResult, 'seconds'>[] = [];
  let trees = 0;
  playground.addEventListener('tabboost-trained', (event) => {
    const { model, seconds } = (event as CustomEvent<PlaygroundResult>).detail;
    trees = model.treeCount;
    results.push({ seconds });
  });
  playground.style.width = '1000px';
  document.body.append(playground);
  while (results.length === 0) await waitForFrame();

  const slider = playground.shadowRoot?.getElementById('learningRate') as HTMLInputElement;
  const startTime = await waitForFrame();
  let [now, updatedFrameCount] = [startTime, 0];
  for (let frame = 0; now - startTime < 1000 * seconds; frame++) {
    const previousCount = results.length;
    slider.valueAsNumber = 5 + Math.abs((frame % 120) - 60);
    slider.dispatchEvent(new Event('input'));
    now = await waitForFrame();
    if (results.length > previousCount) updatedFrameCount++;
  }
  return {
    perSecond: (1000 * updatedFrameCount) / (now - startTime),
    trees,
    trainingSeconds: computeMedian(results.map((result) => result.seconds)),
  };
}
