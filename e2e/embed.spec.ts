// A static page loads the elements from the packed package on a second origin, which simulates a CDN.

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sirv from 'sirv';
import { type LocalServer, startServer } from '../scripts/browser.ts';
import { createInstalledProject } from '../tests/support/install.ts';
import { test } from './support/strict.ts';

const CONFLICTING_STYLES = `
  * { box-sizing: content-box; color: lime !important; font: italic 40px/3 serif !important; letter-spacing: 9px !important; }
  button, input, canvas, svg, figure, dl, .row, .controls, .playground { display: none !important; }`;

const createHostPage = (cdn: string) => `<!doctype html>
  <link rel="icon" href="data:,">
  <style id="host-styles">${CONFLICTING_STYLES}</style>
  <script>
    trained = [];
    addEventListener('tabboost-trained', ({ target, detail }) => trained.push({ id: target.id, ...detail }));
  </script>
  <script type="module" src="${cdn}/dist/web/elements.js"></script>
  <div style="height: 3000px"></div>
  <tabboost-playground id="default"></tabboost-playground>
  <tabboost-tree for="default" hide-controls></tabboost-tree>
  <tabboost-trainer id="trainer" src="penguins.csv" target="species" options='{"rounds": 30}' autostart></tabboost-trainer>
  <div style="height: 3000px"></div>
  <tabboost-playground id="configured" data="wave" rounds="7" learning-rate="0.5" max-leaves="nonsense"
    hide="controls residuals" style="--tabboost-color-1: rgb(1, 2, 3)"></tabboost-playground>`;

let directory: string;
let cdn: LocalServer;
let site: LocalServer;

test.beforeAll(async () => {
  ({ directory } = await createInstalledProject());
  cdn = await startServer(sirv(join(directory, 'node_modules/tabboost'), { dev: true }), {
    'Access-Control-Allow-Origin': '*',
  });
  writeFileSync(join(directory, 'index.html'), createHostPage(cdn.origin));
  site = await startServer(sirv(directory, { dev: true }));
});

test.afterAll(() => {
  cdn.close();
  site.close();
  rmSync(directory, { recursive: true });
});

test('cross-origin elements train when visible, share one engine and are isolated from host styles', async ({
  page,
}) => {
  const wasmRequests = [];
  page.on('request', (request) => /engine.*\.wasm$/.test(request.url()) && wasmRequests.push(request.url()));
  const getTrainedIds = () => page.evaluate('trained.map(({ id }) => id)');
  await page.goto(site.origin, { waitUntil: 'networkidle' });
  expect(await page.evaluate('crossOriginIsolated')).toBe(false);
  expect([wasmRequests, page.workers()]).toEqual([[], []]);

  const defaultPlayground = page.locator('#default');
  await defaultPlayground.scrollIntoViewIfNeeded();
  await expect(defaultPlayground.getByRole('button', { name: 'Tree 100' })).toBeVisible();
  await expect(page.locator('tabboost-tree .node').first()).toContainText('≤');
  await page.locator('#trainer').scrollIntoViewIfNeeded();
  await expect.poll(getTrainedIds).toEqual(['default', 'trainer']);
  expect(await page.evaluate('trained[0].validation.logloss')).toBeLessThan(0.2);
  expect(await page.evaluate('trained[1].metrics.accuracy')).toBeGreaterThan(0.9);
  await expect(page.locator('#trainer [data-series="Validation"]')).toBeVisible();

  const initialWorkerCount = page.workers().length;
  const configuredPlayground = page.locator('#configured');
  await configuredPlayground.scrollIntoViewIfNeeded();
  await expect.poll(getTrainedIds).toContain('configured');
  expect(await page.evaluate('trained[2].model.params')).toMatchObject({
    task: 'regression',
    rounds: 7,
    learningRate: 0.5,
    maxLeaves: 8,
  });
  await expect(configuredPlayground.getByRole('slider')).toHaveAccessibleName('Round');
  await expect(configuredPlayground.getByText('Residuals')).toBeHidden();
  await expect(configuredPlayground.locator('.model-column .figure .line')).toHaveCSS(
    'stroke',
    'rgb(1, 2, 3)',
  );
  expect(wasmRequests).toEqual([`${cdn.origin}/dist/assets/engine-single.wasm`]);
  expect(page.workers()).toHaveLength(initialWorkerCount);

  const getComputedStyles = () =>
    page.locator('.tabboost-root :is(button, input, svg, canvas, dd, label)').evaluateAll((elements) =>
      elements.map((element) => {
        const { color, font, letterSpacing, display } = getComputedStyle(element);
        const { width, height } = element.getBoundingClientRect();
        return { color, font, letterSpacing, display, width: Math.round(width), height: Math.round(height) };
      }),
    );
  const stylesWithHostCss = await getComputedStyles();
  expect(stylesWithHostCss.length).toBeGreaterThan(50);
  await page.locator('#host-styles').evaluate((style) => style.remove());
  expect(await getComputedStyles()).toEqual(stylesWithHostCss);
});
