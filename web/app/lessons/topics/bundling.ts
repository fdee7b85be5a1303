import { html, svg, type TemplateResult } from 'lit';
import { type BundlesInspection, inspectBundles } from 'tabboost';
import { getSeriesColor } from '../../../ui/charts/palette.ts';
import {
  computeSum,
  createArray,
  createRange,
  createSeedButton,
  createSlider,
  type Lesson,
  Random,
  renderFormula,
  renderLab,
} from '../shell/toolkit.ts';

const ROW_COUNT = 24;
const NONZEROS_PER_COLUMN = 3;
const COLUMN_NAMES = [...'ABCDEFGH'];

/** A feature bundle, or a single unbundled column. */
interface StoredColumn {
  members: number[];
  offsets: number[];
  bins: ArrayLike<number>;
}

interface BundlingState {
  columns: number[][];
  inspection: BundlesInspection;
  storedColumns: StoredColumn[];
  /** The columns that the greedy algorithm has processed so far. */
  assignedColumns: number[];
}

function generateSparseColumn(random: Random): number[] {
  const column = createArray(ROW_COUNT, () => 0);
  while (column.filter(Boolean).length < NONZEROS_PER_COLUMN)
    column[random.nextInteger(ROW_COUNT)] = 1 + random.nextInteger(3);
  return column;
}

function getStoredColumns({ order, bundles, bins }: BundlesInspection): StoredColumn[] {
  return [...order].flatMap((column): StoredColumn[] => {
    const bundle = bundles.find(({ members }) => members.includes(column));
    if (!bundle) return [{ members: [column], offsets: [0], bins: bins[column] }];
    return bundle.members[0] === column
      ? [{ members: [...bundle.members], offsets: [...bundle.offsets], bins: bundle.bins }]
      : [];
  });
}

function getBundleIndex({ storedColumns }: BundlingState, column: number): number {
  return storedColumns.findIndex(({ members }) => members.includes(column));
}

function getColumnColor(state: BundlingState, column: number): string {
  const color = state.assignedColumns.includes(column)
    ? getSeriesColor(getBundleIndex(state, column))
    : 'var(--edge)';
  return `color-mix(in srgb, ${color} 38%, var(--surface))`;
}

function renderConflictGraph(state: BundlingState): TemplateResult {
  const positions = COLUMN_NAMES.map((_, column) => {
    const angle = (2 * Math.PI * column) / COLUMN_NAMES.length;
    return { x: 100 + 80 * Math.sin(angle), y: 100 - 80 * Math.cos(angle) };
  });
  const edges = positions
    .flatMap((from, first) =>
      positions.slice(0, first).map((to, second) => ({
        from,
        to,
        first,
        second,
        conflictCount: state.inspection.conflicts[first][second],
      })),
    )
    .filter(({ conflictCount }) => conflictCount > 0);
  const isBundledTogether = (first: number, second: number): boolean =>
    getBundleIndex(state, first) === getBundleIndex(state, second) &&
    state.assignedColumns.includes(first) &&
    state.assignedColumns.includes(second);
  const conflictText = edges
    .map(({ first, second }) => `${COLUMN_NAMES[second]} and ${COLUMN_NAMES[first]}`)
    .join(', ');
  return html`<svg class="graph" viewBox="0 0 200 200" role="img" aria-label="Columns that clash: ${conflictText}">
    ${edges.map(
      ({ from, to, first, second, conflictCount }) =>
        svg`<line class=${isBundledTogether(first, second) ? 'conflict' : ''} x1=${from.x} y1=${from.y} x2=${to.x} y2=${to.y} stroke-width=${1.3 * conflictCount} />`,
    )}
    ${positions.map(
      ({ x, y }, column) =>
        svg`<circle cx=${x} cy=${y} r="14" style="fill: ${getColumnColor(state, column)}" /><text x=${x} y=${y + 4}>${COLUMN_NAMES[column]}</text>`,
    )}
  </svg>`;
}

