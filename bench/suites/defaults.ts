import { listStressCases } from '../data/stress.ts';
import type { ReportRow, Suite } from '../harness/bench.ts';
import { type ContenderResult, runComparison } from '../harness/comparison.ts';
import { lightgbm } from '../harness/contenders.ts';

const MAX_LOSS_RATIO = 1.1;
/**
 * Used where both losses are near zero and their ratio is unstable. In nats, or standard deviations of the
 * target.
 */
const ABSOLUTE_MARGIN = 0.01;
const MAX_STANDARD_ERRORS = 3;

// A null option is not given, so the task and the columns' kinds are inferred.
const noOptions = { label: 'tabboost', options: { task: null, categorical: null } };

/** The number of standard errors by which the reported loss is below the test loss. */
function computeOptimism(
  outcome: ContenderResult,
  isSquared: boolean,
  unitCount: number,
): number | undefined {
  if (outcome.reportedLoss === undefined) return undefined;
  const power = isSquared ? 2 : 1;
  const scoredCount = unitCount * (outcome.scoredFraction ?? 1);
  const error = outcome.rowLossDeviation * Math.sqrt(1 / scoredCount + 1 / outcome.testRowCount);
  // A loss that is zero but for rounding has no sampling error.
  if (outcome.loss < 1e-6 * outcome.targetDeviation) return 0;
  return (outcome.loss ** power - outcome.reportedLoss ** power) / error;
}

export default {
  description: "No options against LightGBM's defaults, on generated tables. Cases: each kind's name",
  async run(bench) {
    const rows: ReportRow[] = [];
    for (const [kind, cases] of listStressCases(bench.settings.seed)) {
      if (!bench.isCaseSelected(kind)) continue;
      for (const { name, load, unitCount } of cases.filter(
        ({ isLarge }) => !(isLarge && bench.settings.quick),
      )) {
        const data = load();
        const contenders = [noOptions, lightgbm];
        const outcomes = await runComparison(bench, { data, contenders, hosts: ['node'], repeats: 1 });
        const peer = outcomes.find(({ contender }) => contender === lightgbm);
        const isSquared = data.task === 'regression';
        for (const outcome of outcomes.filter((outcome) => outcome !== peer)) {
          const margin = ABSOLUTE_MARGIN * (isSquared ? outcome.targetDeviation : 1);
          const optimism = computeOptimism(outcome, isSquared, unitCount);
          const failures = [
            peer && outcome.loss > Math.max(MAX_LOSS_RATIO * peer.loss, peer.loss + margin) && 'loss',
            optimism !== undefined && optimism > MAX_STANDARD_ERRORS && 'score',
          ].filter(Boolean);
          if (failures.length > 0 && outcome.contender === noOptions) process.exitCode = 1;
          rows.push({
            table: name,
            '': outcome.contender.label,
            loss: outcome.loss,
            LightGBM: peer?.loss,
            ratio: peer && outcome.loss / peer.loss,
            reported: outcome.reportedLoss,
            'optimism, in standard errors': optimism?.toFixed(1),
            seconds: outcome.seconds,
            'model kB': Math.round((outcome.modelBytes ?? 0) / 1000),
            fails: failures.join(', '),
          });
        }
      }
    }
    bench.printTable('Generated tables: log loss or RMSE on the test set', rows);
  },
} satisfies Suite;
