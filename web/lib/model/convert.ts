import wasm from 'asset:formats.wasm';
import workerScript from 'asset:formats.worker';
import { compileModule } from '../runtime/instantiate.ts';
import { WorkerClient } from '../runtime/worker-client.ts';
import type { FormatsWorkerApi } from './formats.worker.ts';

/** Runs one conversion in its own worker, whose termination releases all of its memory. */
export async function runConversion<Result>(
  conversion: (formats: WorkerClient<FormatsWorkerApi>['rpc']) => Promise<Result>,
): Promise<Result> {
  const module = await compileModule(wasm);
  const client = new WorkerClient<FormatsWorkerApi>(workerScript);
  try {
    await client.rpc.start(module);
    return await conversion(client.rpc);
  } finally {
    client.close();
  }
}
