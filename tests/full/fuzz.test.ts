// Coverage-guided fuzzing of each model loader, for FUZZ_SECONDS each. A finding is saved in build/fuzz.
import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { runProgram } from '../../scripts/process.ts';
import { ensureToolchain } from '../../scripts/toolchain.ts';

const SECONDS = process.env.FUZZ_SECONDS ?? '30';
const FUZZER = 'build/fuzz/loader_fuzz';
const SEEDS = 'build/fuzz/seeds';
const LOADERS = {
  native: /^(native|ours)-/,
  lightgbm: /^lightgbm/,
  xgboost: /^xgboost/,
  catboost: /^catboost/,
};

beforeAll(async () => {
  const { env, nativeOptions } = await ensureToolchain();
  await runProgram('cmake', ['-S', 'tests/fuzz', '-B', 'build/fuzz', ...nativeOptions], env);
  await runProgram('cmake', ['--build', 'build/fuzz'], env);
  cpSync('tests/fixtures/models', SEEDS, { recursive: true });
  await runProgram(FUZZER, [], { SEED_DIRECTORY: SEEDS });
});

test.each(Object.entries(LOADERS))('the %s loader survives fuzzing', async (loader, pattern) => {
  const corpus = `build/fuzz/corpus/${loader}`;
  mkdirSync(corpus, { recursive: true });
  const seeds = readdirSync(SEEDS).filter((name) => pattern.test(name));
  expect(seeds).not.toEqual([]);
  for (const name of seeds) cpSync(`${SEEDS}/${name}`, `${corpus}/${name}`);
  await runProgram(FUZZER, [
    corpus,
    `-max_total_time=${SECONDS}`,
    '-max_len=8192',
    '-timeout=60',
    '-verbosity=0',
    '-artifact_prefix=build/fuzz/',
  ]);
});
