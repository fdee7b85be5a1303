// Model files that a release wrote, recorded by tests/tools/record-model-fixtures.ts.
import { readFileSync } from 'node:fs';
import { loadModel } from 'tabboost';
import { loadModel as loadPredictor } from 'tabboost/predict';
import { describe, expect, test } from 'vitest';

const DIRECTORY = 'tests/fixtures/models-227d61f';
const readJson = (name: string) => JSON.parse(readFileSync(`${DIRECTORY}/${name}.json`, 'utf8'));
const { rows, expected } = readJson('expected');

describe.for(Object.keys(expected))('the %s model of 227d61f', (name) => {
  const file = readJson(name);
  // Indented JSON takes the engine's parser, and the saved layout the fast path.
  const sources = { 'as saved': `${DIRECTORY}/${name}.json`, indented: JSON.stringify(file, null, 1) };

  test.for(Object.keys(sources))('predicts the same bits in both entries, %s', async (layout) => {
    for (const load of [loadModel, loadPredictor]) {
      const model = await load(sources[layout]);
      expect([...(await model.predictRaw(rows))]).toEqual(expected[name].raw);
      expect([...(await model.predict(rows))]).toEqual(expected[name].predictions);
      expect(model.details).toEqual(file.details);
    }
  });

  test('saves with nothing lost', async () => {
    const saved = await (await loadModel(sources.indented)).export();
    expect(JSON.parse(new TextDecoder().decode(saved))).toEqual(file);
  });
});
