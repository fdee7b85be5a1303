import { readAllBytes } from '../../readers/io/chunks.ts';
import { readXlsx } from '../../readers/xlsx.ts';
import { serveReader } from './serve.ts';

serveReader('an Excel workbook', async ([file], { settings }) =>
  readXlsx(await readAllBytes(file), settings),
);
