// Appended to the threaded engine's glue. EXPORTED_RUNTIME_METHODS would do the same, but --emit-tsd then runs
// tsc with an option that TypeScript 7 has removed.
Module.PThread = PThread;
