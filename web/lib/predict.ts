// `tabboost/predict`: prediction only, in a small build that needs neither a worker nor cross-origin isolation.

export type { Matrix, Row } from './dataset/index.ts';
export { TabboostError } from './errors.ts';
export type { ModelSource } from './model/model-source.ts';
export { loadModel, PredictOnlyModel as Model } from './model/predict-only-model.ts';
export type { Decision, MismatchOptions, ModelColumn, Prediction, WithNotes } from './model/types.ts';
export type { Label, Task } from './table/encoded-data.ts';
