// Imports that the package's build resolves: see scripts/bundle.ts.

/** `asset:NAME.wasm` is a Wasm module; `asset:NAME.worker` is the bundle of the source file `NAME.worker.ts`. */
declare module 'asset:*' {
  const asset: import('./runtime/host.ts').Asset;
  export default asset;
}

/** The factory function that Emscripten generates for the Wasm module of that name. */
declare module 'glue:*' {
  const createModule: import('./runtime/instantiate.ts').ModuleFactory;
  export default createModule;
}

declare module '*?inline' {
  const text: string;
  export default text;
}
