// The small programs in tests/apps, in a project that has the packed package installed.
import { cpSync, writeFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { expect } from 'vitest';
import { createInstalledProject, runCommand } from './install.ts';

export const createPageHtml = (script: string) =>
  `<!doctype html><script type="module" src="${script}"></script>`;

/** Serves a directory's files, and at /run/SCRIPT a page that runs the script. */
export function createFileHandler(directory: string): RequestListener {
  const files = sirv(directory, { dev: true });
  return (request, response) => {
    const [, script] = request.url.match(/^\/run(\/.*)/) ?? [];
    if (script) response.setHeader('Content-Type', 'text/html').end(createPageHtml(script));
    else files(request, response);
  };
}

export async function createAppProject() {
  const { directory, tarball } = await createInstalledProject();
  cpSync('tests/apps', directory, { recursive: true });
  writeFileSync(join(directory, 'package.json'), '{ "type": "module" }');
  const runInNode = async (args: string[], node = process.execPath) =>
    JSON.parse(await runCommand(directory, node, args));
  const { model } = await runInNode(['in-node.mjs']);
  /** Every environment must give the expected labels and the same model bytes. */
  const expectOutcome = (outcome, threaded: boolean) =>
    expect(outcome).toEqual({ labels: ['low', 'high'], reloaded: ['low', 'high'], model, threaded });
  return { directory, tarball, runInNode, expectOutcome };
}
