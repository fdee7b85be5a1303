import { defineConfig } from '@playwright/test';
import baseConfig from '../playwright.config.ts';

export default defineConfig({
  ...baseConfig,
  tsconfig: '../tsconfig.json',
  outputDir: '../../build/e2e',
  testMatch: 'record-saved-runs.ts',
  projects: undefined,
  webServer: undefined,
});
