import wasm from 'asset:inspect.wasm';
import type { MainModule as InspectModule } from '../bindings/inspect.generated.ts';
import { compileModule, createLoadError, instantiateModule } from '../runtime/instantiate.ts';
import { memoizeAsync } from '../runtime/memoize.ts';

/** Loads the inspect Wasm module on first use. After a failure, the next call retries. */
export const loadInspectModule = /* @__PURE__ */ memoizeAsync(async (): Promise<InspectModule> => {
  const [glue, module] = await Promise.all([
    import('glue:inspect').catch((cause) => Promise.reject(createLoadError(cause))),
    compileModule(wasm),
  ]);
  return instantiateModule<InspectModule>(glue.default, module);
});
