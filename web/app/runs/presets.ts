import { toSentenceCase } from '../../ui/utils/format.ts';

const PRESET_TITLES: Record<string, string> = {
  xgboost: 'XGBoost',
  lightgbm: 'LightGBM',
  catboost: 'CatBoost',
};

/** In training order. `undefined` selects the default options. */
export const COMPARED_PRESETS = [undefined, ...Object.keys(PRESET_TITLES)];

export function getPresetTitle(preset: string): string {
  return Object.hasOwn(PRESET_TITLES, preset) ? PRESET_TITLES[preset] : toSentenceCase(preset);
}
