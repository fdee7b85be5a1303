// Each supported major version of Vite, installed in an app with no configuration file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/browser.ts';
import { createAppProject, createPageHtml } from '../support/apps.ts';
import { childEnvironment, runCommand } from '../support/install.ts';

const { directory, tarball, expectOutcome } = await createAppProject();
writeFileSync(join(directory, 'index.html'), createPageHtml('./with-elements.js'));
const viteScript = join(directory, 'node_modules/vite/bin/vite.js');
const browser = await launchChromium();
afterAll(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

/** Returns the server's URL. */
async function startVite(command: 'dev' | 'preview'): Promise<string> {
  const server = spawn(process.execPath, [viteScript, command, '--host', '127.0.0.1'], {
    cwd: directory,
    env: childEnvironment,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await exited;
  });
  for await (const line of createInterface(server.stdout)) {
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(stripVTControlCharacters(line));
    if (url) return url[0];
  }
  throw new Error(`vite ${command} exited without printing its URL.`);
}

async function expectTraining(url: string): Promise<void> {
  const browserPage = await browser.newPage();
  onTestFinished(() => browserPage.close());
  await browserPage.goto(url);
  expectOutcome(await browserPage.evaluate('globalThis.outcome'), false);
  expect(await browserPage.evaluate('globalThis.elementClasses')).toEqual([
    'setosa',
    'versicolor',
    'virginica',
  ]);
}

describe.for(['5.4.21', '6.4.6', '7.3.8', '8.4.6'])('Vite %s', { timeout: 120_000 }, (version) => {
  beforeAll(async () => {
    await runCommand(directory, 'npm', ['install', '--prefer-offline', tarball, `vite@${version}`]);
    rmSync(join(directory, 'node_modules/.vite'), { recursive: true, force: true });
    expect(await runCommand(directory, process.execPath, [viteScript, '--version'])).toContain(version);
  });

  test('vite dev', async () => expectTraining(await startVite('dev')));

  test('vite build', async () => {
    await runCommand(directory, process.execPath, [viteScript, 'build']);
    cpSync(join(directory, 'iris.csv'), join(directory, 'dist/iris.csv'));
    expect(readdirSync(join(directory, 'dist/assets'))).toContainEqual(
      expect.stringMatching(/^engine-single.*\.wasm$/),
    );
    await expectTraining(await startVite('preview'));
  });
});
