import { runConversion } from './convert.ts';
import { createModelFromFile, Model } from './model.ts';
import { tryParseHeader } from './model-file.ts';
import { type ModelSource, readModelSource } from './model-source.ts';
import { createModelId, StoredModel } from './stored-model.ts';

/** Loads a tabboost model, or one saved by LightGBM (text), XGBoost (JSON or UBJSON) or CatBoost (JSON). */
export async function loadModel(source: ModelSource): Promise<Model> {
  const file = await readModelSource(source);
  const header = tryParseHeader(file);
  const storedModel = header && new StoredModel(file, createModelId(), header);
  if (storedModel && (await storedModel.hasCanonicalLayout())) return new Model(storedModel);
  // The importer also rewrites a tabboost file in the canonical layout, or reports why it is invalid.
  return createModelFromFile(await runConversion((formats) => formats.importModelFile(file)));
}
