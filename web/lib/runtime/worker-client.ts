import type { BirpcReturn } from 'birpc';
import { TabboostError } from '../errors.ts';
import type { Asset, WorkerHandle } from './host.ts';
import { host } from './host.web.ts';
import { createLoadError } from './instantiate.ts';
import { createRpc } from './rpc.ts';

export interface WorkerClientOptions<Local> {
  /** The functions that the worker may call. */
  functions?: Local;
  /** Maps an unexpected exit of the worker to an error. The default is LOAD_FAILED. */
  createExitError?: (cause: unknown) => TabboostError;
  /** Called once, however the client is closed. */
  onClose?: (reason: TabboostError) => void;
}

/**
 * The lifecycle of one worker: startup, RPC, idle timeout and termination. Calls made during startup are
 * queued. Once the client is closed, pending and later calls fail with `closeReason`.
 */
export class WorkerClient<Remote extends object, Local extends object = object> {
  readonly #rpc: BirpcReturn<Remote, Local>;
  readonly #options: WorkerClientOptions<Local>;
  readonly #queuedMessages: Parameters<WorkerHandle['post']>[] = [];
  #worker?: WorkerHandle;
  #closeReason?: TabboostError;
  #isBusy = true;
  #cancelIdleTimeout?: () => void;

  constructor(script: Asset, options: WorkerClientOptions<Local> = {}) {
    this.#options = options;
    let receive: (message: unknown) => void;
    this.#rpc = createRpc<Remote, Local>(
      {
        post: (...args) => (this.#worker ? this.#worker.post(...args) : this.#queuedMessages.push(args)),
        listen: (listener) => {
          receive = listener;
        },
      },
      options.functions ?? ({} as Local),
    );
    host
      .startWorker(script, (cause) => this.handleWorkerExit(cause))
      .then((worker) => this.#attachWorker(worker, receive))
      .catch((cause) => this.close(createLoadError(cause)));
  }

  /** The worker's functions. Throws `closeReason` if the client is closed. */
  get rpc(): BirpcReturn<Remote, Local> {
    if (this.#closeReason) throw this.#closeReason;
    return this.#rpc;
  }

  get closeReason(): TabboostError | undefined {
    return this.#closeReason;
  }

  /** The initial state: the worker keeps a Node process alive, and has no timeout. */
  markBusy(): void {
    this.#setBusy(true);
  }

  /** Lets a Node process exit. With `timeoutMs`, closes the client unless it is marked busy by then. */
  markIdle(timeoutMs?: number): void {
    this.#setBusy(false);
    if (timeoutMs !== undefined && !this.#closeReason)
      this.#cancelIdleTimeout = host.scheduleTimeout(timeoutMs, () => this.close());
  }

  /** Also for a crash that the host does not report as the worker's exit. */
  handleWorkerExit(cause: unknown): void {
    if (!this.#closeReason) this.close((this.#options.createExitError ?? createLoadError)(cause));
  }

  /** Terminates the worker. */
  close(reason = new TabboostError('ABORTED', 'The worker was terminated.')): void {
    if (this.#closeReason) return;
    this.#closeReason = reason;
    this.#cancelIdleTimeout?.();
    this.#worker?.terminate();
    this.#rpc.$rejectPendingCalls(({ reject }) => reject(reason));
    this.#rpc.$close();
    this.#options.onClose?.(reason);
  }

  #setBusy(isBusy: boolean): void {
    this.#cancelIdleTimeout?.();
    this.#isBusy = isBusy;
    if (!this.#closeReason) this.#worker?.setKeepAlive(isBusy);
  }

  #attachWorker(worker: WorkerHandle, receive: (message: unknown) => void): void {
    if (this.#closeReason) {
      worker.terminate();
      return;
    }
    this.#worker = worker;
    // In Node, adding a listener makes the worker keep the process alive, so it comes first.
    worker.listen(receive);
    worker.setKeepAlive(this.#isBusy);
    for (const args of this.#queuedMessages.splice(0)) worker.post(...args);
  }
}
