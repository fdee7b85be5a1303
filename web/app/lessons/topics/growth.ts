import { cluster, hierarchy } from 'd3-hierarchy';
import { html, type TemplateResult } from 'lit';
import type { TreeNode } from 'tabboost';
import { formatCount } from '../../../ui/utils/format.ts';
import {
  computeAccuracy,
  createChoice,
  createClassScatter,
  createGrid,
  createRange,
  createScatter,
  createSegments,
  createSlider,
  formatPercent,
  generateClassificationData,
  type LabeledMatrix,
  type Lesson,
  type Point,
  Random,
  renderFigure,
  renderFormula,
  renderHeatmap,
  renderLab,
  SINGLE_THREAD,
  trainModel,
} from '../shell/toolkit.ts';

const GROWTH_POLICIES = { levelwise: 'Level-wise', leafwise: 'Leaf-wise', oblivious: 'Oblivious' };
type GrowthPolicy = keyof typeof GROWTH_POLICIES;

const FEATURE_GRID = createGrid(100, 2);
const MAX_OBLIVIOUS_DEPTH = 5;

async function growTree(rows: LabeledMatrix, growth: GrowthPolicy, maxLeaves: number) {
  const maxDepth = growth === 'oblivious' && MAX_OBLIVIOUS_DEPTH;
  const model = await trainModel(rows, {
    preset: 'tree',
    task: 'binary',
    splits: 'histogram',
    growth,
    maxLeaves,
    maxDepth,
  });
  const getChildren = (node: TreeNode) => (node.kind === 'split' ? [node.left, node.right] : undefined);
  const root = cluster<TreeNode>().separation(() => 1)(hierarchy((await model.tree()).root, getChildren));
  const probabilities = await model.predictProba(FEATURE_GRID, SINGLE_THREAD);
  return {
    name: GROWTH_POLICIES[growth],
    root,
    surface: probabilities.filter((_, index) => index % 2 === 1).map((probability) => probability - 0.5),
    accuracy: await computeAccuracy(model, rows),
    distinctSplitCount: new Set(
      root.descendants().flatMap(({ data }) => (data.kind === 'split' ? [data.question] : [])),
    ).size,
  };
}

function renderPolicyColumn(
  tree: Awaited<ReturnType<typeof growTree>>,
  rows: LabeledMatrix,
  maxDepth: number,
): TemplateResult {
  const { name, root, surface, distinctSplitCount } = tree;
  const getNodePosition = (node: typeof root): Point => [node.x, -node.depth];
  const leaves = root.leaves();
  return html`<div class="policy">
    ${renderFigure({ title: name, label: `The regions of the ${name} tree`, background: renderHeatmap(surface, 0.6), marks: createClassScatter(rows, { size: 3.5 }) })}
    ${renderFigure({
      label: `The shape of the ${name} tree`,
      x: [-0.03, 1.03],
      y: [-maxDepth - 0.6, 0.6],
      height: 120,
      marks: [
        createSegments(
          root
            .links()
            .map(({ source: citation, target }) => [getNodePosition(citation), getNodePosition(target)]),
          { color: 'muted', size: 1.25 },
        ),
        createScatter(leaves.map(getNodePosition), { color: 2, size: 5 }),
      ],
    })}
    <p class="hint">${leaves.length} leaves<br />Depth ${root.height}<br />${formatCount(distinctSplitCount, 'question')}</p>
  </div>`;
}

export const growth: Lesson = {
  slug: 'growth',
  name: 'Three ways to grow',
  title: 'Level-wise, leaf-wise and oblivious trees',
  prose: html`
    <p>A tree has a budget of leaves. Which leaf should it split next? The three best-known libraries answer differently by default.</p>
    <p><strong>Level-wise</strong> growth (XGBoost) finishes each level before it starts the next. The tree stays balanced, but spends splits where little is left to gain.</p>
    <p><strong>Leaf-wise</strong> growth (LightGBM) always splits the leaf with the highest gain, however deep it lies. The same number of leaves usually fits the training rows better. On a small table it also overfits sooner, so it needs a limit on leaves or on rows in a leaf.</p>
    <p>An <strong>oblivious</strong> tree (CatBoost) asks the same question all across a level, so its cuts run from edge to edge and its leaves come in powers of two. One such tree is weaker, but harder to overfit, and very quick to use: the answers are the binary digits of the leaf’s number.</p>
  `,
  formulas: html`
    <p>Leaf-wise growth takes the best pair of leaf ℓ and question q:</p>
    ${renderFormula`\text{max}_{ℓ , q} \text{ gain}(ℓ , q)`}
    <p>An oblivious tree takes the question that is best for a whole level, and finds a row’s leaf from its answers b, each 0 or 1:</p>
    ${renderFormula`\text{max}_q ∑_ℓ \text{gain}(ℓ , q)`} ${renderFormula`\text{leaf} = b_1 + 2 b_2 + 4 b_3 + …`}
  `,
  lab: renderLab({
    controls: {
      leaves: createSlider('Budget of leaves', 8, createRange(2, 32)),
      data: createChoice('Data', { spiral: 'Spiral', moons: 'Moons', circles: 'Circles' }),
    },
    challenge: {
      task: 'On the spiral, find the smallest budget at which any of the trees gets 95% of the rows right.',
      explanation:
        'Leaf-wise growth got there first. It went deep where the classes were still mixed, and left the rest alone.',
    },
    async run({ leaves, data }) {
      const rows = generateClassificationData(data, 400, 0.2, new Random(1));
      const growAllPolicies = (maxLeaves: number) =>
        Promise.all(
          (Object.keys(GROWTH_POLICIES) as GrowthPolicy[]).map((policy) => growTree(rows, policy, maxLeaves)),
        );
      const trees = await growAllPolicies(leaves);
      const maxDepth = Math.max(...trees.map(({ root }) => root.height));
      const hasTargetAccuracy = (candidates: typeof trees): boolean =>
        candidates.some(({ accuracy }) => accuracy >= 0.95);
      return {
        figure: html`<div class="policies">${trees.map((tree) => renderPolicyColumn(tree, rows, maxDepth))}</div>`,
        readouts: trees.map(({ name, accuracy }) => [
          `${name}: training rows right`,
          formatPercent(accuracy),
        ]),
        isSolved:
          data === 'spiral' &&
          hasTargetAccuracy(trees) &&
          !hasTargetAccuracy(await growAllPolicies(leaves - 1)),
      };
    },
  }),
};
