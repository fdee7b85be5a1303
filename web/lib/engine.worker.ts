// The entry point of the engine's worker. Emscripten also runs it in each thread of the pool.
import { modelOperations } from './model/operations.ts';
import { coreOperations } from './runtime/operations.ts';
import { serveEngine } from './runtime/serve.ts';
import { trainingOperations } from './training/operations.ts';

serveEngine({ ...coreOperations, ...modelOperations, ...trainingOperations });
