export { crossValidate } from './cross-validate.ts';
export { evaluate } from './evaluate.ts';
export { findLeaks } from './leaks.ts';
export { splitRows } from './split-rows.ts';
export { train, tune } from './train.ts';
export type * from './types.ts';
