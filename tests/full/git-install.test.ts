import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createEmptyProject, runCommand } from '../support/install.ts';

test('an install from a git URL builds the last commit, and trains on a CSV', async () => {
  const directory = createEmptyProject();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const commit = (await runCommand('.', 'git', ['rev-parse', 'HEAD'])).trim();
  await runCommand(directory, 'npm', ['install', `git+file://${process.cwd()}#${commit}`]);
  const script =
    "require('tabboost').train('iris.csv', { target: 'species' }).then((model) => console.log(model.classes.length))";
  expect(await runCommand(directory, process.execPath, ['-e', script])).toBe('3\n');
});