function renderBinTable(state: BundlingState): TemplateResult {
  const { columns, inspection, storedColumns, assignedColumns } = state;
  const getNonzeroMember = ({ members }: StoredColumn, row: number): number | undefined =>
    members.find((member) => columns[member][row] !== 0 && assignedColumns.includes(member));
  const renderCell = (column: number | undefined, bin: number, isOverwritten = false): TemplateResult =>
    column === undefined
      ? html`<td></td>`
      : html`<td class=${isOverwritten ? 'conflict' : ''} style="background: ${getColumnColor(state, column)}">${bin}</td>`;
  const renderOriginalCell = (column: number, row: number): TemplateResult =>
    renderCell(
      columns[column][row] === 0 ? undefined : column,
      inspection.bins[column][row],
      assignedColumns.includes(column) &&
        getNonzeroMember(storedColumns[getBundleIndex(state, column)], row) !== column,
    );
  return html`<table class="bins">
    <caption>Bins, before and after. Blank is zero.</caption>
    <tr>
      ${COLUMN_NAMES.map((name) => html`<th scope="col">${name}</th>`)}<td class="gap">→</td>
      ${storedColumns.map((_, bundleIndex) => html`<th scope="col">#${bundleIndex + 1}</th>`)}
    </tr>
    ${createArray(
      ROW_COUNT,
      (row) => html`<tr>
        ${COLUMN_NAMES.map((_, column) => renderOriginalCell(column, row))}<td class="gap"></td>
        ${storedColumns.map((bundle) => renderCell(getNonzeroMember(bundle, row), bundle.bins[row]))}
      </tr>`,
    )}
  </table>`;
}

function renderBundleOffsets({ storedColumns, assignedColumns }: BundlingState): TemplateResult[] {
  return storedColumns.map(({ members, offsets }, bundleIndex) => {
    const parts = members.flatMap((member, memberIndex) =>
      assignedColumns.includes(member) ? [`${COLUMN_NAMES[member]}\u00a0+\u00a0${offsets[memberIndex]}`] : [],
    );
    return html`<p class="hint"><b>#${bundleIndex + 1}</b> ${parts.join(', ') || 'is still empty'}</p>`;
  });
}

export const bundling: Lesson = {
  slug: 'bundling',
  name: 'LightGBM: bundling',
  title: 'LightGBM: bundling sparse columns',
  prose: html`
    <p>Wide tables are often mostly zeros: think of one column for each word, or each city. If two columns are never non-zero in the same row, they can share one column and lose nothing. That is <strong>exclusive feature bundling</strong>.</p>
    <p>To find out which can share, draw the <strong>conflict graph</strong>: a dot for each column, and a line between two that clash in some row. Now <strong>colour</strong> the dots so that no line joins two of a colour. Each colour is a bundle.</p>
    <p>Finding the fewest colours is a famously hard problem, so the method is greedy. It starts with the column that clashes most, and puts each in the first bundle where it fits. Drag “Columns placed” from zero to watch.</p>
    <p>To <strong>merge</strong> a bundle, each member’s bins are shifted by an offset into a range of their own, so a number still says which column it came from. Allow a few clashes and there are fewer bundles, but each clash loses one cell.</p>
  `,
  formulas: html`
    <p>If member j is the one that is non-zero in a row, the bundle stores</p>
    ${renderFormula`\text{offset}_j + \text{bin}_j`} ${renderFormula`\text{offset}_{j+1} = \text{offset}_j + \text{bins in } j`}
    <p>and otherwise 0. Building histograms from whole columns then costs rows × bundles, not rows × columns. (Here a column’s bin 0 is kept for missing values and bin 1 holds its zeros, so the bins that you see start at 2.)</p>
  `,
  citation: 'Ke and others, “LightGBM: A Highly Efficient Gradient Boosting Decision Tree” (2017)',
  lab: renderLab({
    controls: {
      placed: createSlider('Columns placed', COLUMN_NAMES.length, createRange(0, COLUMN_NAMES.length)),
      clashes: createSlider('Clashes allowed', 0, createRange(0, 10)),
      seed: createSeedButton('New table'),
    },
    challenge: {
      task: 'Store all eight columns in two, and lose no more than three cells.',
      explanation:
        'The struck-out cells are the price. On a table of millions of rows, a few lost cells hardly change any split.',
    },
    async run({ placed: assignedCount, clashes: maxConflicts, seed }) {
      const random = new Random(seed);
      const columns = COLUMN_NAMES.map(() => generateSparseColumn(random));
      const inspection = await inspectBundles({ columns, conflictRate: (maxConflicts + 0.5) / ROW_COUNT });
      const state = {
        columns,
        inspection,
        storedColumns: getStoredColumns(inspection),
        assignedColumns: [...inspection.order].slice(0, assignedCount),
      };
      const conflictCount = computeSum(inspection.bundles.map(({ conflicts }) => conflicts));
      return {
        figure: html`<div class="bundles">
          ${renderBinTable(state)}
          <div><b>The conflict graph</b>${renderConflictGraph(state)}${renderBundleOffsets(state)}</div>
        </div>`,
        readouts: [
          ['Columns before', String(COLUMN_NAMES.length)],
          ['Columns after', String(state.storedColumns.length)],
          ['Cells lost', String(conflictCount)],
        ],
        isSolved: state.storedColumns.length <= 2 && conflictCount <= 3,
      };
    },
  }),
};
