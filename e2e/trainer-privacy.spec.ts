import type { IncomingMessage } from 'node:http';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import sirv from 'sirv';
import { startServer } from '../scripts/browser.ts';
import { createCsvFile, generateRows, TARGETS } from './support/tables.ts';
import { TABS, test } from './support/trainer.ts';

const BASE_PATH = '/some/deep/directory/';

/** Serves the site under `BASE_PATH`, without isolation or CSP headers, and records every request. */
async function startStaticServer() {
  const files = sirv(fileURLToPath(new URL('../dist/site', import.meta.url)), { dev: true });
  const requests: Pick<IncomingMessage, 'method' | 'url' | 'headers'>[] = [];
  const host = await startServer((request, response) => {
    const { method, url = '', headers } = request;
    requests.push({ method, url, headers });
    if (!url.startsWith(BASE_PATH)) return void response.writeHead(404).end();
    request.url = url.slice(BASE_PATH.length - 1);
    files(request, response);
  });
  return { ...host, requests, url: host.origin + BASE_PATH };
}

test('a session uploads nothing and persists no rows, and the next session works offline', async ({
  page,
  context,
  trainer,
}) => {
  const host = await startStaticServer();
  const browserRequests: { url: string; body: string | null }[] = [];
  context.on('request', (request) => browserRequests.push({ url: request.url(), body: request.postData() }));
  const rows = generateRows(300, TARGETS.binary).map((row, i) => ({
    SECRET_note: `ROWSECRET note number ${i}`,
    SECRET_shop: `SECRET${i % 3}`,
    ...row,
  }));
  const file = createCsvFile('SECRET.csv', rows);

  await page.goto(`${host.url}#rounds=30`);
  await expect(trainer.getButton('MNIST')).toBeVisible();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  await trainer.openFile(file);
  await trainer.train();
  expect(await trainer.readStatistic('Threads')).toBe(
    await page.evaluate(() => navigator.hardwareConcurrency),
  );
  for (const tab of TABS) await trainer.selectTab(tab);
  await trainer.predictFile(file);
  await trainer.downloadFile('Download model');

  const manifestLine = await page.evaluate(
    async () => (await (await fetch('service-worker.js')).text()).split('\n')[0],
  );
  const { files } = JSON.parse(manifestLine.slice(manifestLine.indexOf('{'), -1));
  const countCachedFiles = () =>
    page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).length);
  await expect.poll(countCachedFiles).toBe(files.length);

  const expectedUrls = ['', 'service-worker.js', ...files].map((name) => BASE_PATH + name);
  expect(
    host.requests.filter(({ method, url = '' }) => method !== 'GET' || !expectedUrls.includes(url)),
  ).toEqual([]);
  expect(
    browserRequests.filter(({ url, body }) => new URL(url).origin !== host.origin || body !== null),
  ).toEqual([]);
  expect(JSON.stringify([host.requests, browserRequests, page.url()])).not.toContain('SECRET');

  const stored =
    (await trainer.readSavedRuns()) +
    (await page.evaluate('JSON.stringify([{ ...localStorage }, { ...sessionStorage }])'));
  expect(stored).toContain('SECRET_shop');
  expect(stored).not.toContain('ROWSECRET');

  host.close();
  await context.setOffline(true);
  await page.goto('about:blank');
  await page.goto(host.url);
  await trainer.getButton('Iris').click();
  await trainer.train();
  expect(await trainer.readStatistic('Test accuracy')).toBeGreaterThan(85);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
});

test.describe('with no service worker', () => {
  test.use({ serviceWorkers: 'block' });

  test('the page trains on one thread, and its CSP blocks cross-origin requests', async ({
    page,
    trainer,
  }) => {
    const [host, otherHost] = [await startStaticServer(), await startStaticServer()];
    await page.goto(host.url);
    await trainer.getButton('Iris').click();
    await trainer.train();
    expect(await trainer.readStatistic('Threads')).toBe(1);

    const fetchResult = await page.evaluate(
      (url) =>
        fetch(url, { mode: 'no-cors' }).then(
          () => 'sent',
          () => 'blocked',
        ),
      otherHost.url,
    );
    expect([fetchResult, otherHost.requests]).toEqual(['blocked', []]);
    host.close();
    otherHost.close();
  });
});

test('HTML in column names and cells is escaped in every view', async ({ page, trainer }) => {
  const wrapInMarkup = (text: string) => `<mark title="'">${text}</mark>`;
  const rows = generateRows(300, TARGETS.binary).map(({ size, colour, sold }) => ({
    [wrapInMarkup('size')]: size,
    [wrapInMarkup('colour')]: wrapInMarkup(String(colour)),
    [wrapInMarkup('sold')]: wrapInMarkup(String(sold)),
  }));
  await page.goto('./');
  await trainer.openFile(createCsvFile('<mark>.csv', rows), wrapInMarkup('sold'));
  await expect(trainer.getField('Rows of the table')).toContainText(wrapInMarkup('red'));
  await trainer.train();
  for (const tab of TABS) {
    await trainer.selectTab(tab);
    await expect(page.getByRole('tabpanel')).toContainText('<mark');
    await expect(page.locator('mark')).toHaveCount(0);
  }
});
