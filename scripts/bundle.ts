// Bundles the package. It has no dependencies at run time, so that a plain script tag can load it.
//
//   dist/assets   Wasm modules and worker scripts
//   dist/node     for Node
//   dist/web      for browsers, and for production builds of bundlers that carry `new URL(…, import.meta.url)`
//   dist/inline   for other bundlers, and for development: the assets are inside the code. The development
//                 server of Vite 5 to 7 pre-bundles a dependency into another directory, without its assets
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { wasmDirectory } from './cmake.ts';
import { writeNotices } from './notices.ts';
import { repositoryRoot } from './process.ts';

type BundleTarget = 'node' | 'web' | 'inline';

const assetDirectory = join(repositoryRoot, 'dist/assets');

const entryPoints = {
  index: 'web/lib/index.ts',
  predict: 'web/lib/predict.ts',
  elements: 'web/elements/index.ts',
};

function getAssetFileName(name: string, target: BundleTarget): string {
  if (!name.endsWith('.worker')) return name;
  return target === 'node' ? `${name}.cjs` : `${name}.js`;
}

function createAssetModule(name: string, target: BundleTarget): string {
  const file = getAssetFileName(name, target);
  return target === 'inline'
    ? `export default async () => (await import('bytes:${file}')).default;`
    : `export default new URL('../assets/${file}', import.meta.url);`;
}

/** Resolves the imports that web/lib/modules.d.ts declares, and replaces NAME.web.ts with NAME.node.ts. */
function createImportPlugin(target: BundleTarget, quick: boolean): Plugin {
  const readAsset = (path: string): Buffer | string => (quick && !existsSync(path) ? '' : readFileSync(path));
  return {
    name: 'tabboost',
    setup({ onResolve, onLoad, resolve }) {
      onResolve({ filter: /^(asset|glue|bytes):/ }, ({ path }) => {
        const [namespace, name] = path.split(':');
        return { namespace, path: name };
      });
      onLoad({ filter: /./, namespace: 'asset' }, ({ path }) => ({
        contents: createAssetModule(path, target),
      }));
      onLoad({ filter: /./, namespace: 'bytes' }, ({ path }) => ({
        contents: readAsset(join(assetDirectory, path)),
        loader: 'binary',
      }));
      onLoad({ filter: /./, namespace: 'glue' }, ({ path }) => ({
        contents: readAsset(join(repositoryRoot, wasmDirectory, `${path}.js`)),
      }));

      onResolve({ filter: /\?inline$/ }, async ({ path, resolveDir, kind }) => ({
        path: (await resolve(path.replace('?inline', ''), { resolveDir, kind })).path,
      }));
      onResolve({ filter: /\.web(\.[jt]s)?$/ }, ({ path, resolveDir }) =>
        target === 'node'
          ? { path: join(resolveDir, path.replace(/\.web(\.[jt]s)?$/, '.node.ts')) }
          : undefined,
      );
    },
  };
}

function getCommonOptions(target: BundleTarget, quick: boolean): BuildOptions {
  return {
    absWorkingDir: repositoryRoot,
    bundle: true,
    platform: target === 'node' ? 'node' : 'browser',
    mainFields: target === 'node' ? ['module', 'main'] : undefined,
    target: 'es2022',
    minify: !quick && target !== 'node',
    loader: { '.css': 'text' },
    plugins: [createImportPlugin(target, quick)],
    metafile: true,
    logLevel: 'warning',
  };
}

/** Each worker is one classic script, so a bundler only has to copy it, and it can be loaded from a blob. */
function getWorkerOptions(target: 'node' | 'web', quick: boolean): BuildOptions[] {
  const sources = readdirSync(join(repositoryRoot, 'web/lib'), { recursive: true, encoding: 'utf8' });
  return sources
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => ({
      ...getCommonOptions(target, quick),
      entryPoints: [join('web/lib', file)],
      outfile: join(assetDirectory, getAssetFileName(basename(file, '.ts'), target)),
      format: target === 'node' ? 'cjs' : 'iife',
      // Emscripten's glue asks for these only when it finds itself in Node.
      external: ['fs', 'path', 'os', 'util', 'crypto', 'perf_hooks', 'worker_threads'],
    }));
}

function getModuleOptions(target: BundleTarget, quick: boolean): BuildOptions {
  const options: BuildOptions = {
    ...getCommonOptions(target, quick),
    entryPoints,
    outdir: `dist/${target}`,
    format: 'esm',
    splitting: true,
  };
  if (target !== 'node') return options;
  return {
    ...options,
    entryPoints: { ...entryPoints, cli: 'web/lib/cli/main.ts' },
    // Bundled CommonJS libraries still require Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  };
}

/** For loaders that cannot require an ES module. */
function getCommonJsOptions(): BuildOptions {
  return {
    ...getCommonOptions('node', false),
    entryPoints,
    outdir: 'dist/node',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    minify: true,
    define: { 'import.meta.url': 'moduleUrl' },
    banner: { js: "'use strict'; const moduleUrl = require('node:url').pathToFileURL(__filename);" },
  };
}

/** A quick bundle is not minified, and has only the targets that the tests and the site use. */
export async function bundlePackage(quick: boolean): Promise<void> {
  for (const directory of ['assets', 'node', 'web', 'inline']) {
    rmSync(join(repositoryRoot, 'dist', directory), { recursive: true, force: true });
  }
  for (const file of readdirSync(join(repositoryRoot, wasmDirectory)).filter((name) =>
    name.endsWith('.wasm'),
  )) {
    cpSync(join(repositoryRoot, wasmDirectory, file), join(assetDirectory, file));
  }
  const buildAll = (optionSets: BuildOptions[]) => Promise.all(optionSets.map((options) => build(options)));
  const results = await buildAll([
    ...getWorkerOptions('node', quick),
    ...getWorkerOptions('web', quick),
    getModuleOptions('node', quick),
    getModuleOptions('web', quick),
  ]);
  if (quick) return;
  await buildAll([getModuleOptions('inline', false), getCommonJsOptions()]);
  writeNotices(results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})));
}
