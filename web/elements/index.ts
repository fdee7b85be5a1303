// The `tabboost/elements` entry. Importing it registers every element.
export { type Bar, Bars } from '../ui/charts/bars.ts';
export type { Point } from '../ui/charts/geometry.ts';
export { LossChart, type RoundScores } from '../ui/charts/loss-chart.ts';
export { Plot, type Series } from '../ui/charts/plot.ts';
export { DigitPad } from './digit-pad/digit-pad.ts';
export { Playground, type PlaygroundChange, type PlaygroundResult } from './playground/playground.ts';
export type { PlaygroundSettings } from './playground/settings.ts';
export { Trainer } from './trainer/trainer.ts';
export { TreeView } from './tree/tree.ts';
