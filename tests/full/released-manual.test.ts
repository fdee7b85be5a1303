// A program that follows the manual of a release keeps working.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { listExamples, runExamples } from '../support/examples.ts';
import { createInstalledProject } from '../support/install.ts';

const RELEASE = '227d61f';
const runGit = (...args: string[]) => execFileSync('git', args, { encoding: 'utf8' });
const pages = runGit('ls-tree', '-r', '--name-only', RELEASE)
  .match(/.*\.md$/gm)
  .map((file) => ({ file, examples: listExamples(runGit('show', `${RELEASE}:${file}`)) }))
  .filter(({ examples }) => examples.length > 0);

const installed = await createInstalledProject();
afterAll(() => rmSync(installed.directory, { recursive: true }));

test('the released README has examples', () => expect(pages.map(({ file }) => file)).toContain('README.md'));

test.for(pages)(`the examples in $file of ${RELEASE} run`, ({ examples }) =>
  runExamples(examples, installed.directory),
);
