// Runs each trial in its own process or page, so that contenders share no caches or memory.
//
// A trial is a file in `bench/trials` that takes one JSON value and returns another: a TypeScript module's
// default export, or a Python script that reads its first argument and prints its result on the last line.
import { execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { Browser } from '@playwright/test';
import { build, type Plugin } from 'esbuild';
import sirv from 'sirv';
import { isolationHeaders, launchChromium, startServer } from '../../scripts/browser.ts';
import { ensurePeerPython } from '../../scripts/toolchain.ts';

/** `peakBytes` is the process's peak resident set size. */
export type Measured<Result> = Result & { peakBytes?: number };

async function captureOutput(program: string, args: string[]): Promise<string> {
  // Some machines pin an old OpenBLAS kernel, which would be unfair to the peers.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  // A child inherits its parent's peak resident set size, so it is started from a small shell.
  const viaShell = ['-c', '"$0" "$@"; exit $?', program, ...args];
  return (await promisify(execFile)('sh', viaShell, { env, maxBuffer: 2 ** 30 })).stdout;
}

function parseLastLine<Result>(text: string): Result {
  return JSON.parse(text.trimEnd().split('\n').at(-1) ?? '');
}

function redirectPackage(directory: string): Plugin {
  return {
    name: 'baseline',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^tabboost(\/|$)/ }, ({ path }) => ({
        path: pathToFileURL(join(directory, 'dist/node', `${path.split('/')[1] ?? 'index'}.js`)).href,
        external: true,
      })),
  };
}

/** With `packageDirectory`, the trial imports that build for Node in place of the working tree's. */
async function compileTrial(trial: string, packageDirectory?: string): Promise<string> {
  const outfile = `build/bench/trials/${trial}.js`;
  await build({
    entryPoints: [`bench/trials/${trial}.ts`],
    outfile,
    bundle: true,
    format: 'esm',
    packages: 'external',
    tsconfigRaw: {},
    plugins: packageDirectory ? [redirectPackage(packageDirectory)] : [],
  });
  return outfile;
}

export async function runInNode<Result>(
  trial: string,
  input: unknown,
  packageDirectory?: string,
): Promise<Measured<Result>> {
  const script = `
    const result = await (await import('./${await compileTrial(trial, packageDirectory)}')).default(JSON.parse(process.argv[1]));
    console.log(JSON.stringify({ ...result, peakBytes: process.resourceUsage().maxRSS * 1024 }));`;
  return parseLastLine(
    await captureOutput(process.execPath, ['--input-type=module', '-e', script, JSON.stringify(input)]),
  );
}

export async function runInPython<Result>(trial: string, input: unknown): Promise<Result> {
  return parseLastLine(
    await captureOutput(await ensurePeerPython(), [`bench/trials/${trial}.py`, JSON.stringify(input)]),
  );
}

/** Runs the `tabboost` command, and returns what it printed. */
export function runCommandLine(args: string[], packageDirectory = '.'): Promise<string> {
  return captureOutput(process.execPath, [join(packageDirectory, 'dist/node/cli.js'), ...args]);
}

const imports = { tabboost: '/dist/web/index.js', 'tabboost/predict': '/dist/web/predict.js' };
// A new window's start-up work would otherwise overlap the trial.
const WARM_UP_MS = 500;
let browser: Browser | undefined;

/** The page is cross-origin isolated, and reads files through `readBytes`. */
export async function runInChromium<Result>(
  trial: string,
  input: unknown,
  packageDirectory = '.',
): Promise<Result> {
  const script = await compileTrial(trial);
  const serveRepository = sirv('.', { dev: true });
  const servePackage = sirv(packageDirectory, { dev: true });
  const server = await startServer((request, response) => {
    const [, file] = request.url?.match(/^\/files\/(.*)/) ?? [];
    if (file) pipeline(createReadStream(decodeURIComponent(file)), response, () => {});
    else if (request.url?.startsWith('/dist/')) servePackage(request, response);
    else if (request.url !== '/') serveRepository(request, response);
    else
      response
        .setHeader('Content-Type', 'text/html')
        .end(`<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>`);
  }, isolationHeaders);
  browser ??= await launchChromium();
  const page = await browser.newPage();
  try {
    await page.goto(server.origin);
    await setTimeout(WARM_UP_MS);
    return await page.evaluate<Result>(
      `import('/${script}').then((trial) => trial.default(${JSON.stringify(input)}))`,
    );
  } finally {
    await page.close();
    server.close();
  }
}

export async function closeChromium(): Promise<void> {
  await browser?.close();
}
