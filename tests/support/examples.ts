// Runs a manual page's examples: js blocks as Node modules, the sh lines that call tabboost, and html blocks in
// Chromium. Blocks in other languages are signatures or fragments.
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { launchChromium, startServer } from '../../scripts/browser.ts';
import { createFileHandler } from './apps.ts';
import { createEmptyProject, runCommand } from './install.ts';

export interface Example {
  language: string;
  code: string;
}

export function listExamples(markdown: string): Example[] {
  return [...markdown.matchAll(/^```(js|sh|html)\n(.*?)^```/gms)].flatMap(([, language, code]) => {
    if (language !== 'sh') return [{ language, code }];
    const commands = code.replaceAll('\\\n', ' ').match(/(?<=^(npx )?)tabboost .*/gm) ?? [];
    return commands.map((command) => ({ language, code: command }));
  });
}

async function runInChromium(directory: string, html: string) {
  // The examples name a public CDN; the test serves the same files itself.
  const localHtml = html.replace(
    /https:\/\/(cdn\.jsdelivr\.net\/npm|unpkg\.com)\/tabboost(@[^/]+)?/g,
    '/node_modules/tabboost',
  );
  writeFileSync(join(directory, 'index.html'), `<!doctype html><link rel="icon" href="data:,">${localHtml}`);
  const [server, browser] = await Promise.all([startServer(createFileHandler(directory)), launchChromium()]);
  const browserPage = await browser.newPage();
  const errors = [];
  browserPage.on('pageerror', (error) => errors.push(error.message));
  browserPage.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await browserPage.goto(server.origin, { waitUntil: 'networkidle' });
  await browser.close();
  server.close();
  expect(errors).toEqual([]);
}

const runners = {
  html: runInChromium,
  js(directory: string, code: string) {
    writeFileSync(join(directory, 'example.mjs'), code);
    return runCommand(directory, process.execPath, ['example.mjs']);
  },
  sh: (directory: string, command: string) =>
    runCommand(directory, 'sh', ['-c', `node_modules/.bin/${command}`]),
};

/** Runs them in order in one new project, which shares the packages of `installedDirectory`. */
export async function runExamples(examples: Example[], installedDirectory: string): Promise<void> {
  const directory = createEmptyProject();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  symlinkSync(join(installedDirectory, 'node_modules'), join(directory, 'node_modules'));
  for (const { language, code } of examples) await runners[language](directory, code);
}
