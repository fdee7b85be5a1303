import { html, type TemplateResult } from 'lit';
import { inspectStatistics, type StatisticsInspection } from 'tabboost';
import {
  computeAccuracy,
  createArray,
  createChoice,
  createClassScatter,
  createGrid,
  createSlider,
  formatFixed,
  formatPercent,
  type LabeledMatrix,
  type Lesson,
  predictRawScores,
  Random,
  renderFigure,
  renderFormula,
  renderHeatmap,
  renderLab,
  toLabeledMatrix,
  trainModel,
} from '../shell/toolkit.ts';

const ROW_COUNT = 600;
const MAX_LISTED_ROWS = 6;
const FEATURE_GRID = createGrid(80, 2);

/** The label depends only on `signal`, not on the category. */
function generateRows(random: Random): { signal: number; label: number }[] {
  return createArray(ROW_COUNT, () => random.nextUniform()).map((signal) => ({
    signal,
    label: Number(random.nextUniform() < 1 / (1 + Math.exp(7 * (0.5 - signal)))),
  }));
}

const [trainRows, testRows] = [generateRows(new Random(1)), generateRows(new Random(2))];

/** Jitters the encoded feature, since many rows have the same value and would be overplotted. */
function addJitter(rows: LabeledMatrix): LabeledMatrix {
  const random = new Random(3);
  return {
    ...rows,
    x: rows.x.map((value, index) => (index % 2 === 0 ? value + 0.07 * (random.nextUniform() - 0.5) : value)),
  };
}

function renderCategoryTable(
  { order, ordered, whole }: StatisticsInspection,
  categories: number[],
): TemplateResult {
  const categoryRows = [...order].filter((row) => categories[row] === 0);
  const listed = categoryRows.slice(0, MAX_LISTED_ROWS);
  const renderRow = (name: string, formatCell: (renderRow: number) => string): TemplateResult =>
    html`<tr><th scope="row">${name}</th>${listed.map((rowIndex) => html`<td>${formatCell(rowIndex)}</td>`)}</tr>`;
  return html`<table class="result-table">
    <caption>One shop’s ${categoryRows.length > MAX_LISTED_ROWS ? 'first ' : ''}rows, in the random order</caption>
    ${renderRow('Answer', (rowIndex) => (trainRows[rowIndex].label ? 'yes' : 'no'))}
    ${renderRow('Plain mean', (rowIndex) => formatFixed(whole[rowIndex], 2))} ${renderRow('Ordered', (rowIndex) => formatFixed(ordered[rowIndex], 2))}
  </table>`;
}

export const targetEncoding: Lesson = {
  slug: 'catboost',
  name: 'CatBoost: categories',
  title: 'CatBoost: encoding categories without a leak',
  prose: html`
    <p>Trees compare numbers, so what should they do with a column of a thousand shop names? A tempting answer is <strong>target encoding</strong>: replace each shop by the average answer of its rows.</p>
    <p>But that average includes the row’s own answer. With few rows to a shop, the new column all but spells the answer out. This is a <strong>leak</strong>. Here the shops mean nothing at all, and only the signal (up the picture) matters. Yet the model splits on the shop, shines in training, and fails on new rows.</p>
    <p>Leaving out just the row itself does not cure it. Within a shop, every yes then gets a slightly lower number than every no, and a tree can find that too.</p>
    <p>CatBoost shuffles the rows and pretends that they arrived in that order. Each row’s <strong>ordered statistic</strong> averages only the rows before it, so its own answer stays out, just as for a new row. <em>Ordered boosting</em> applies the same idea to residuals: each comes from a model that has not seen that row.</p>
  `,
  formulas: html`
    <p>Let S be the earlier rows of the same category, and p a prior, here the mean of all answers, which counts as a rows (here 1):</p>
    ${renderFormula`\text{statistic} = \frac{a p + ∑_{j ∈ S} y_j}{a + |S|}`}
    <p>The plain mean takes S to be all the category’s training rows, the row itself among them. A new row always uses all of them, which is safe, as it is not one of them.</p>
  `,
  citation: 'Prokhorenkova and others, “CatBoost: unbiased boosting with categorical features” (2018)',
  lab: renderLab({
    controls: {
      encoding: createChoice('Encoding', { whole: 'Plain mean', ordered: 'Ordered' }),
      size: createSlider('Rows for each shop', 2, [1, 2, 3, 5, 10, 20, 50, 100]),
    },
    challenge: {
      task: 'With only one row for each shop, get at least 75% of the new rows right.',
      explanation:
        'Training accuracy fell, and that is good news: it is now honest. The model went back to the only real signal.',
    },
    async run({ encoding, size: rowsPerCategory }) {
      const categories = createArray(ROW_COUNT, (row) => Math.floor(row / rowsPerCategory));
      const statistics = await inspectStatistics({
        categories,
        targets: trainRows.map(({ label }) => label),
      });
      const toEncodedMatrix = (rows: typeof trainRows, values: Float64Array): LabeledMatrix =>
        toLabeledMatrix(
          rows.map(({ signal, label }, row) => [values[row], signal, label]),
          2,
        );
      const [training, test] = [
        toEncodedMatrix(trainRows, statistics[encoding]),
        toEncodedMatrix(testRows, statistics.whole),
      ];
      const model = await trainModel(training, {
        preset: 'xgboost',
        task: 'binary',
        rounds: 15,
        maxDepth: 2,
      });
      const surface = await predictRawScores(model, FEATURE_GRID);
      const [trainAccuracy, testAccuracy] = [
        await computeAccuracy(model, training),
        await computeAccuracy(model, test),
      ];
      const renderPanel = (title: string, rows: LabeledMatrix): TemplateResult =>
        renderFigure({
          title,
          label: `${title} by their shop’s number and their signal, over the model’s regions`,
          background: renderHeatmap(surface, 3),
          marks: createClassScatter(addJitter(rows), { size: 4.5, opacity: 0.8 }).map((mark, label) => ({
            ...mark,
            name: rows === training ? ['No', 'Yes'][label] : undefined,
          })),
          xLabel: 'Shop’s number (jittered)',
        });
      return {
        figure: html`<div class="side-by-side">${renderPanel('Training', training)}${renderPanel('New rows', test)}</div>`,
        readouts: [
          ['Training rows right', formatPercent(trainAccuracy)],
          ['New rows right', formatPercent(testAccuracy)],
        ],
        details: renderCategoryTable(statistics, categories),
        isSolved: rowsPerCategory === 1 && testAccuracy >= 0.75,
      };
    },
  }),
};
