import * as snippets from './export-snippets.ts';

export type ExportFormat = 'json' | 'lightgbm' | 'xgboost' | 'onnx' | 'js' | 'python' | 'c' | 'sql';

export interface ExportFormatInfo {
  format: ExportFormat;
  title: string;
  /** Without the dot. */
  extension: string;
  mediaType: string;
  /** Code that uses the file, saved as `model.EXTENSION`. */
  usage: string;
}

function createFormatInfo(
  format: ExportFormat,
  title: string,
  extension: string,
  mediaType: string,
  usage: string,
): ExportFormatInfo {
  return { format, title, extension, mediaType, usage };
}

/** Every format that `model.export` takes. */
export const exportFormats: readonly ExportFormatInfo[] = [
  createFormatInfo('json', 'tabboost', 'json', 'application/json', snippets.TABBOOST),
  createFormatInfo('lightgbm', 'LightGBM', 'txt', 'text/plain', `${snippets.ENCODE}\n\n${snippets.LIGHTGBM}`),
  createFormatInfo(
    'xgboost',
    'XGBoost',
    'json',
    'application/json',
    `${snippets.ENCODE}\n\n${snippets.XGBOOST}`,
  ),
  createFormatInfo(
    'onnx',
    'ONNX',
    'onnx',
    'application/octet-stream',
    `${snippets.ENCODE}\n\n${snippets.ONNX}`,
  ),
  createFormatInfo('js', 'JavaScript', 'mjs', 'text/javascript', snippets.JAVASCRIPT),
  createFormatInfo('python', 'Python', 'py', 'text/x-python', snippets.PYTHON),
  createFormatInfo('c', 'C', 'c', 'text/x-c', snippets.C),
  createFormatInfo('sql', 'SQL', 'sql', 'application/sql', snippets.SQL),
];
