// Compilers, C++ libraries and the peer libraries are installed from conda-forge into the user's cache
// directory, which every clone and every install from a git URL shares.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { CommandError, type Environment, findProgram, repositoryRoot, runProgram } from './process.ts';

export const cacheDirectory = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tabboost');

const compilerPackages = [
  'emscripten=4.0.9',
  'clangxx=21.1.8',
  'xsimd=14.2.0',
  'fast_float=8.1.0',
  'nlohmann_json=3.12.0',
  'catch2=3.16.0',
  'cmake',
  'ninja',
];

const peerPackages = [
  'python=3.11',
  'lightgbm=4.7.0=cpu*',
  'py-xgboost=3.4.2=cpu*',
  'catboost=1.2.10',
  'scikit-learn=1.9.1',
  'pandas',
  'onnxruntime',
];

const micromamba = process.env.MAMBA_EXE ?? findProgram('micromamba');

function isInstalled(prefix: string, spec: string): boolean {
  const records = join(prefix, 'conda-meta');
  const [name, version = ''] = spec.split('=');
  const record = new RegExp(`^${name}-(?=\\d)${version}`);
  return existsSync(records) && readdirSync(records).some((file) => record.test(file));
}

/** Returns the prefix of a conda environment, after installing any missing packages. */
async function ensureEnvironment(name: string, specs: string[]): Promise<string> {
  const prefix = join(cacheDirectory, name);
  const missing = specs.filter((spec) => !isInstalled(prefix, spec));
  if (missing.length === 0) return prefix;
  if (!micromamba) {
    throw new CommandError(
      `micromamba is needed to install ${missing.join(', ')}.\n` +
        'Install it with "brew install micromamba", or with: "$SHELL" <(curl -L micro.mamba.pm/install.sh)\n' +
        'See https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
    );
  }
  console.error(`Installing ${missing.join(', ')} into ${prefix}. This happens once.`);
  const action = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  await runProgram(micromamba, [
    action,
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...specs,
  ]);
  return prefix;
}

export interface Toolchain {
  env: Environment;
  /** For configuring a native build. */
  nativeOptions: string[];
}

function checkSystemEmscripten(): void {
  const version = execFileSync('emcc', ['-dumpversion'], { encoding: 'utf8' }).trim();
  if (Number.parseInt(version, 10) < 4) {
    throw new CommandError(
      `Emscripten ${version} is too old. Install 4.0.9, or install micromamba to have it fetched.`,
    );
  }
  if (!findProgram('cmake')) throw new CommandError('CMake is needed: see https://cmake.org/download/');
}

/** Named by the hash of the script that fills it, so that a changed script gets an empty cache. */
function getEmscriptenCache(): string {
  const script = readFileSync(join(repositoryRoot, 'cmake/build_system_libraries.py'));
  return join(cacheDirectory, `emscripten-${createHash('sha256').update(script).digest('hex').slice(0, 12)}`);
}

/** The pinned toolchain or, without micromamba, the Emscripten on PATH. */
export async function ensureToolchain(): Promise<Toolchain> {
  const ccache = findProgram('ccache');
  const env: Environment = {
    EM_COMPILER_WRAPPER: ccache,
    CCACHE_BASEDIR: repositoryRoot,
    CCACHE_NOHASHDIR: '1',
    // On a miss, ccache would otherwise also run the preprocessor.
    CCACHE_DEPEND: '1',
  };
  const nativeOptions = ccache ? [`-DCMAKE_CXX_COMPILER_LAUNCHER=${ccache}`] : [];
  if (!micromamba && findProgram('emcc')) {
    checkSystemEmscripten();
    return { env, nativeOptions };
  }
  const prefix = await ensureEnvironment('toolchain', compilerPackages);
  return {
    env: {
      ...env,
      PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter),
      CMAKE_GENERATOR: 'Ninja',
      TABBOOST_LIBRARIES: prefix,
      EM_CACHE: getEmscriptenCache(),
      // conda-forge's Emscripten brings a Binaryen that is too old for its optimised links.
      EM_BINARYEN_ROOT: await ensureEnvironment('binaryen', ['binaryen=121']),
    },
    nativeOptions: [...nativeOptions, `-DCMAKE_CXX_COMPILER=${join(prefix, 'bin/clang++')}`],
  };
}

/** Returns the directory that holds clang-format and clang-tidy. */
export async function ensureClangTools(): Promise<string> {
  return join(await ensureEnvironment('toolchain', [...compilerPackages, 'clang-tools=21.1.8']), 'bin');
}

/** A Python that has LightGBM, XGBoost, CatBoost, scikit-learn and ONNX Runtime. */
export async function ensurePeerPython(): Promise<string> {
  return join(await ensureEnvironment('peers', peerPackages), 'bin/python');
}

/** A Python for the peers' distributed trainers, whose saved models the importers are tested on. */
export async function ensureDaskPython(): Promise<string> {
  const sharedPackages = peerPackages.filter((spec) => !/^(catboost|onnxruntime)/.test(spec));
  return join(
    await ensureEnvironment('dask', [...sharedPackages, 'dask-core', 'distributed', 'pyarrow']),
    'bin/python',
  );
}

export async function ensureLatestNode(): Promise<string> {
  return join(await ensureEnvironment('toolchain', [...compilerPackages, 'nodejs=26']), 'bin/node');
}

export async function ensureDeno(): Promise<string> {
  return join(await ensureEnvironment('deno', ['deno=2.8.0']), 'bin/deno');
}

export function findChromium(): string {
  const macOsPath = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  const path =
    process.env.CHROMIUM ??
    findProgram('chromium', 'chromium-browser', 'google-chrome') ??
    (existsSync(macOsPath) ? macOsPath : undefined);
  if (path) return path;
  throw new CommandError(
    'The browser tests need Chromium. Install it ("sudo apt-get install chromium"), or set CHROMIUM to its path.',
  );
}
