// Detects the format of a text file from its first characters.

import { TabboostError } from '../errors.ts';
import { stripLeadingComments } from './json.ts';
import { isLibsvm } from './libsvm.ts';
import type { FileFormat } from './options.ts';

export const PREFIX_BYTES = 4096;

export function detectTextFormat(prefix: string): FileFormat {
  const start = stripLeadingComments(prefix);
  if (/^\s*(?:\{\s*["}]|\[\s*(?:[[{]|\]\s*$)|\[.*\]\s*\n\s*\[)/.test(start)) return 'json';
  if (/^\s*<(?:!doctype|html|\?xml|table)/i.test(start)) {
    throw new TabboostError(
      'UNSUPPORTED',
      'The file is a web page or XML, not a table. Save the data as CSV or .xlsx.',
    );
  }
  return isLibsvm(start) ? 'libsvm' : 'csv';
}
