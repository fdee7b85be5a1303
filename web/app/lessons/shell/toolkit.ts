// Re-exports the modules that most lessons use.
export * from '../../../ui/charts/figure.ts';
export * from '../../../ui/charts/geometry.ts';
export * from '../../../ui/charts/heatmap.ts';
export * from '../../../ui/controls/control-spec.ts';
export * from '../../../ui/data/random.ts';
export * from '../../../ui/data/synthetic-data.ts';
export * from '../../../ui/utils/arrays.ts';
export * from '../../../ui/utils/format.ts';
export * from './formula.ts';
export * from './lesson.ts';
export * from './memoize.ts';
export * from './render-plot.ts';
export * from './statistics.ts';
export * from './training.ts';
