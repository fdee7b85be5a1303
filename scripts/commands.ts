import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { bundlePackage } from './bundle.ts';
import { buildWasm, testEngine } from './cmake.ts';
import { writeTypeDeclarations } from './declarations.ts';
import { runLinters } from './lint.ts';
import { generateOptions } from './options.ts';
import { runTool } from './process.ts';
import { ensurePeerPython, findChromium } from './toolchain.ts';

const booleanOption = { type: 'boolean' } as const;

async function buildPackage(): Promise<void> {
  await buildWasm(false);
  await generateOptions({ docs: true });
  await bundlePackage(false);
  await writeTypeDeclarations();
}

async function buildAll(): Promise<void> {
  await buildPackage();
  await runTool('vite', ['build', 'web/app']);
}

async function testPeers(): Promise<void> {
  await ensurePeerPython();
  await runTool('vitest', ['run', '--project', 'peers']);
}

export const commands: Record<string, (args: string[]) => Promise<void>> = {
  prepare: buildPackage,

  async build(args) {
    const { values, positionals } = parseArgs({
      args,
      options: { quick: booleanOption, js: booleanOption },
      allowPositionals: true,
    });
    if (values.quick) {
      await buildWasm(true, positionals);
      if (existsSync('build/wasm/engine-threads.js')) await generateOptions();
    }
    await (values.quick || values.js ? bundlePackage(true) : buildAll());
  },

  async start(args) {
    const { port } = parseArgs({ args, options: { port: { type: 'string', default: '5173' } } }).values;
    await buildAll();
    const { preview } = await import('vite');
    const server = await preview({
      root: 'web/app',
      preview: { host: '127.0.0.1', port: Number(port), strictPort: args.length > 0 },
    });
    server.printUrls();
  },

  async test(args) {
    const { full } = parseArgs({ args, options: { full: booleanOption } }).values;
    findChromium();
    await buildAll();
    await testEngine([]);
    await runTool('vitest', ['run', '--project', 'package']);
    await runTool('playwright', ['test', '-c', 'e2e', ...(full ? [] : ['--project', 'quick'])]);
    if (!full) return;
    await testPeers();
    await runTool('vitest', ['run', '--project', 'full', '--no-file-parallelism']);
    await testEngine([], 'address,undefined');
    await testEngine([], 'thread');
  },

  'test-engine'(args) {
    const options = { sanitize: { type: 'string' } } as const;
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    return testEngine(positionals, values.sanitize);
  },

  async 'test-peers'() {
    await buildPackage();
    await testPeers();
  },

  async lint(args) {
    const options = { fix: booleanOption, 'no-tidy': booleanOption };
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    // The sources import generated types and headers.
    if (!['web/lib/options.generated.ts', 'web/lib/bindings', 'build/wasm/generated'].every(existsSync))
      await commands.build(['--quick']);
    await runLinters(positionals, { fix: values.fix, tidy: !values['no-tidy'] });
  },

  async bench(args) {
    if (!args.includes('--no-build') && !args.includes('--help')) await buildPackage();
    await (await import('../bench/main.ts')).main(args);
  },
};
