export { findGroupColumns, type GroupColumnOptions } from './group-columns.ts';
export {
  type CalibrationCurve,
  type CalibrationOptions,
  type PrecisionRecallCurve,
  type RocCurve,
  type ThresholdMetrics,
  ThresholdTable,
} from './threshold-table.ts';
export {
  type TrainAndEvaluateOptions,
  type TrainAndEvaluateResult,
  trainAndEvaluate,
} from './train-and-evaluate.ts';
export { type TrainTestSplit, trainTestSplit } from './train-test-split.ts';
