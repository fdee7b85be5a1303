// The worker for the formats that need no third-party parser: CSV, JSON, LibSVM and IDX.

import glue from 'glue:tokenizer';
import { readCsv } from '../../readers/csv/read-csv.ts';
import type { TokenizerModule } from '../../readers/csv/tokenizer.ts';
import { readIdx } from '../../readers/idx.ts';
import { peekBytes, readAllBytes } from '../../readers/io/chunks.ts';
import { transcodeToUtf8 } from '../../readers/io/text-encoding.ts';
import { readJson } from '../../readers/json.ts';
import { readLibsvm } from '../../readers/libsvm.ts';
import { detectTextFormat, PREFIX_BYTES } from '../../readers/text-format.ts';
import { instantiateModule } from '../../runtime/instantiate.ts';
import { memoizeAsync } from '../../runtime/memoize.ts';
import { serveReader } from './serve.ts';

const loadTokenizer = memoizeAsync((module: WebAssembly.Module) =>
  instantiateModule<TokenizerModule>(glue, module),
);

serveReader('a table', async ([file, labels], { settings, tokenizer }) => {
  if (!tokenizer) return readIdx(await readAllBytes(file), labels && (await readAllBytes(labels)));
  const notes: string[] = [];
  const { head, chunks } = await peekBytes(transcodeToUtf8(file, settings.encoding, notes), PREFIX_BYTES);
  const start = new TextDecoder().decode(head.subarray(0, PREFIX_BYTES));
  const format = settings.format ?? detectTextFormat(start);
  if (format === 'json') return readJson(chunks, start, settings, notes);
  if (format === 'libsvm') return readLibsvm(chunks, notes);
  return readCsv(await loadTokenizer(tokenizer), chunks, settings, notes);
});
