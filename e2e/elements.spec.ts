import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import sirv from 'sirv';
import { train } from 'tabboost';
import { isolationHeaders, startServer } from '../scripts/browser.ts';
import { test } from './support/strict.ts';

test('the digit pad and tree elements load a model from a URL, and report a failed request', async ({
  page,
}) => {
  // Only class 1 has a nonzero center pixel. Intensities are in [0, 1].
  const centerPixel = 14 * 28 + 14;
  const y = Array.from({ length: 60 }, (_, row) => row % 3);
  const x = new Float32Array(60 * 784);
  for (const [row, label] of y.entries()) x[row * 784 + (label === 1 ? centerPixel : label)] = 1;
  const model = await train({ x, y, columns: 784 }, { task: 'multiclass', rounds: 20 });
  const files: Record<string, string | Uint8Array> = {
    '/': `<!doctype html><script type="module" src="web/elements.js"></script>
      <tabboost-digit-pad src="model.json" ink-value="1"></tabboost-digit-pad>
      <tabboost-tree src="model.json" hide-controls></tabboost-tree>
      <tabboost-tree id="missing" src="nowhere.json"></tabboost-tree>
      <script>addEventListener('tabboost-digit', ({ detail }) => (document.title = detail.label))</script>`,
    '/model.json': await model.export(),
  };
  const dist = sirv(fileURLToPath(new URL('../dist', import.meta.url)), { dev: true });
  const site = await startServer((request, response) => {
    const file = files[request.url ?? ''];
    if (file) response.setHeader('Content-Type', 'text/html').end(file);
    else dist(request, response);
  }, isolationHeaders);

  await page.goto(site.origin);
  await expect(page.getByText('Its answer appears here')).toBeVisible();
  await page.getByLabel('Drawing pad').focus();
  for (const key of ['Space', 'ArrowDown', 'ArrowDown', 'Space']) await page.keyboard.press(key);
  await expect(page).toHaveTitle('1');
  await expect(page.locator('.node').first()).toBeVisible();
  await page.locator('#missing').scrollIntoViewIfNeeded();
  await expect(page.locator('#missing').getByRole('alert')).toContainText('404');
  site.close();
});
