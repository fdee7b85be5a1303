import './header.ts';
import { getSiteUrl } from './site-url.ts';
import { restoreTheme } from './theme.ts';

const SERVICE_WORKER_TIMEOUT_MS = 3000;
const PRECACHE_DELAY_MS = 1000;

function sleep(durationMs: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, durationMs));
}

/** Resolves to whether the service worker is active. It is unavailable in private windows and over HTTP. */
async function startServiceWorker(): Promise<boolean> {
  try {
    await navigator.serviceWorker.register(getSiteUrl('service-worker.js'));
    const { active } = await navigator.serviceWorker.ready;
    void sleep(PRECACHE_DELAY_MS).then(() => active?.postMessage('precache'));
    return true;
  } catch {
    return false;
  }
}

/**
 * Initializes the theme and the service worker, and resolves when the page may accept input. On a host
 * without cross-origin isolation headers the service worker adds them, which requires one reload first.
 */
export async function startSite(): Promise<void> {
  restoreTheme();
  const serviceWorkerStarted = startServiceWorker();
  const state = history.state as { reloadedForIsolation?: boolean } | null;
  if (crossOriginIsolated || state?.reloadedForIsolation) {
    history.replaceState(null, '');
    return;
  }
  if (await Promise.race([serviceWorkerStarted, sleep(SERVICE_WORKER_TIMEOUT_MS)])) {
    history.replaceState({ reloadedForIsolation: true }, '');
    location.reload();
    await sleep(SERVICE_WORKER_TIMEOUT_MS);
  }
}
