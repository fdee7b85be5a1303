import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { BroadcastChannel, type MessagePort, parentPort, Worker, workerData } from 'node:worker_threads';
import type { Channel, Host } from './host.ts';

function createChannel(port: Worker | MessagePort): Channel {
  return {
    post: (message, transferables) => port.postMessage(message, transferables),
    listen: (receive) => port.on('message', receive),
  };
}

export const host: Host = {
  startsWorkersWhileBlocked: true,

  getCoreCount: availableParallelism,

  compileWasm: async (asset) => WebAssembly.compile(await readFile(asset as URL)),

  async startWorker(asset, onExit) {
    // The process's own flags, such as --input-type or a loader, would break or slow the worker.
    const worker = new Worker(asset as URL, { execArgv: [] });
    worker.on('error', onExit).on('exit', (status) => onExit(new Error(`it exited with status ${status}`)));
    return {
      ...createChannel(worker),
      setKeepAlive: (keepAlive) => (keepAlive ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },

  yieldToEventLoop: () => setImmediate(),

  scheduleTimeout(milliseconds, action) {
    const timer = setTimeout(action, milliseconds).unref();
    return () => clearTimeout(timer);
  },

  subscribe(channelName, receive) {
    // Not the global class: in Deno only that of node:worker_threads has unref().
    const channel = new BroadcastChannel(channelName);
    channel.onmessage = ({ data }) => receive(data);
    channel.unref();
    return () => channel.close();
  },

  // Node reports every exit of a worker with an event.
  onLivenessLockReleased: () => {},
  acquireLivenessLock: async () => false,

  getParentChannel: () => createChannel(parentPort as MessagePort),

  isPthread: () => workerData === 'em-pthread',

  onUncaughtError: (listener) => process.on('uncaughtExceptionMonitor', (error) => listener(error.message)),
};
