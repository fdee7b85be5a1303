import { expect, test } from 'vitest';
import { mayImport, mayInclude } from '../../scripts/layers.ts';

test.for([
  ['engine/grow/grower.cpp', 'features/bins.h', true],
  ['engine/grow/grower.cpp', 'vector', true],
  ['engine/grow/grower.cpp', 'boost/learner.h', false],
  ['engine/grow/grower.cpp', '../boost/learner.h', false],
  ['engine/explain/shap.cpp', 'loss/loss.h', false],
  ['engine/wasm/model.cpp', 'api/model_io.h', true],
  ['engine/wasm/model.cpp', 'model/model.h', false],
  ['engine/model/tree.h', 'emscripten/bind.h', false],
])('%s including %s: %s', ([file, header, allowed]) => expect(mayInclude(file, header)).toBe(allowed));

test.for([
  ['web/app/main.ts', '../elements/index.ts', true],
  ['web/app/site/start.ts', '../../lib/errors.ts', false],
  ['web/lib/index.ts', '../elements/index.ts', false],
  ['web/lib/training/train.ts', '../model/model.ts', true],
  ['web/lib/model/model.ts', '../training/train.ts', false],
])('%s importing %s: %s', ([file, path, allowed]) => expect(mayImport(file, path)).toBe(allowed));
