// Enforces that includes and imports point in one direction. docs/architecture.md explains the layers.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

// An engine directory may include those before it. The siblings may include only the core, not one another.
const CORE_LAYERS = ['base', 'data', 'transform', 'model'];
const SIBLING_LAYERS = ['loss', 'explain', 'formats', 'text'];
const ENGINE_LAYERS = [
  ...CORE_LAYERS,
  ...SIBLING_LAYERS,
  'features',
  'grow',
  'config',
  'learner',
  'boost',
  'ensemble',
  'evaluation',
  'tuning',
  'training',
  'api',
  'wasm',
];

export function mayInclude(file: string, header: string): boolean {
  const layer = file.split('/')[1];
  const [includedLayer] = header.split('/');
  if (includedLayer === 'emscripten' || includedLayer === 'emscripten.h') return layer === 'wasm';
  if (includedLayer === layer || !ENGINE_LAYERS.includes(includedLayer)) return !header.includes('..');
  // A binding may use only the API, apart from error codes and the tokenizer, which has a module of its own.
  if (layer === 'wasm') return ['api', 'base', 'text'].includes(includedLayer);
  if (SIBLING_LAYERS.includes(layer)) return CORE_LAYERS.includes(includedLayer);
  return ENGINE_LAYERS.indexOf(includedLayer) < ENGINE_LAYERS.indexOf(layer);
}

// By relative path. The other directories import `lib` only by its package name.
const IMPORTABLE_DIRECTORIES: Record<string, string[]> = {
  lib: ['lib'],
  ui: ['ui'],
  elements: ['elements', 'ui'],
  app: ['app', 'elements', 'ui'],
};

// A directory of web/lib may import those before it. The files at the top of web/lib are not in a layer.
const LIBRARY_LAYERS = [
  'base',
  'bindings',
  'table',
  'runtime',
  'readers',
  'schema',
  'dataset',
  'roles',
  'encoding',
  'model',
  'training',
  'inspect',
  'evaluation',
  'cli',
];

export function mayImport(file: string, specifier: string): boolean {
  const [, directory, layer] = file.split('/');
  const [topDirectory, importedDirectory, importedLayer] = posix
    .join(posix.dirname(file), specifier)
    .split('/');
  if (topDirectory !== 'web') return true;
  if (!IMPORTABLE_DIRECTORIES[directory].includes(importedDirectory)) return false;
  const layerIndex = directory === 'lib' ? LIBRARY_LAYERS.indexOf(layer) : -1;
  return layerIndex < 0 || LIBRARY_LAYERS.indexOf(importedLayer) <= layerIndex;
}

const RULES = [
  { files: /^engine\/.*\.(cpp|h)$/, imports: /^#include ["<](.+?)[">]/gm, isAllowed: mayInclude },
  { files: /^web\/\w+\/.*\.ts$/, imports: /\b(?:from|import) ?\(?'(\..+?)'/g, isAllowed: mayImport },
];

export function findLayerViolations(files: string[]): string[] {
  return RULES.flatMap((rule) =>
    files
      .filter((file) => rule.files.test(file))
      .flatMap((file) =>
        [...readFileSync(file, 'utf8').matchAll(rule.imports)]
          .filter(([, target]) => !rule.isAllowed(file, target))
          .map(([, target]) => `${file} may not import ${target}`),
      ),
  );
}
