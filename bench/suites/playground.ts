import type { ReportRow, Suite } from '../harness/bench.ts';
import { runInChromium } from '../harness/runners.ts';
import type { PlaygroundFrameRate, PlaygroundTrial } from '../trials/playground.ts';

export default {
  description: 'Frames a second while a slider of the playground is dragged. Cases: spiral, moons, wave',
  async run(bench) {
    if (!bench.isHostEnabled('chromium')) return;
    const rows: ReportRow[] = [];
    for (const data of ['spiral', 'moons', 'wave'].filter((name) => bench.isCaseSelected(name))) {
      const drag: PlaygroundTrial = { data, seconds: 2 * bench.settings.repeats };
      const { perSecond, trees, trainingSeconds } = await runInChromium<PlaygroundFrameRate>(
        'playground',
        drag,
      );
      rows.push({
        data,
        trees,
        'frames a second with a new model': perSecond,
        'training, ms': 1000 * trainingSeconds,
      });
    }
    bench.printTable('The playground, retraining on 500 points as a slider is dragged', rows);
  },
} satisfies Suite;
