import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';

test('tabboost/predict is at most 100 kB gzipped, and starts no worker', () => {
  const scripts = new Set(['predict.js']);
  for (const script of scripts) {
    const code = readFileSync(`dist/web/${script}`, 'utf8');
    for (const [, name] of code.matchAll(/(?:from|import) ?"\.\/([\w-]+\.js)"/g)) scripts.add(name);
  }
  const files = [...[...scripts].map((script) => `dist/web/${script}`), 'dist/assets/predict.wasm'].map(
    (path) => readFileSync(path),
  );
  expect(files.join()).not.toMatch(/\w\.worker\.js/);
  expect(files.reduce((size, file) => size + gzipSync(file).length, 0)).toBeLessThanOrEqual(100_000);
});
