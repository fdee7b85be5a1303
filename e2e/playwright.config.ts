import { defineConfig } from '@playwright/test';
import { findChromium } from '../scripts/toolchain.ts';

const port = process.env.PORT ?? '4183';
const baseURL = `http://127.0.0.1:${port}/`;

export default defineConfig({
  // Without the root's `paths`, so that 'tabboost' is the built package.
  tsconfig: './tsconfig.json',
  outputDir: '../build/e2e',
  // Training uses every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    launchOptions: { executablePath: findChromium() },
  },
  projects: [
    { name: 'quick', grepInvert: /@full/ },
    { name: 'full', grep: /@full/, timeout: 600_000 },
  ],
  webServer: {
    command: `npx vite preview web/app --host 127.0.0.1 --port ${port} --strictPort`,
    cwd: '..',
    url: baseURL,
  },
});
