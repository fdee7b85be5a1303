// Playwright cannot drive these browsers as they are shipped, so the page posts its outcome back.
import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, describe, onTestFinished, test } from 'vitest';
import { isolationHeaders, startServer } from '../../scripts/browser.ts';
import { CommandError, findProgram } from '../../scripts/process.ts';
import { createAppProject, createFileHandler } from '../support/apps.ts';

const { directory, expectOutcome } = await createAppProject();
afterAll(() => rmSync(directory, { recursive: true, force: true, maxRetries: 10 }));

function requireProgram(program?: string): string {
  if (program) return program;
  throw new CommandError(
    'Install the browsers: sudo apt-get install firefox-esr webkit2gtk-driver xvfb xauth',
  );
}

// Each browser is given the test's server as its proxy, so that it contacts nothing else.
const commands = {
  firefox(url: URL, home: string): string[] {
    const preferences = {
      'network.proxy.type': 1,
      'network.proxy.http': url.hostname,
      'network.proxy.http_port': Number(url.port),
      'network.proxy.ssl': url.hostname,
      'network.proxy.ssl_port': Number(url.port),
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
    };
    const lines = Object.entries(preferences).map(
      (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`,
    );
    writeFileSync(join(home, 'user.js'), lines.join('\n'));
    return [requireProgram(findProgram('firefox-esr', 'firefox')), '--headless', '--profile', home, url.href];
  },
  webkit(url: URL): string[] {
    const libraries = `/usr/lib/${process.arch === 'x64' ? 'x86_64' : 'aarch64'}-linux-gnu`;
    const webkit = requireProgram(readdirSync(libraries).find((name) => name.startsWith('webkit2gtk-')));
    const proxy = [`--proxy=${url.origin}`, `--ignore-host=${url.hostname}`];
    return [
      requireProgram(findProgram('xvfb-run')),
      '-a',
      join(libraries, webkit, 'MiniBrowser'),
      ...proxy,
      url.href,
    ];
  },
};

async function getOutcome(name: string, headers: Record<string, string>) {
  const files = createFileHandler(directory);
  let resolve;
  const outcome = new Promise((resolvePromise) => {
    resolve = resolvePromise;
  });
  const server = await startServer((request, response) => {
    if (request.url === '/outcome') resolve(json(request).finally(() => response.end()));
    else files(request, response);
  }, headers);
  const home = mkdtempSync(join(directory, 'home-'));
  const [program, ...args] = commands[name](new URL('/run/reporting.js', server.origin), home);
  const browser = spawn(program, args, {
    env: { ...process.env, HOME: home },
    detached: true,
    stdio: 'ignore',
  });
  onTestFinished(() => {
    process.kill(-browser.pid);
    server.close();
  });
  return outcome;
}

describe.for(Object.keys(commands))('%s', { timeout: 120_000 }, (name) => {
  // WebKitGTK has no SharedArrayBuffer even when isolated, so it takes the unthreaded build.
  test.for([true, false])('isolated: %s', async (isolated) =>
    expectOutcome(await getOutcome(name, isolated ? isolationHeaders : {}), isolated && name !== 'webkit'),
  );
});
