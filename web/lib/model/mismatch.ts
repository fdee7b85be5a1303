// Decides whether a batch has more unmatched cells than expected from the training data, and reports them.

import { formatCount, formatList, quoteText } from '../base/messages.ts';
import type { UnmatchedCells } from '../encoding/unmatched.ts';
import { TabboostError } from '../errors.ts';
import type { ModelDescription } from './model-description.ts';
import type { MismatchOptions, WithNotes } from './types.ts';

export const MISMATCH_OPTIONS = ['allowMismatch', 'onNote'];

/** A mismatch has odds of at least MIN_ODDS + ODDS_RATIO × the expected odds: 10% where none are expected. */
const MIN_ODDS = 1 / 9;
const ODDS_RATIO = 3;
/** Keeps a few cells in a nearly empty column from failing a large batch. */
const MIN_ROW_FRACTION = 0.01;
/** The binomial test assumes at least this rate, so that up to four cells are never significant. */
const MIN_NULL_RATE = 0.05;
const SIGNIFICANCE_LEVEL = 1e-6;
/** Without a recorded rate, the expected rate rises linearly to 1 at this category count. */
const OPEN_ENDED_CATEGORY_COUNT = 500;
/** For a column that had unparsable strings among its numbers or dates in training, at a rate that was not recorded. */
const UNRECORDED_UNPARSABLE_RATE = 0.5;
const MAX_COLUMNS_DESCRIBED = 3;

function getExpectedRate({ details }: Pick<ModelDescription, 'details'>, { spec }: UnmatchedCells): number {
  if (spec.format.unmatchedRate !== undefined) return spec.format.unmatchedRate;
  if (spec.kind === 'category') return Math.min(1, spec.categories.length / OPEN_ENDED_CATEGORY_COUNT);
  // A version 1 file records such strings only in its notes.
  const hadUnparsableCells = [details.notes]
    .flat()
    .map(String)
    .some((note) => note.startsWith(`${quoteText(spec.name)}: `) && note.includes('read as missing'));
  return hadUnparsableCells ? UNRECORDED_UNPARSABLE_RATE : 0;
}

/** The Chernoff bound on the probability that `trialCount` trials at `nullRate` reach `observedRate`. */
function boundBinomialTail(trialCount: number, observedRate: number, nullRate: number): number {
  if (observedRate <= nullRate) return 1;
  const computeTerm = (p: number, q: number): number => (p > 0 ? p * Math.log(p / q) : 0);
  const divergence = computeTerm(observedRate, nullRate) + computeTerm(1 - observedRate, 1 - nullRate);
  return Math.exp(-trialCount * divergence);
}

function isMismatch(cells: UnmatchedCells, expectedRate: number): boolean {
  const { unmatchedCount, filledCount, rowCount, otherUnit, spec } = cells;
  // A conflicting unit is evidence at any batch size.
  if (otherUnit) return spec.format.unit !== undefined;
  const odds = unmatchedCount / (filledCount - unmatchedCount);
  const nullRate = Math.max(expectedRate, MIN_NULL_RATE);
  return (
    unmatchedCount >= MIN_ROW_FRACTION * rowCount &&
    odds >= MIN_ODDS + (ODDS_RATIO * expectedRate) / (1 - expectedRate) &&
    boundBinomialTail(filledCount, unmatchedCount / filledCount, nullRate) < SIGNIFICANCE_LEVEL
  );
}

function formatPercent(fraction: number): string {
  const percent = 100 * fraction;
  return `${percent >= 1 ? Math.round(percent) : Number(percent.toPrecision(1))}%`;
}

function describeCells(cells: UnmatchedCells): string {
  const { spec, unmatchedCount, filledCount, example, otherUnit } = cells;
  const name = quoteText(spec.name);
  const unitClause = otherUnit && `${name} is in ${quoteText(otherUnit)}, but the model learned it`;
  if (!unmatchedCount) return `${unitClause} without a unit. The unit is ignored.`;
  const subject = unitClause && spec.format.unit ? `${unitClause} in ${quoteText(spec.format.unit)}` : name;
  const unit = spec.format.unit ? ` in ${quoteText(spec.format.unit)}` : '';
  const value = spec.kind === 'category' ? 'an unknown category' : `no readable ${spec.kind}${unit}`;
  if (filledCount === 1) return `${subject}: ${quoteText(example)} is ${value}.`;
  const countText = `${unmatchedCount.toLocaleString('en-US')} of ${formatCount(filledCount, 'filled cell')}`;
  const verb = unmatchedCount === 1 ? 'holds' : 'hold';
  return `${subject}: ${countText} (${formatPercent(unmatchedCount / filledCount)}) ${verb} ${value}, such as ${quoteText(example)}.`;
}

/** Returns one note for each entry of `unmatched`, or throws DATA_MISMATCH unless `allowMismatch` is set. */
export function checkMismatch(
  model: Pick<ModelDescription, 'details'>,
  unmatched: readonly UnmatchedCells[],
  options: MismatchOptions,
): string[] {
  const { allowMismatch, onNote } = options;
  if (typeof (allowMismatch ?? false) !== 'boolean')
    throw new TabboostError(
      'INVALID_OPTION',
      `allowMismatch must be true or false, not ${String(allowMismatch)}.`,
    );
  if (onNote != null && typeof onNote !== 'function')
    throw new TabboostError('INVALID_OPTION', `onNote must be a function, not ${typeof onNote}.`);

  const notes = unmatched.map(
    (cells) => describeCells(cells) + (cells.unmatchedCount ? ' Such cells count as missing.' : ''),
  );
  for (const note of notes) onNote?.(note);
  if (allowMismatch) return notes;
  const mismatches = unmatched.filter((cells) => isMismatch(cells, getExpectedRate(model, cells)));
  if (!mismatches.length) return notes;

  const otherNames = mismatches.slice(MAX_COLUMNS_DESCRIBED).map(({ spec }) => spec.name);
  const sentences = [
    'The data does not match the training data.',
    ...mismatches.slice(0, MAX_COLUMNS_DESCRIBED).map(describeCells),
    ...(otherNames.length ? [`Also affected: ${formatList(otherNames)}.`] : []),
    'Fix the data, or read such cells as missing with allowMismatch.',
  ];
  throw new TabboostError('DATA_MISMATCH', sentences.join(' '));
}

/** The property is not enumerable, so that deep equality and JSON see only the result. */
export function attachNotes<Result extends object>(result: Result, notes: string[]): WithNotes<Result> {
  return Object.defineProperty(result, 'notes', { value: notes }) as WithNotes<Result>;
}
