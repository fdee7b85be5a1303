// The worker that converts between tabboost's model file and other formats.
import createFormatsModule from 'glue:formats';
import type { MainModule } from '../bindings/formats.generated.ts';
import { host } from '../runtime/host.web.ts';
import { instantiateModule } from '../runtime/instantiate.ts';
import { createRpc, markTransferable } from '../runtime/rpc.ts';

export interface FormatsWorkerApi extends Pick<MainModule, 'importModelFile' | 'exportModelFile'> {
  start(module: WebAssembly.Module): Promise<void>;
}

let wasm: MainModule;

createRpc<object, FormatsWorkerApi>(host.getParentChannel(), {
  async start(module) {
    wasm = await instantiateModule(createFormatsModule, module);
  },
  importModelFile: (file) => markTransferable(wasm.importModelFile(file)),
  exportModelFile: (file, format) => markTransferable(wasm.exportModelFile(file, format)),
});
