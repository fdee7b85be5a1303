import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { CommandError } from '../scripts/process.ts';
import { buildBaseline } from './harness/baseline.ts';
import { Bench, type Suite } from './harness/bench.ts';
import { closeChromium } from './harness/runners.ts';

const usage = `npm run bench -- [SUITE[:CASE]]... [options]

  --quick        Smaller data, fewer cases and one run each
  --repeats N    Runs of each timing, of which the median is shown (3)
  --folds N      How many of each public table's five folds to run (5)
  --threads N    Thread count for every contender (2)
  --in LIST      Any of node, chromium, cli, peers (all of them)
  --ours         Short for --in node
  --only REGEX   Only the contenders whose label matches REGEX
  --with JSON    Extra training options for tabboost
  --baseline REV Also run that commit, built once into the cache directory
  --seed N       Seed of the tables that the defaults suite generates (0)
  --no-build     Use the package as it was last built

Suites:`;

async function loadSuites(): Promise<Map<string, Suite>> {
  const suites = new Map<string, Suite>();
  for (const file of readdirSync(new URL('suites', import.meta.url)).filter((name) => name.endsWith('.ts'))) {
    suites.set(file.replace('.ts', ''), (await import(`./suites/${file}`)).default);
  }
  return suites;
}

export async function main(args: string[]): Promise<void> {
  const [booleanOption, stringOption] = [{ type: 'boolean' }, { type: 'string' }] as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      quick: booleanOption,
      repeats: stringOption,
      threads: stringOption,
      folds: stringOption,
      in: stringOption,
      ours: booleanOption,
      only: stringOption,
      with: stringOption,
      baseline: stringOption,
      seed: stringOption,
      'no-build': booleanOption,
      help: booleanOption,
    },
  });
  const suites = await loadSuites();
  const help = [
    usage,
    ...[...suites].map(([name, suite]) => `  ${name.padEnd(15)}${suite.description}`),
  ].join('\n');
  if (values.help) return console.log(help);

  // The reference experiment is the headline, so it comes first.
  const allSuiteNames = [...new Set(['mnist', ...suites.keys()])];
  const selectedSuites = (positionals.length > 0 ? positionals : allSuiteNames).map((name) =>
    name.split(':'),
  );
  if (!selectedSuites.every(([name]) => suites.has(name))) throw new CommandError(help);

  const baseline = values.baseline === undefined ? undefined : await buildBaseline(values.baseline);
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}`);
  mkdirSync('build/bench/results', { recursive: true });
  try {
    for (const [name, cases] of selectedSuites) {
      const bench = new Bench({
        quick: values.quick ?? false,
        repeats: Number(values.repeats ?? (values.quick ? 1 : 3)),
        folds: Number(values.folds ?? (values.quick ? 1 : 5)),
        threads: Number(values.threads ?? 2),
        hosts: (values.in ?? (values.ours ? 'node' : 'node,chromium,cli,peers')).split(','),
        cases: cases?.split(','),
        only: new RegExp(values.only ?? '', 'i'),
        seed: Number(values.seed ?? 0),
        baseline,
        extraOptions: JSON.parse(values.with ?? '{}'),
      });
      await suites.get(name)?.run(bench);
      writeFileSync(`build/bench/results/${name}.md`, bench.markdownReport);
    }
  } finally {
    await closeChromium();
  }
}
