import type { Command } from './commands.ts';
import { type Flag, toFlagName } from './flags.ts';

const LINE_WIDTH = 100;
const HELP_INDENT = 34;
const PLACEHOLDERS: Record<string, string> = {
  boolean: '',
  integer: 'N',
  number: 'X',
  numbers: 'X,...',
  names: 'NAME,...',
  column: 'COLUMN',
  columns: 'COLUMN,...',
  columnSets: 'COLUMN,...',
  map: 'NAME=VALUE,...',
  file: 'FILE',
  json: 'JSON',
  holdOut: 'HOW',
};

function formatEntry(label: string, text: string): string {
  const lines = text.match(new RegExp(`\\S.{0,${LINE_WIDTH - HELP_INDENT - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  const head = `  ${label}`;
  const start = head.length < HELP_INDENT ? head.padEnd(HELP_INDENT) : `${head}\n${' '.repeat(HELP_INDENT)}`;
  return start + lines.join(`\n${' '.repeat(HELP_INDENT)}`);
}

function formatFlag({ name, type, help, choices, orFalse, group }: Flag): string {
  const negationHelp = orFalse ? ` --no-${toFlagName(name)} turns it off.` : '';
  const negation = type === 'boolean' && group !== 'Output' ? '[no-]' : '';
  const choicesHelp = choices?.length ? ` One of: ${choices.join(' ')}` : '';
  return formatEntry(
    `--${negation}${toFlagName(name)} ${PLACEHOLDERS[type] ?? 'NAME'}`.trimEnd(),
    help + negationHelp + choicesHelp,
  );
}

function formatFlagGroups(flags: Flag[]): string[] {
  return [...new Set(flags.map(({ group }) => group))].map((group) =>
    [`${group}:`, ...flags.filter((flag) => flag.group === group).map(formatFlag)].join('\n'),
  );
}

function formatUsage(name: string, { operands, example }: Command): string {
  return ['tabboost', name, ...operands, example].join(' ');
}

export function formatCommandHelp(name: string, command: Command): string {
  return `${[`Usage: ${formatUsage(name, command)}`, command.summary, ...formatFlagGroups(command.flags)].join('\n\n')}\n`;
}

/** Flags that several commands share are listed once. */
export function formatGeneralHelp(commands: Record<string, Command>): string {
  const lines = Object.entries(commands).map(
    ([name, command]) => `  ${formatUsage(name, command)}\n      ${command.summary}`,
  );
  const shared = commands.train.flags.filter(({ group }) => group !== 'Output');
  const sections = [
    'Gradient-boosted trees for tables.',
    ['Usage:', ...lines].join('\n'),
    'A FILE of - is standard input. tabboost COMMAND --help lists all flags of one command.\nThese are the flags of train; those for reading also serve inspect and predict.',
    ...formatFlagGroups(shared),
  ];
  return `${sections.join('\n\n')}\n`;
}
