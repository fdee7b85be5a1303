// Builds an earlier commit into the cache directory, so that it can run beside the working tree.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CommandError, runProgram } from '../../scripts/process.ts';
import { cacheDirectory } from '../../scripts/toolchain.ts';

export interface Baseline {
  /** Abbreviated. */
  commit: string;
  /** Holds the built package, in `dist`. */
  directory: string;
}

function resolveCommit(revision: string): string {
  try {
    const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`];
    return execFileSync('git', args, { encoding: 'utf8' }).trim();
  } catch {
    throw new CommandError(`--baseline must name a commit of this repository, not '${revision}'.`);
  }
}

/** Each commit is built once, by its own scripts. */
export async function buildBaseline(revision: string): Promise<Baseline> {
  const hash = resolveCommit(revision);
  const directory = join(cacheDirectory, 'commits', hash);
  const stamp = join(directory, 'built');
  if (!existsSync(stamp)) {
    console.error(`Building ${revision} in ${directory}. This happens once.`);
    mkdirSync(directory, { recursive: true });
    const archive = execFileSync('git', ['archive', hash], { maxBuffer: 2 ** 30 });
    execFileSync('tar', ['-x', '-C', directory], { input: archive });
    await runProgram('npm', ['--prefix', directory, 'run', 'prepare']);
    writeFileSync(stamp, '');
  }
  return { commit: hash.slice(0, 7), directory };
}
