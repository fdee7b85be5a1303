export { type ExportFormat, type ExportFormatInfo, exportFormats } from './export-formats.ts';
export { loadModel } from './load.ts';
export { Model } from './model.ts';
export type { ModelSource } from './model-source.ts';
export type * from './types.ts';
