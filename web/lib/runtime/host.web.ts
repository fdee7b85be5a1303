import type { Asset, Channel, Host } from './host.ts';

async function readAsset(asset: Asset): Promise<BufferSource> {
  if (typeof asset === 'function') return asset();
  return (await fetchAsset(asset)).arrayBuffer();
}

async function fetchAsset(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} returned HTTP status ${response.status}`);
  return response;
}

const blobUrls = new Map<Asset, string>();

/** A worker's script must come from the page's own origin, which a blob URL does. */
async function getScriptUrl(asset: Asset): Promise<string> {
  if (typeof asset !== 'function' && asset.origin === globalThis.origin) return asset.href;
  const url =
    blobUrls.get(asset) ??
    URL.createObjectURL(new Blob([await readAsset(asset)], { type: 'text/javascript' }));
  blobUrls.set(asset, url);
  return url;
}

function createChannel(port: Pick<Worker, 'postMessage' | 'addEventListener'>): Channel {
  return {
    post: (message, transferables = []) => port.postMessage(message, transferables),
    listen: (receive) => port.addEventListener('message', (event) => receive(event.data)),
  };
}

const yieldResolvers: (() => void)[] = [];
let yieldChannel: MessageChannel | undefined;

// A timer would wait 4 ms, and creating a channel costs more than reusing one.
function yieldToEventLoop(): Promise<void> {
  yieldChannel ??= new MessageChannel();
  yieldChannel.port1.onmessage = () => yieldResolvers.shift()?.();
  yieldChannel.port2.postMessage(null);
  return new Promise((resolve) => yieldResolvers.push(resolve));
}

export const host: Host = {
  startsWorkersWhileBlocked: false,

  getCoreCount: () => navigator.hardwareConcurrency,

  async compileWasm(asset) {
    if (typeof asset === 'function') return WebAssembly.compile(await asset());
    const response = await fetchAsset(asset);
    const canStream = response.headers.get('Content-Type') === 'application/wasm';
    return canStream
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer());
  },

  async startWorker(asset, onExit) {
    const url = await getScriptUrl(asset);
    const worker = new Worker(url);
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      // The blob may hold an error page that was served with status 200.
      blobUrls.delete(asset);
      onExit(
        new Error(
          event.message || `${url} did not load; a Content-Security-Policy must allow it in worker-src`,
        ),
      );
    });
    return { ...createChannel(worker), setKeepAlive: () => {}, terminate: () => worker.terminate() };
  },

  yieldToEventLoop,

  scheduleTimeout(milliseconds, action) {
    const timer = setTimeout(action, milliseconds);
    return () => clearTimeout(timer);
  },

  subscribe(channelName, receive) {
    const channel = new BroadcastChannel(channelName);
    channel.onmessage = ({ data }) => receive(data);
    return () => channel.close();
  },

  // Web Locks are unavailable in insecure and sandboxed pages.
  onLivenessLockReleased: (lockName, onReleased) => void navigator.locks.request(lockName, onReleased),
  acquireLivenessLock: (lockName) =>
    new Promise<boolean>((resolve, reject) => {
      navigator.locks.request(lockName, () => new Promise(() => resolve(true))).catch(reject);
    }).catch(() => false),

  getParentChannel: () => createChannel(self as unknown as Worker),

  isPthread: () => self.name.startsWith('em-pthread'),

  onUncaughtError: (listener) => self.addEventListener('error', (event) => listener(event.message)),
};
