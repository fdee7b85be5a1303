// A local web server and Chromium, for tests and benchmarks.
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Browser, chromium as playwright } from '@playwright/test';
import { findChromium } from './toolchain.ts';

export const isolationHeaders = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export interface LocalServer {
  origin: string;
  close(): void;
}

export async function startServer(
  handler: RequestListener,
  headers: Record<string, string> = {},
): Promise<LocalServer> {
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    handler(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** The browser can resolve no host but 127.0.0.1. */
export function launchChromium(args: string[] = []): Promise<Browser> {
  const localOnly = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  return playwright.launch({ executablePath: findChromium(), args: [localOnly, ...args] });
}
