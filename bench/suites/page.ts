import { gzipSync } from 'node:zlib';
import type { Browser, Page } from '@playwright/test';
import sirv from 'sirv';
import { isolationHeaders, launchChromium, startServer } from '../../scripts/browser.ts';
import { runTool } from '../../scripts/process.ts';
import { generateCsvFile } from '../data/csv.ts';
import type { Bench, ReportRow, Suite } from '../harness/bench.ts';
import { computeMedian } from '../harness/measure.ts';
import { runInChromium } from '../harness/runners.ts';

// Long enough for the column summaries and checks that follow a read.
const IDLE_DELAY_MS = 3000;

type InstrumentedWindow = typeof globalThis & { longestTask: number };

async function withPage<Result>(
  browser: Browser,
  url: string,
  callback: (page: Page) => Promise<Result>,
): Promise<Result> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(() => {
    const instrumented = globalThis as InstrumentedWindow;
    instrumented.longestTask = 0;
    new PerformanceObserver((tasks) => {
      instrumented.longestTask = Math.max(
        instrumented.longestTask,
        ...tasks.getEntries().map(({ duration }) => duration),
      );
    }).observe({ type: 'longtask' });
  });
  try {
    await page.goto(url);
    await page.waitForSelector('.samples');
    await takeLongestTaskMs(page);
    return await callback(page);
  } finally {
    await page.close();
  }
}

/** In milliseconds, since the last call. Browsers report only tasks over 50 ms. */
function takeLongestTaskMs(page: Page): Promise<number> {
  return page.evaluate(() => {
    const instrumented = globalThis as InstrumentedWindow;
    const { longestTask } = instrumented;
    instrumented.longestTask = 0;
    return longestTask;
  });
}

function createBlockingRow(work: string, runs: number[]): ReportRow {
  return { work, 'longest block, ms': Math.max(...runs) || 'under 50' };
}

async function measureFirstScreen(bench: Bench, browser: Browser, url: string): Promise<void> {
  const files = await withPage(browser, url, (page) =>
    page.evaluate(async () => {
      await document.fonts.ready;
      return [location.href, ...performance.getEntriesByType('resource').map(({ name }) => name)];
    }),
  );
  const rows = [];
  for (const file of new Set(files)) {
    const bytes = gzipSync(await (await fetch(file)).arrayBuffer()).length;
    rows.push({ file: new URL(file).pathname, 'kB gzipped': bytes / 1000 });
  }
  const total = rows.reduce((sum, row) => sum + row['kB gzipped'], 0);
  bench.printTable('The first screen', [...rows, { file: 'all', 'kB gzipped': total }]);
}

// Playwright's role locators run in the page and would count as long tasks, so this uses CSS selectors.
async function trainMnist(
  page: Page,
): Promise<{ loading: number; training: number; seconds: number; accuracy: string }> {
  await page.click('.samples button');
  await page.waitForSelector('#train');
  await page.waitForTimeout(IDLE_DELAY_MS);
  const loading = await takeLongestTaskMs(page);
  const seconds = await page.evaluate(async () => {
    const start = performance.now();
    document.querySelector<HTMLElement>('#train')?.click();
    // Polling would take time from the engine's threads.
    await new Promise<void>((resolve) => {
      new MutationObserver(() => {
        if (document.querySelector('[role=alert], training-view [role=status]')) resolve();
      }).observe(document.body, { childList: true, subtree: true });
    });
    return (performance.now() - start) / 1000;
  });
  const training = await takeLongestTaskMs(page);
  return {
    loading,
    training,
    seconds,
    accuracy: await page.innerText('[data-stat="Test accuracy"] .figure'),
  };
}

async function measureMnist(bench: Bench, browser: Browser, url: string): Promise<void> {
  const { quick, threads, repeats } = bench.settings;
  const options = { threads, ...(quick ? { rounds: 100 } : {}) };
  const fragment = new URLSearchParams(Object.entries(options).map(([name, value]) => [name, String(value)]));
  const runs = [];
  const apiSeconds = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    runs.push(await withPage(browser, `${url}/#${fragment}`, trainMnist));
    apiSeconds.push((await runInChromium<{ seconds: number }>('page', options)).seconds);
  }
  const seconds = computeMedian(runs.map((run) => run.seconds));
  bench.printTable('MNIST in the page', [
    createBlockingRow(
      'loading',
      runs.map((run) => run.loading),
    ),
    {
      ...createBlockingRow(
        'from Train to a tested, saved model',
        runs.map((run) => run.training),
      ),
      seconds,
      'ratio to the API call': seconds / computeMedian(apiSeconds),
      accuracy: runs[0].accuracy,
    },
    { work: 'the API call alone', seconds: computeMedian(apiSeconds) },
  ]);
}

async function measureCsv(bench: Bench, browser: Browser, url: string): Promise<void> {
  const rows = [];
  for (const kind of ['numeric', 'mixed'] as const) {
    const [reading, starting] = await withPage(browser, url, async (page) => {
      await page.setInputFiles('#training-file', generateCsvFile(kind, 100));
      await page.waitForSelector('#train');
      await page.waitForTimeout(IDLE_DELAY_MS);
      const readingMs = await takeLongestTaskMs(page);
      await page.click('#train');
      await page.waitForTimeout(IDLE_DELAY_MS);
      return [readingMs, await takeLongestTaskMs(page)];
    });
    rows.push(
      createBlockingRow(`reading and summarising a ${kind} CSV`, [reading]),
      createBlockingRow('starting to train on it', [starting]),
    );
  }
  bench.printTable('100 MB in the page', rows);
}

export default {
  description:
    'The trainer page: its size, its longest tasks, and its overhead over the API. Cases: size, mnist, csv',
  async run(bench) {
    if (!bench.isHostEnabled('chromium')) return;
    await runTool('vite', ['build', 'web/app', '--logLevel', 'error']);
    const site = await startServer(sirv('dist/site', { dev: true }), isolationHeaders);
    const browser = await launchChromium();
    try {
      for (const [name, measure] of Object.entries({
        size: measureFirstScreen,
        mnist: measureMnist,
        csv: measureCsv,
      })) {
        if (bench.isCaseSelected(name, { slow: name === 'csv' })) await measure(bench, browser, site.origin);
      }
    } finally {
      await browser.close();
      site.close();
    }
  },
} satisfies Suite;
