// The worker operations that all kinds of job share.
import type { DataBuffer, SteppedComputation } from '../bindings/engine.generated.ts';
import type { JobScope } from './engine-protocol.ts';

/** How long the worker computes before it checks for messages, such as an abort. */
export const TIME_SLICE_MS = 30;

export const coreOperations = {
  writeToBuffer({ wasm }: JobScope, buffer: DataBuffer, offset: number, bytes: Uint8Array): void {
    wasm.getBufferView(buffer).set(bytes, offset);
  },

  copyToNewBuffer({ wasm }: JobScope, bytes: Uint8Array): DataBuffer {
    const buffer = wasm.createDataBuffer(bytes.length);
    wasm.getBufferView(buffer).set(bytes);
    return buffer;
  },

  async runToCompletion(scope: JobScope, computation: SteppedComputation): Promise<void> {
    let deadline = performance.now() + TIME_SLICE_MS;
    while (scope.wasm.step(computation)) {
      if (performance.now() < deadline) continue;
      await scope.yieldToEventLoop();
      deadline = performance.now() + TIME_SLICE_MS;
    }
  },
};
