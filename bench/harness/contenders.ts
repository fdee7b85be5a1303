import type { Contender } from './comparison.ts';

export const tabboost: Contender = { label: 'tabboost' };
export const lightgbm: Contender = { label: 'LightGBM', library: 'lightgbm' };
export const xgboost: Contender = { label: 'XGBoost', library: 'xgboost' };
export const catboost: Contender = { label: 'CatBoost', library: 'catboost' };

export function createPresetContender(name: string): Contender {
  return { label: `preset ${name}`, options: { preset: name } };
}

export function withOptions(contender: Contender, options: Record<string, unknown>): Contender {
  return { ...contender, options: { ...contender.options, ...options } };
}

/** LightGBM's default hyperparameters (no row sampling, 255 bins) for each library with leaf-wise growth. */
export function createMatchedContenders(leafCount = 31): Contender[] {
  return [
    { label: 'identical settings', options: { preset: 'lightgbm', maxLeaves: leafCount } },
    withOptions(lightgbm, { num_leaves: leafCount }),
    withOptions(xgboost, {
      grow_policy: 'lossguide',
      max_leaves: leafCount,
      max_depth: 0,
      eta: 0.1,
      max_bin: 255,
    }),
  ];
}
