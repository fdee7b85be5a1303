// SIGINT during `tabboost train`: the first stops training and saves the partial model, and the second
// aborts.

import { replacesFile } from './output.ts';
import type { Terminal } from './terminal.ts';

const SIGINT_EXIT_CODE = 130;
/** npx forwards the SIGINT that the terminal also sends directly, so one key press can arrive twice. */
const DUPLICATE_SIGNAL_MILLISECONDS = 30;

export class InterruptHandler {
  readonly #controller = new AbortController();
  /** For the training option `stop`. */
  readonly stop: AbortSignal = this.#controller.signal;
  readonly #outputPath: string;
  readonly #terminal: Terminal;
  #phase: 'starting' | 'training' | 'saving' = 'starting';
  #firstSignalTime = 0;

  constructor(outputPath: string, terminal: Terminal) {
    this.#outputPath = outputPath;
    this.#terminal = terminal;
    process.on('SIGINT', () => this.#handleSignal());
  }

  markRoundFinished(): void {
    this.#phase = 'training';
  }

  /** Runs `write`, unless a partial model would replace a file. */
  async saveModel(write: () => Promise<void>): Promise<void> {
    const isPartial = this.stop.aborted;
    if (isPartial) this.#protectExistingFile();
    this.#phase = 'saving';
    await write();
    if (!isPartial) return;
    const destination = this.#outputPath === '-' ? 'standard output' : JSON.stringify(this.#outputPath);
    this.#terminal.printWarning(`tabboost: Saved the model so far to ${destination}.`);
  }

  #handleSignal(): void {
    if (this.stop.aborted) {
      if (performance.now() - this.#firstSignalTime > DUPLICATE_SIGNAL_MILLISECONDS)
        this.#exit('Aborted by a second interrupt.');
      return;
    }
    if (this.#phase === 'starting') this.#exit('Interrupted before the first round. No model was saved.');
    if (this.#phase === 'training') this.#protectExistingFile();
    this.#firstSignalTime = performance.now();
    this.#controller.abort();
    process.exitCode = SIGINT_EXIT_CODE;
    this.#terminal.printWarning('tabboost: Interrupted. Saving the model; interrupt again to abort.');
  }

  #protectExistingFile(): void {
    if (!replacesFile(this.#outputPath)) return;
    const path = JSON.stringify(this.#outputPath);
    this.#exit(`Interrupted. The partial model was not saved, because it would replace ${path}.`);
  }

  #exit(message: string): never {
    this.#terminal.printWarning(`tabboost: ${message}`);
    process.exit(SIGINT_EXIT_CODE);
  }
}
