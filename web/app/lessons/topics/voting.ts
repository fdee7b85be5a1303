import { html } from 'lit';
import {
  computeMean,
  createArray,
  createLine,
  createRange,
  createScatter,
  createSlider,
  formatIntegerPercent,
  formatPercent,
  type LabeledMatrix,
  type Lesson,
  memoizeLast,
  type Point,
  Random,
  renderFigure,
  renderFormula,
  renderLab,
  renderPlot,
  SINGLE_THREAD,
  toPoints,
  trainModel,
} from '../shell/toolkit.ts';

const MAX_VOTERS = 31;
const ENSEMBLE_SIZES = createRange(1, MAX_VOTERS, 2);
const ROW_COUNT = 2000;
const VISIBLE_ROW_COUNT = 36;

/**
 * Generates one noisy feature per voter. `sharedVariance` is the fraction of the noise variance that all
 * voters share.
 */
function generateVoterData(strength: number, sharedVariance: number, random: Random): LabeledMatrix[] {
  const y = Float64Array.from({ length: ROW_COUNT }, (_, row) => row % 2);
  const common = y.map(
    (label) => (label ? strength : -strength) + Math.sqrt(sharedVariance) * random.nextNormal(),
  );
  return createArray(MAX_VOTERS, () => ({
    x: common.map((value) => value + Math.sqrt(1 - sharedVariance) * random.nextNormal()),
    y,
    columns: 1,
  }));
}

/** Returns a voters × test rows matrix of whether each prediction is correct. */
const evaluateVoters = memoizeLast(async (strength: number, sharedVariance: number) => {
  const random = new Random(2);
  const [trainSets, testSets] = createArray(2, () => generateVoterData(strength, sharedVariance, random));
  const correctness: boolean[][] = [];
  for (const [voter, data] of trainSets.entries()) {
    const model = await trainModel(data, { preset: 'tree', task: 'binary', maxDepth: 1 });
    correctness.push(
      (await model.predict(testSets[voter], SINGLE_THREAD)).map(
        (label, row) => label === testSets[voter].y[row],
      ),
    );
  }
  return correctness;
});

function computeMajorityVote(correctness: boolean[][]): boolean[] {
  return createArray(
    ROW_COUNT,
    (row) => 2 * correctness.filter((isCorrect) => isCorrect[row]).length > correctness.length,
  );
}

const computeAccuracy = (isCorrect: boolean[]): number => computeMean(isCorrect.map(Number));

export const voting: Lesson = {
  slug: 'voting',
  name: 'A majority vote',
  title: 'Why a vote of weak models works',
  prose: html`
    <p>Each voter here is a tree with a single question, and sees only its own faint clue. Alone, it is right about six times in ten. That makes it a <strong>weak learner</strong>: better than a coin, but not by much.</p>
    <p>Now let them vote. The majority is wrong only when most voters are wrong <em>on the same case</em>. If their mistakes fall independently, that grows rarer with every voter you add, and the vote heads towards always being right.</p>
    <p>It stops working in two ways. If the voters <strong>share their mistakes</strong>, the errors line up in columns and outvote the truth together: thirty copies of one opinion are still one opinion. And if the voters are <strong>no better than chance</strong>, there is nothing to add up. Were they worse than chance, a vote would make them worse still.</p>
    <p>So every ensemble needs members that are a little right, and wrong in different places.</p>
  `,
  formulas: html`
    <p>If n voters (an odd number) are each right with probability p, independently, the majority is right with probability</p>
    ${renderFormula`∑_{k > n/2} \frac{n!}{k! (n − k)!} p^k {(1 − p)}^{n − k}`}
    <p>As n grows, this tends to 1 if p is above ½, and to 0 if p is below. It is known as Condorcet’s jury theorem.</p>
  `,
  citation: 'Dietterich, “Ensemble Methods in Machine Learning” (2000)',
  lab: renderLab({
    controls: {
      voters: createSlider('Voters', 7, ENSEMBLE_SIZES),
      shared: createSlider('Shared noise', 0.3, createRange(0, 1, 0.05), formatIntegerPercent),
      strength: createSlider('Strength of a clue', 0.3, createRange(0, 0.8, 0.05)),
    },
    challenge: {
      task: 'Make the vote at least 90% right, while a single voter stays below 65%.',
      explanation:
        'Numbers alone were not enough: the voters also had to be independent. Bagging, next, is a way to make trees differ.',
    },
    async run({ voters, shared: sharedVariance, strength }) {
      const allVoters = await evaluateVoters(strength, sharedVariance);
      const correctness = allVoters.slice(0, voters);
      const majorityCorrectness = computeMajorityVote(correctness);
      const voterAccuracy = computeMean(correctness.map(computeAccuracy));
      const ensembleAccuracy = computeAccuracy(majorityCorrectness);
      const getCellPoints = (
        matrix: boolean[][],
        expected: boolean,
        getY: (index: number) => number,
      ): Point[] =>
        matrix.flatMap((isCorrect, index) =>
          createArray(VISIBLE_ROW_COUNT, (row): Point => [row, getY(index)]).filter(
            ([row]) => isCorrect[row] === expected,
          ),
        );
      const getAllPoints = (expected: boolean): Point[] => [
        ...getCellPoints(correctness, expected, (index) => 1 - (0.86 * (index + 1)) / (voters + 1)),
        ...getCellPoints([majorityCorrectness], expected, () => 0.06),
      ];
      return {
        figure: html`${renderFigure({
          title: 'A row for each voter, a column for each case',
          label: `The answers of ${voters} voters on ${VISIBLE_ROW_COUNT} cases, and the majority's`,
          x: [-1, VISIBLE_ROW_COUNT],
          height: 290,
          marks: [
            createScatter(getAllPoints(true), { name: 'Right', size: 4, opacity: 0.6 }),
            { shape: 'squares', points: getAllPoints(false), name: 'Wrong', color: 1, size: 6.5 },
            createLine(toPoints([-1, VISIBLE_ROW_COUNT], [0.12, 0.12]), {
              color: 'ink',
              size: 1,
              name: 'Below: the majority',
            }),
          ],
        })}`,
        readouts: [
          ['One voter is right', formatPercent(voterAccuracy)],
          ['The vote is right', formatPercent(ensembleAccuracy)],
        ],
        details: renderPlot({
          series: [
            {
              name: 'The vote',
              points: ENSEMBLE_SIZES.map((size) => [
                size,
                100 * computeAccuracy(computeMajorityVote(allVoters.slice(0, size))),
              ]),
            },
            {
              name: 'One voter',
              points: toPoints([1, MAX_VOTERS], [100 * voterAccuracy, 100 * voterAccuracy]),
              style: 'dashed',
            },
          ],
          marker: { at: [voters, 100 * ensembleAccuracy], label: formatPercent(ensembleAccuracy) },
          xLabel: 'Voters',
          yLabel: `Right on ${ROW_COUNT.toLocaleString('en')} new cases (%)`,
          yRange: [40, 100],
          wholeX: true,
        }),
        isSolved: ensembleAccuracy >= 0.9 && voterAccuracy < 0.65,
      };
    },
  }),
};
