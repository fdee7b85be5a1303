/**
 * Runs up to `concurrency` tasks at once and keeps at most one pending: a new task replaces it. This
 * coalesces bursts of input, such as a slider drag.
 */
export class CoalescingQueue {
  #pendingTask?: () => Promise<void>;
  #runningCount = 0;

  constructor(readonly concurrency = 1) {}

  get isRunning(): boolean {
    return this.#runningCount > 0;
  }

  get hasPendingTask(): boolean {
    return this.#pendingTask !== undefined;
  }

  /** `task` must handle its own errors. */
  async enqueue(task: () => Promise<void>): Promise<void> {
    this.#pendingTask = task;
    if (this.#runningCount === this.concurrency) return;
    this.#runningCount++;
    while (this.#pendingTask) {
      const nextTask = this.#pendingTask;
      this.#pendingTask = undefined;
      await nextTask();
    }
    this.#runningCount--;
  }
}
