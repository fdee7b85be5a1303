import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Plugin } from 'vite';
import { SITE_HEADERS } from './privacy.ts';

/** Writes the service worker, prefixed with its precache manifest. */
export function createOfflinePlugin(): Plugin {
  return {
    name: 'offline',
    writeBundle({ dir = '' }) {
      const files = readdirSync(dir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => relative(dir, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
        .filter((file) => !file.startsWith('mnist/'))
        .sort();
      const hash = createHash('sha256');
      for (const file of files) hash.update(readFileSync(join(dir, file)));
      const site = { version: hash.digest('hex').slice(0, 12), files, headers: SITE_HEADERS };
      const source = readFileSync(new URL('../service-worker.js', import.meta.url), 'utf8');
      writeFileSync(join(dir, 'service-worker.js'), `const site = ${JSON.stringify(site)};\n${source}`);
    },
  };
}
