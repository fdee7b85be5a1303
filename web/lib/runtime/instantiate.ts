import { TabboostError } from '../errors.ts';
import type { Asset } from './host.ts';
import { host } from './host.web.ts';

export type ModuleFactory = (moduleOverrides: object) => Promise<unknown>;

export function createLoadError(cause: unknown): TabboostError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new TabboostError(
    'LOAD_FAILED',
    `tabboost could not load its engine: ${reason}. The files in tabboost/dist/assets must be served with the package.`,
    { cause },
  );
}

const compiledModules = new Map<Asset, Promise<WebAssembly.Module>>();

/** Compiles a Wasm module once. After a failure, the next call retries. */
export function compileModule(asset: Asset): Promise<WebAssembly.Module> {
  const module =
    compiledModules.get(asset) ??
    host.compileWasm(asset).catch((cause) => {
      compiledModules.delete(asset);
      throw createLoadError(cause);
    });
  compiledModules.set(asset, module);
  return module;
}

/** Instantiates an Emscripten module on this thread. Its bound functions throw TabboostErrors through `raise`. */
export function instantiateModule<Bindings>(
  createModule: ModuleFactory,
  module: WebAssembly.Module,
  moduleOverrides = {},
): Promise<Bindings> {
  return new Promise((resolve, reject) => {
    const rejectLoad = (cause: unknown): void => reject(createLoadError(cause));
    createModule({
      ...moduleOverrides,
      instantiateWasm(imports: WebAssembly.Imports, receive: (...args: unknown[]) => void) {
        WebAssembly.instantiate(module, imports)
          .then((instance) => receive(instance, module))
          .catch(rejectLoad);
      },
      raise({ code, message }: { code: string; message: string }) {
        throw new TabboostError(code, message);
      },
    }).then((bindings) => resolve(bindings as Bindings), rejectLoad);
  });
}
