// The entry of every npm script. It installs the npm dependencies, so it cannot use any itself.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const [command, ...args] = process.argv.slice(2);
const root = fileURLToPath(new URL('..', import.meta.url));

// npm also runs "prepare" after a plain install in the checkout, where nobody asked for a build.
const installing = ['install', 'ci'].includes(process.env.npm_command);
if (command === 'prepare' && installing && process.env.INIT_CWD === process.cwd()) process.exit();

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(
    `Building needs Node 20.19 or newer, not ${process.version}. See https://nodejs.org/en/download`,
  );
  process.exit(1);
}

process.chdir(root);
const expectedDependencies = JSON.stringify(JSON.parse(readFileSync('package.json', 'utf8')).devDependencies);
const stamp = 'node_modules/.installed';
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== expectedDependencies) {
  rmSync(stamp, { force: true });
  execSync('npm install --include=dev --ignore-scripts --no-save --no-dry-run --no-global', {
    stdio: ['ignore', process.stderr, process.stderr],
  });
  writeFileSync(stamp, expectedDependencies);
}

(await import('tsx/esm/api')).register({ tsconfig: false });
const { commands } = await import('./commands.ts');
const { CommandError } = await import('./process.ts');
try {
  await commands[command](args);
} catch (error) {
  console.error(error instanceof CommandError ? `\n${error.message}` : error);
  process.exit(1);
}
