import { formatNumber, formatPercent, toSentenceCase } from './format.ts';

const METRIC_TITLES: Record<string, string> = {
  logloss: 'Log loss',
  auc: 'AUC',
  f1: 'F1',
  rmse: 'RMSE',
  mse: 'MSE',
  mae: 'MAE',
  r2: 'R²',
  ndcg: 'NDCG',
};

export function getMetricTitle(metric: string): string {
  return METRIC_TITLES[metric.toLowerCase()] ?? toSentenceCase(metric);
}

export function formatMetric(metric: string, value: number): string {
  if (metric === 'accuracy') return formatPercent(value, 2);
  // The baseline's R² is zero up to rounding error.
  return formatNumber(metric === 'r2' ? Number(value.toFixed(4)) : value);
}

/** Returns the title in mid-sentence case: "log loss", but "RMSE". */
export function getInlineMetricTitle(metric: string): string {
  return getMetricTitle(metric).replace(/^[A-Z][a-z]/, (prefix) => prefix.toLowerCase());
}

/** Returns the name of the metric that summarizes a model: accuracy, else RMSE, else the first. */
export function getPrimaryMetric(metrics: Record<string, number>): string {
  return ['accuracy', 'rmse'].find((name) => name in metrics) ?? Object.keys(metrics)[0];
}
