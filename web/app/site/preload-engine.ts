import { engineInfo, train } from 'tabboost';

/** Downloads and instantiates the engine before the first run. Errors are ignored: that run reports them. */
export async function preloadEngine(): Promise<void> {
  if (engineInfo().heapBytes > 0) return;
  await train({ x: [0, 1], columns: 1, y: [0, 1] }, { rounds: 1 }).catch(() => {});
}
