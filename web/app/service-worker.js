// Adds cross-origin isolation headers on hosts that do not send them, and caches the site for offline use.
// The build prepends `const site = { version, files, headers }`.
/* global site */

const scope = self.registration.scope;
// Cache storage is per origin, which other sites and other deployments of this one may share.
const cachePrefix = `tabboost ${scope} `;
const siteCache = cachePrefix + site.version;
// MNIST is too large to precache, and is identical in every release.
const mnistCache = `${cachePrefix}mnist`;

function getCacheKey(url) {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/$/, '/index.html');
}

const siteFiles = new Set(site.files.map((file) => new URL(file, scope).href));

async function precacheSite() {
  const cache = await caches.open(siteCache);
  const cached = new Set((await cache.keys()).map((request) => request.url));
  await cache.addAll(
    [...siteFiles].filter((url) => !cached.has(url)).map((url) => new Request(url, { cache: 'no-cache' })),
  );
  for (const name of await caches.keys()) {
    if (name.startsWith(cachePrefix) && name !== siteCache && name !== mnistCache) await caches.delete(name);
  }
}

async function fetchWithCache(event) {
  const key = getCacheKey(event.request.url);
  const isMnist = key.startsWith(`${scope}mnist/`);
  const cached = await caches.match(key, { ignoreVary: true });
  // Asset names contain a content hash, so a cached asset is never stale.
  if (cached && (isMnist || key.startsWith(`${scope}assets/`))) return cached;
  try {
    const response = await fetch(event.request);
    if (isMnist && response.ok) {
      const copy = response.clone();
      event.waitUntil(caches.open(mnistCache).then((cache) => cache.put(key, copy)));
    }
    return response;
  } catch {
    return cached ?? Response.error();
  }
}

function addIsolationHeaders(response) {
  // Redirects and network errors have no headers to change.
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(site.headers)) headers.set(name, value);
  return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
}

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('message', (event) => event.waitUntil(precacheSite()));
self.addEventListener('fetch', (event) => {
  // Other pages of the host may live under the same path, and isolation could break them.
  const key = getCacheKey(event.request.url);
  const isSiteRequest =
    siteFiles.has(key) || key.startsWith(`${scope}mnist/`) || key.startsWith(`${scope}assets/`);
  if (isSiteRequest && event.request.method === 'GET')
    event.respondWith(fetchWithCache(event).then(addIsolationHeaders));
});
