// Generates the TypeScript option types and docs/options.md from the engine's option table.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import type { OptionSpec } from '../web/lib/option-spec.ts';
import { wasmDirectory } from './cmake.ts';
import { repositoryRoot } from './process.ts';

/** The result of `describeOptions` in engine/config/config_writer.h. */
interface OptionsDescription {
  options: OptionSpec[];
  /** Values that TypeScript needs before the engine has loaded. */
  constants: Record<string, number>;
}

/** Runs the built engine, whose glue is CommonJS in a package of ES modules. */
async function readDescription(): Promise<OptionsDescription> {
  const file = join(repositoryRoot, wasmDirectory, 'engine-threads.js');
  const module = { exports: {} as (settings: object) => Promise<{ describeOptions(): string }> };
  const globals = {
    module,
    exports: {},
    require: createRequire(file),
    __filename: file,
    __dirname: join(file, '..'),
  };
  compileFunction(readFileSync(file, 'utf8'), Object.keys(globals))(...Object.values(globals));
  return JSON.parse((await module.exports({})).describeOptions());
}

const TYPE_NAMES: Record<OptionSpec['type'], string> = {
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
  choice: '',
  name: 'string',
  names: 'string | readonly string[]',
  column: 'string',
  columns: 'string | readonly string[]',
  numbers: 'number | readonly number[]',
  map: 'Record<string, number>',
  columnSets: 'readonly (readonly string[])[]',
  host: 'unknown',
};

function renderField({ name, type, help, choices = [], orFalse }: OptionSpec): string {
  const union = [TYPE_NAMES[type], ...choices.map((choice) => `'${choice}'`), orFalse && 'false'];
  return `  /** ${help} */\n  ${name}?: ${union.filter(Boolean).join(' | ')};`;
}

function renderModule({ options: table, constants }: OptionsDescription): string {
  const declarations = Object.entries(constants).map(([name, value]) => `export const ${name} = ${value};`);
  return `// Generated from engine/config/option_table.cpp by the build.
import type { OptionSpec } from './option-spec.ts';

export interface EngineOptions {
${table.map(renderField).join('\n')}
}

export const optionTable: readonly OptionSpec[] = ${JSON.stringify(table, null, 2)};

${declarations.join('\n')}
`;
}

function renderReference(table: OptionSpec[]): string {
  const renderRow = ({ name, allowed, help, aliases }: OptionSpec): string => {
    const values = allowed ?? 'see [the npm guide](npm.md)';
    return `| \`${name}\` | ${values} | ${help} | ${aliases.map((alias) => `\`${alias}\``).join(', ')} |`;
  };
  const sections = [...new Set(table.map(({ group }) => group))].map((title) => {
    const rows = table.filter(({ group }) => group === title).map(renderRow);
    return [
      `## ${title}\n`,
      '| Option | Values | Description | Names in other libraries |',
      '| --- | --- | --- | --- |',
      ...rows,
    ].join('\n');
  });
  return `<!-- Generated from engine/config/option_table.cpp by npm run build. -->
# Options

An unset option gets its value from the preset or, without one, from the dataset's statistics; \`model.params\` lists
every value in effect. An explicit option always takes precedence. Other libraries' names are rejected with an error
that suggests ours. On the command line, \`learningRate\` is \`--learning-rate\`.

${sections.join('\n\n')}
`;
}

export async function generateOptions({ docs = false } = {}): Promise<void> {
  const description = await readDescription();
  writeFileSync(join(repositoryRoot, 'web/lib/options.generated.ts'), renderModule(description));
  if (docs) writeFileSync(join(repositoryRoot, 'docs/options.md'), renderReference(description.options));
}
