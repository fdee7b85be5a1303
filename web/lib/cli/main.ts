#!/usr/bin/env node
import { version } from '../../../package.json';
import { formatSuggestion } from '../base/suggestions.ts';
import { TabboostError } from '../errors.ts';
import { COMMANDS } from './commands.ts';
import { createUsageError, parseFlags } from './flags.ts';
import { formatCommandHelp, formatGeneralHelp } from './help.ts';
import { writeStandardOutput } from './output.ts';
import { escapeControlCharacters, Terminal } from './terminal.ts';

const HELP_FLAGS = ['--help', '-h'];

async function main([name, ...args]: string[]): Promise<void> {
  if (name === '--version' || name === '-v') return writeStandardOutput([`${version}\n`]);
  if (name === 'help' && args.length) return main([args[0], '--help']);
  if (name === 'help' || HELP_FLAGS.includes(name)) return writeStandardOutput([formatGeneralHelp(COMMANDS)]);
  if (!Object.hasOwn(COMMANDS, name)) {
    const reason =
      name === undefined ? 'A command is needed.' : `There is no command ${JSON.stringify(name)}.`;
    throw createUsageError(
      `${reason} ${formatSuggestion(name ?? '', Object.keys(COMMANDS))} See tabboost --help.`,
    );
  }
  const command = COMMANDS[name];
  if (args.some((arg) => HELP_FLAGS.includes(arg)))
    return writeStandardOutput([formatCommandHelp(name, command)]);
  const { values, positionals } = parseFlags(args, command.flags);
  if (positionals.length !== command.operands.length) {
    const detail = positionals.length
      ? `It was given: ${positionals.join(' ')}`
      : `See tabboost ${name} --help.`;
    throw createUsageError(`${name} takes ${command.operands.join(' and ')}. ${detail}`);
  }
  const terminal = new Terminal(values.quiet === true);
  await command.run(positionals, values, terminal).finally(() => terminal.clearProgress());
}

main(process.argv.slice(2)).catch((error) => {
  if (!(error instanceof TabboostError)) throw error;
  // Replaces the API option's name at the end of the message with its flag.
  const message =
    error.code === 'DATA_MISMATCH'
      ? error.message.replace(/allowMismatch\.$/, '--allow-mismatch.')
      : error.message;
  process.stderr.write(`tabboost: ${escapeControlCharacters(message)} [${error.code}]\n`);
  process.exitCode = 1;
});
