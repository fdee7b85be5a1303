// The platform layer: what differs between browsers and Node. Sources import `host.web.ts`; for Node, the build
// replaces any `NAME.web.ts` with `NAME.node.ts`.

/** A file of the package: its URL or, for bundlers that do not copy assets, a loader of its bytes. */
export type Asset = URL | (() => Promise<Uint8Array<ArrayBuffer>>);

export interface Channel {
  post(message: unknown, transferables?: ArrayBuffer[]): void;
  listen(receive: (message: unknown) => void): void;
}

export interface WorkerHandle extends Channel {
  /** Sets whether the worker keeps a Node process alive. */
  setKeepAlive(keepAlive: boolean): void;
  terminate(): void;
}

export interface Host {
  /** Whether a worker can start while its parent thread is blocked. */
  startsWorkersWhileBlocked: boolean;
  getCoreCount(): number;
  compileWasm(asset: Asset): Promise<WebAssembly.Module>;
  /** `onExit` is called if the script fails to load, or if the worker crashes or exits later. */
  startWorker(asset: Asset, onExit: (cause: unknown) => void): Promise<WorkerHandle>;
  /** Lets the thread's other tasks run. Unlike a timer, it is not throttled in a hidden tab. */
  yieldToEventLoop(): Promise<void>;
  /** A timer that does not keep a process alive. Returns a function that cancels it. */
  scheduleTimeout(milliseconds: number, action: () => void): () => void;
  /** Listens on a BroadcastChannel, without keeping a process alive. Returns a function that closes it. */
  subscribe(channelName: string, receive: (message: unknown) => void): () => void;
  /** Calls `onReleased` when the worker that holds the lock exits, even without an error event. */
  onLivenessLockReleased(lockName: string, onReleased: () => void): void;

  /** In a worker: holds the lock for the worker's lifetime. Resolves to false if locks are unavailable. */
  acquireLivenessLock(lockName: string): Promise<boolean>;
  /** In a worker: the channel to its parent thread. */
  getParentChannel(): Channel;
  /** In a worker: whether Emscripten started it. */
  isPthread(): boolean;
  /** In a worker: registers a listener for uncaught errors. */
  onUncaughtError(listener: (message: string) => void): void;
}
