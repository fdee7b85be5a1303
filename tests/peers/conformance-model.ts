// Builds a model whose outputs reveal the value of each feature in tests/fixtures/conformance.json.
//
// The fixture has `columns` as in a model file, and `features` as in a recipe's `inputs`. Each case overrides
// some `cells` and `expected` feature values of the `base` row. Null is a missing value. `unsupportedBy` lists
// the export formats that are not documented to accept the cell.
import { loadModel, type Model } from 'tabboost';
import { readJson } from './python.ts';

type FeatureValues = Record<string, number | null>;

export interface ConformanceCase {
  description: string;
  row: Record<string, unknown>;
  expected: FeatureValues;
  unsupportedBy: string[];
}

const fixture = readJson(import.meta.dirname, '../fixtures/conformance.json');
const featureNames = Object.keys(fixture.features);

export const conformanceCases: ConformanceCase[] = fixture.cases.map(
  ({ description, cells, expected, unsupportedBy = [] }) => ({
    description,
    row: { ...fixture.base.cells, ...cells },
    expected: { ...fixture.base.expected, ...expected },
    unsupportedBy,
  }),
);

// Output i is the index in expectedValues[i] of the value within TOLERANCE of feature i, or one of these.
const MISSING_OUTPUT = -1;
const UNEXPECTED_OUTPUT = -2;
const TOLERANCE = 0.25;

const expectedValues = featureNames.map((name) => {
  const values = conformanceCases.map(({ expected }) => expected[name]).filter((value) => value !== null);
  return [...new Set(values)].sort((a, b) => a - b);
});

/** A chain in LightGBM's text format: split i sends a match left to leaf i. Missing values reach the last leaf. */
function formatTree(featureIndex: number): string {
  const { kind, columns } = fixture.features[featureNames[featureIndex]];
  const isCategorical = kind === 'column' && fixture.columns[columns[0]].kind === 'category';
  const values = expectedValues[featureIndex];
  const splits = isCategorical
    ? values.map((_, index) => ({ threshold: index, output: index }))
    : [
        ...values.flatMap((value, index) => [
          { threshold: value - TOLERANCE, output: UNEXPECTED_OUTPUT },
          { threshold: value + TOLERANCE, output: index },
        ]),
        { threshold: 'inf', output: UNEXPECTED_OUTPUT },
      ];
  const fields = {
    Tree: [featureIndex],
    num_leaves: [splits.length + 1],
    num_cat: [isCategorical ? splits.length : 0],
    split_feature: splits.map(() => featureIndex),
    threshold: splits.map(({ threshold }) => threshold),
    // 8 makes NaN the missing value, and 1 marks a categorical split.
    decision_type: splits.map(() => (isCategorical ? 9 : 8)),
    left_child: splits.map((_, index) => ~index),
    right_child: splits.map((_, index) => (index + 1 < splits.length ? index + 1 : ~splits.length)),
    leaf_value: [...splits.map(({ output }) => output), MISSING_OUTPUT],
    ...(isCategorical && {
      cat_boundaries: [...values.keys(), values.length],
      cat_threshold: values.map((code) => 1 << code),
    }),
  };
  return Object.entries(fields)
    .map(([key, list]) => `${key}=${list.join(' ')}`)
    .join('\n');
}

/** Training cannot produce every transform, so the model is imported from a LightGBM file with a recipe. */
export function loadConformanceModel(): Promise<Model> {
  const recipe = {
    version: 1,
    task: 'regression',
    targets: featureNames,
    classes: [],
    columns: fixture.columns,
    details: {},
    inputs: Object.values(fixture.features),
  };
  const lines = [
    'tree',
    `num_tree_per_iteration=${featureNames.length}`,
    `max_feature_idx=${featureNames.length - 1}`,
    `feature_names=${featureNames.join(' ')}`,
    ...featureNames.map((_, index) => formatTree(index)),
    'end of trees',
    '',
    `tabboost:${JSON.stringify(recipe)}`,
  ];
  return loadModel(new TextEncoder().encode(lines.join('\n')));
}

/** Converts the model's outputs, [row][feature], to feature values. An unexpected value is undefined. */
export function decodeFeatureValues(outputs: ArrayLike<number>): FeatureValues[] {
  return Array.from({ length: outputs.length / featureNames.length }, (_, row) =>
    Object.fromEntries(
      featureNames.map((name, feature) => {
        const output = outputs[row * featureNames.length + feature];
        return [name, output === MISSING_OUTPUT ? null : expectedValues[feature][output]];
      }),
    ),
  );
}
