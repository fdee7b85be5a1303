// Types of the Wasm module built from `engine/text` and `engine/wasm/tokenizer`. A returned typed array is a
// heap view, valid until the next call.

import type { Tokenizer } from '../../bindings/tokenizer.generated.ts';
import { TabboostError } from '../../errors.ts';

export type {
  ColumnReader,
  MainModule as TokenizerModule,
  TextLayout,
} from '../../bindings/tokenizer.generated.ts';
export type ScanStatus = ReturnType<Tokenizer['readRecord']>;

export function getScanError(status: ScanStatus, line: number): TabboostError | undefined {
  if (status === 'unclosedQuote') {
    return new TabboostError('BROKEN_ROW', `A quote that opens on line ${line} is never closed.`);
  }
  if (status === 'cellTooLong') {
    return new TabboostError(
      'LIMIT_EXCEEDED',
      `A cell on line ${line} is longer than the limit of 4,000,000 bytes.`,
    );
  }
  if (status !== 'recordTooLong') return undefined;
  const message = `The row on line ${line} exceeds the limit of 32,000,000 bytes or 100,000 columns.`;
  return new TabboostError('LIMIT_EXCEEDED', message);
}
