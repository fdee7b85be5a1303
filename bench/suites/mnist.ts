import { loadClutteredDigits, loadMnist, loadMnistBytes, loadMnistWithoutValidation } from '../data/mnist.ts';
import type { Suite } from '../harness/bench.ts';
import { type Contender, reportComparison } from '../harness/comparison.ts';
import { createPresetContender, lightgbm, tabboost, withOptions, xgboost } from '../harness/contenders.ts';

const tunedLightgbm = {
  ...withOptions(lightgbm, { max_bin: 15, data_sample_strategy: 'goss' }),
  label: 'LightGBM tuned',
};

/** The reference experiment: at most 100 rounds, with early stopping after 10 rounds without improvement. */
function withReferenceSettings(contenders: Contender[]): Contender[] {
  return contenders.map((contender) =>
    withOptions(contender, {
      rounds: 100,
      [contender.library ? 'early_stopping_rounds' : 'earlyStopping']: 10,
    }),
  );
}

export default {
  description: 'The reference experiment. Cases: reference, cluttered, bytes, whole',
  async run(bench) {
    const slowContenders = bench.settings.quick
      ? []
      : [createPresetContender('lightgbm'), createPresetContender('xgboost'), tunedLightgbm, xgboost];
    if (bench.isCaseSelected('reference')) {
      const contenders = withReferenceSettings([
        tabboost,
        ...slowContenders.slice(0, 2),
        lightgbm,
        ...slowContenders.slice(2),
      ]);
      await reportComparison(bench, 'MNIST: 48,000 images train, 12,000 validate', {
        data: loadMnist(),
        contenders,
      });
    }
    if (bench.isCaseSelected('cluttered', { slow: true })) {
      const contenders = withReferenceSettings([tabboost, lightgbm]);
      await reportComparison(bench, 'Rotated digits on a sinusoidal background', {
        data: loadClutteredDigits(),
        contenders,
      });
    }
    if (bench.isCaseSelected('bytes', { slow: true })) {
      await reportComparison(bench, 'MNIST from bytes', {
        data: loadMnistBytes(),
        contenders: withReferenceSettings([tabboost]),
      });
    }
    if (bench.isCaseSelected('whole', { slow: true })) {
      await reportComparison(bench, "MNIST's 60,000 images, with no option", {
        data: loadMnistWithoutValidation(),
        contenders: [tabboost],
      });
    }
  },
} satisfies Suite;
