import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { createMnistPlugin } from './plugins/mnist.ts';
import { createOfflinePlugin } from './plugins/offline.ts';
import { createPrivacyPlugin, SITE_HEADERS } from './plugins/privacy.ts';

const resolvePath = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: resolvePath('.'),
  base: './',
  appType: 'mpa',
  plugins: [createPrivacyPlugin(), createMnistPlugin(), createOfflinePlugin()],
  worker: { format: 'es' },
  preview: { headers: SITE_HEADERS },
  build: {
    outDir: resolvePath('../../dist/site'),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // Older targets would have `light-dark()` rewritten into a form that ignores the theme switch.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    rolldownOptions: {
      input: ['index.html', 'lessons/index.html'].map(resolvePath),
    },
  },
});
