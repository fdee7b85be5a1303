import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import webpack from 'webpack';
import { isolationHeaders, launchChromium, startServer } from '../../scripts/browser.ts';
import { ensureLatestNode } from '../../scripts/toolchain.ts';
import { createAppProject, createFileHandler, createPageHtml } from '../support/apps.ts';
import { runCommand } from '../support/install.ts';

const { directory, tarball, runInNode, expectOutcome } = await createAppProject();
const browser = await launchChromium();
afterAll(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

async function startTestServer(headers = {}, handler = createFileHandler(directory)) {
  const { origin, close } = await startServer(handler, headers);
  onTestFinished(close);
  return origin;
}

async function openPage(url: string) {
  const browserPage = await browser.newPage();
  onTestFinished(() => browserPage.close());
  await browserPage.goto(url);
  return browserPage;
}

const getOutcome = async (url: string) => (await openPage(url)).evaluate('globalThis.outcome');

describe('Node', () => {
  test('without shared memory', async () =>
    expectOutcome(await runInNode(['in-node.mjs', '--unthreaded']), false));

  test('CommonJS', async () => expectOutcome(await runInNode(['in-node.cjs']), true));

  test('a script given on the command line', async () =>
    expectOutcome(await runInNode(['--input-type=module', '-e', "import './in-node.mjs'"]), true));

  test.for(['in-node.mjs', 'in-node.cjs'])('the newest Node runs %s', async (script) =>
    expectOutcome(await runInNode([script], await ensureLatestNode()), true),
  );

  test('the installed command trains on a CSV', async () => {
    const command = join(directory, 'node_modules/.bin/tabboost');
    await runCommand(directory, command, [
      'train',
      'penguins.csv',
      '--target',
      'species',
      '--out',
      'model.json',
    ]);
    expect(await runCommand(directory, command, ['predict', 'model.json', 'penguins.csv'])).toContain(
      'Gentoo',
    );
  });
});

describe.for([true, false])('Chromium, isolated: %s', (isolated) => {
  const headers = isolated ? isolationHeaders : {};

  test('a module script under a strict Content-Security-Policy', async () => {
    const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
    const origin = await startTestServer({ ...headers, 'Content-Security-Policy': policy });
    expectOutcome(await getOutcome(`${origin}/run/unbundled.js`), isolated);
  });

  test('a module script from another origin', async () => {
    const cdn = await startTestServer({ 'Access-Control-Allow-Origin': '*' });
    expectOutcome(
      await getOutcome(`${await startTestServer(headers)}/run/unbundled.js?from=${cdn}`),
      isolated,
    );
  });

  test("the user's own worker", async () =>
    expectOutcome(await getOutcome(`${await startTestServer(headers)}/run/in-worker.js`), isolated));

  test('a loss and a metric can await training', async () => {
    const browserPage = await openPage(`${await startTestServer(headers)}/run/exercise.js`);
    const script = `Promise.all([import('/nested-calls.js'), import('/node_modules/tabboost/dist/web/index.js')])
      .then(([{ trainWithNestedCalls }, tabboost]) => trainWithNestedCalls(tabboost))`;
    expect(await browserPage.evaluate(script)).toEqual({ outer: 30, metric: 7, unrelated: 5 });
  });

  test('Vite, in development', async () => {
    writeFileSync(join(directory, 'index.html'), createPageHtml('./bundled.js'));
    const server = await vite.createServer({
      root: directory,
      logLevel: 'error',
      server: { headers, host: '127.0.0.1', port: 0 },
    });
    onTestFinished(() => server.close());
    expectOutcome(await getOutcome((await server.listen()).resolvedUrls.local[0]), isolated);
  });
});

describe('bundles', () => {
  const bundlers = {
    vite(outDir: string) {
      // Vitest sets 'test', for which Vite would resolve the development bundle.
      vi.stubEnv('NODE_ENV', 'production');
      onTestFinished(() => void vi.unstubAllEnvs());
      const rolldownOptions = { input: join(directory, 'bundled.js'), output: { entryFileNames: 'main.js' } };
      return vite.build({
        root: directory,
        base: './',
        logLevel: 'error',
        build: { outDir, rolldownOptions },
      });
    },
    async webpack(path: string) {
      const output = { path, publicPath: '/' };
      const stats = await promisify(webpack)({
        mode: 'production',
        context: directory,
        entry: './bundled.js',
        output,
      });
      expect(stats.toJson().errors).toEqual([]);
    },
    esbuild: (outputDirectory: string) =>
      esbuild.build({
        entryPoints: [join(directory, 'bundled.js')],
        bundle: true,
        outfile: join(outputDirectory, 'main.js'),
      }),
  };

  test.for(Object.keys(bundlers))('%s', async (name) => {
    const outputDirectory = join(directory, name);
    await bundlers[name](outputDirectory);
    expectOutcome(
      await getOutcome(
        `${await startTestServer(isolationHeaders, createFileHandler(outputDirectory))}/run/main.js`,
      ),
      true,
    );
    expectOutcome(
      await getOutcome(`${await startTestServer({}, createFileHandler(outputDirectory))}/run/main.js`),
      false,
    );
  });
});

test.for(['', 'sandbox="allow-scripts"'])('an iframe from another origin %s', async (sandbox) => {
  const inner = await startTestServer({ 'Access-Control-Allow-Origin': '*' });
  const html = `<iframe ${sandbox} src="${inner}/run/unbundled.js"></iframe>`;
  const browserPage = await openPage(
    await startTestServer({ 'Content-Type': 'text/html' }, (_, response) => response.end(html)),
  );
  expectOutcome(await browserPage.frames()[1].evaluate('globalThis.outcome'), false);
});

describe('in a page', () => {
  const trainMatrix = `import('/node_modules/tabboost/dist/web/index.js')
    .then(({ train }) => train({ x: Float32Array.of(1, 2, 3, 4), columns: 1, y: [1, 2, 3, 4] }, { task: 'regression', ...globalThis.options }))
    .then(() => 'trained', (error) => error.code + ': ' + error.message)`;

  test('training on a matrix loads at most 450 kB, gzipped', async () => {
    const loaded = new Set<string>();
    const files = createFileHandler(directory);
    const origin = await startTestServer(isolationHeaders, (request, response) => {
      if (request.url.startsWith('/node_modules')) loaded.add(request.url);
      files(request, response);
    });
    expect(await (await openPage(`${origin}/run/exercise.js`)).evaluate(trainMatrix)).toBe('trained');
    const sizes = [...loaded].map((path) => gzipSync(readFileSync(join(directory, path))).length);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(450_000);
  });

  test.for(['.wasm', '.worker.js'])(
    'a missing %s is a coded error, and the next call works',
    async (suffix) => {
      let isMissing = true;
      const files = createFileHandler(directory);
      const origin = await startTestServer(isolationHeaders, (request, response) =>
        isMissing && request.url.endsWith(suffix) ? response.writeHead(404).end() : files(request, response),
      );
      const browserPage = await openPage(`${origin}/run/exercise.js`);
      expect(await browserPage.evaluate(trainMatrix)).toMatch(/^LOAD_FAILED/);
      isMissing = false;
      expect(await browserPage.evaluate(trainMatrix)).toBe('trained');
    },
  );

  const CALLS = {
    read: "readData(new Blob(['a,b\\n1,2\\n3,4'])).then((data) => data.rowCount)",
    inspect: 'inspectLoss({ targets: [1, 3] }).then(({ constant }) => constant)',
  };
  // Each call gives 2. A status of 200 is the fallback page of a single-page app's server.
  test.for<[call: keyof typeof CALLS, file: string, status: number, isCrossOrigin: boolean]>([
    ['read', 'text.worker.js', 404, false],
    ['read', 'text.worker.js', 404, true],
    ['read', 'text.worker.js', 200, true],
    ['read', 'tokenizer.wasm', 200, false],
    ['inspect', 'inspect.wasm', 404, false],
    ['inspect', '/inspect-', 404, false],
  ])('%s retries after %s got status %i, cross-origin: %s', async ([call, file, status, isCrossOrigin]) => {
    let isMissing = true;
    const files = createFileHandler(directory);
    const origin = await startTestServer({ 'Access-Control-Allow-Origin': '*' }, (request, response) => {
      if (isMissing && request.url.includes(file)) response.writeHead(status).end('<!doctype html>');
      // The delay makes a worker fail while its Wasm module is still loading.
      else setTimeout(() => files(request, response), request.url.endsWith('.wasm') ? 300 : 0);
    });
    const browserPage = await openPage(`${isCrossOrigin ? await startTestServer() : origin}/run/exercise.js`);
    const uncaughtErrors: Error[] = [];
    browserPage.on('pageerror', (error) => uncaughtErrors.push(error));
    const script = `import('${origin}/node_modules/tabboost/dist/web/index.js')
      .then((tabboost) => tabboost.${CALLS[call]}).catch((error) => error.code)`;
    expect(await browserPage.evaluate(script)).toBe('LOAD_FAILED');
    isMissing = false;
    expect(await browserPage.evaluate(script)).toBe(2);
    expect(uncaughtErrors).toEqual([]);
  });

  test('a policy that forbids the worker is named', async () => {
    const browserPage = await openPage(
      `${await startTestServer({ 'Content-Security-Policy': "worker-src 'none'" })}/run/exercise.js`,
    );
    expect(await browserPage.evaluate(trainMatrix)).toMatch(/^LOAD_FAILED.*worker-src/);
  });

  test('a worker that exits silently is a coded error, and the next call works', async () => {
    const browserPage = await openPage(`${await startTestServer()}/run/exercise.js`);
    await browserPage.evaluate(`
      Worker = class extends Worker { constructor(url) { globalThis.worker = super(url); } };
      globalThis.options = { rounds: 100000, validation: false, earlyStopping: false, onRound: () => worker.terminate() };
      undefined`);
    expect(await browserPage.evaluate(trainMatrix)).toMatch(/^ENGINE_CRASHED/);
    await browserPage.evaluate('globalThis.options = undefined');
    expect(await browserPage.evaluate(trainMatrix)).toBe('trained');
  });
});

describe('the tarball', () => {
  test('passes publint', async () => {
    expect(await runCommand('.', 'node_modules/.bin/publint', ['run', tarball, '--strict'])).not.toMatch(
      /Errors|Warnings/,
    );
  });

  test('passes Are The Types Wrong', async () => {
    expect(await runCommand('.', 'node_modules/.bin/attw', [tarball])).toContain('No problems found');
  });

  test('has types that a strict project accepts, and that catch mistakes', async () => {
    const source = `import { train } from 'tabboost';
      const model = await train([{ a: 1 }], { target: 'a', growth: 'oblivious' });
      export const bytes: Uint8Array = await model.export('json');
      // @ts-expect-error
      await train([{ a: 1 }], { growth: 'sideways' });`;
    writeFileSync(join(directory, 'typed.ts'), source);
    const flags = ['--strict', '--noEmit', '--module', 'nodenext', '--skipLibCheck', 'false', 'typed.ts'];
    expect(await runCommand(directory, join(process.cwd(), 'node_modules/.bin/tsc'), flags)).toBe('');
  });
});
