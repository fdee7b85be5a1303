import { readAllBytes } from '../../readers/io/chunks.ts';
import { readParquet } from '../../readers/parquet.ts';
import { serveReader } from './serve.ts';

serveReader('Parquet', async ([file]) => readParquet(await readAllBytes(file)));
