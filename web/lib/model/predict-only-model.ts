// The model of `tabboost/predict`: the engine's prediction code, on the caller's thread.

import predictWasm from 'asset:predict.wasm';
import createPredictModule from 'glue:predict';
import type { FeatureMatrix, LoadedModel, MainModule } from '../bindings/predict.generated.ts';
import type { Matrix, Row } from '../dataset/index.ts';
import { encodeInMemoryWithSchema } from '../encoding/with-schema.ts';
import { TabboostError } from '../errors.ts';
import { isInMemoryData } from '../readers/in-memory.ts';
import { getDataShape } from '../runtime/data-shape.ts';
import { compileModule, instantiateModule } from '../runtime/instantiate.ts';
import { memoizeAsync } from '../runtime/memoize.ts';
import type { DataSpec, EncodedTable } from '../table/encoded-data.ts';
import { rejectUnknownOptions } from '../validate-options.ts';
import { attachNotes, checkMismatch, MISMATCH_OPTIONS } from './mismatch.ts';
import { ModelDescription, requireClassifier, toPredictions, toProbabilities } from './model-description.ts';
import { createDataSpec, type ModelHeader, parseModelFile } from './model-file.ts';
import { type ModelSource, readModelSource } from './model-source.ts';
import { getInputSchema, isSingleRow, separateOffsets } from './prediction-input.ts';
import type { MismatchOptions, Prediction, WithNotes } from './types.ts';

type RowBatch = readonly object[] | Matrix;

const loadPredictModule = /* @__PURE__ */ memoizeAsync(async () =>
  instantiateModule<MainModule>(createPredictModule, await compileModule(predictWasm)),
);

const finalizationRegistry = /* @__PURE__ */ new FinalizationRegistry<LoadedModel>((handle) =>
  handle.delete(),
);

function toFeatureMatrix(table: EncodedTable): FeatureMatrix {
  // The binding converts any typed array to doubles.
  if (table.layout !== 'columns') return table as FeatureMatrix;
  const { rowCount, columns } = table;
  const values = new Float64Array(rowCount * columns.length);
  for (const [columnIndex, column] of columns.entries()) {
    for (let row = 0; row < rowCount; row++) values[row * columns.length + columnIndex] = column[row];
  }
  return { rowCount, values };
}

/** Predicts synchronously. Each method takes one row, a list of rows or a matrix. */
export class PredictOnlyModel extends ModelDescription {
  readonly #wasm: MainModule;
  #handle?: LoadedModel;

  /** @internal Takes ownership of `handle`, unless it throws. */
  constructor(header: ModelHeader, dataSpec: DataSpec, wasm: MainModule, handle: LoadedModel) {
    super(header, dataSpec, wasm.getOutputCount(handle));
    this.#wasm = wasm;
    this.#handle = handle;
    finalizationRegistry.register(this, handle, this);
  }

  /** A label or number for each row. For a single row, that value alone. */
  predict(rows: RowBatch, options?: MismatchOptions): WithNotes<Prediction[]>;
  predict(row: Row, options?: MismatchOptions): Prediction;
  predict(data: RowBatch | Row, options?: MismatchOptions): Prediction[] | Prediction {
    const { outputs, notes } = this.#computeOutputs(data, true, options);
    const predictions = toPredictions(this, outputs);
    return isSingleRow(data) ? predictions[0] : attachNotes(predictions, notes);
  }

  /** Row-major, in the order of `classes`. A binary model returns two columns. */
  predictProba(data: RowBatch | Row, options?: MismatchOptions): WithNotes<Float64Array> {
    requireClassifier(this);
    const { outputs, notes } = this.#computeOutputs(data, true, options);
    return attachNotes(toProbabilities(this, outputs), notes);
  }

  /** Row-major raw scores, before the link function. */
  predictRaw(data: RowBatch | Row, options?: MismatchOptions): WithNotes<Float64Array> {
    const { outputs, notes } = this.#computeOutputs(data, false, options);
    return attachNotes(outputs, notes);
  }

  /** Frees its memory without waiting for garbage collection. */
  dispose(): void {
    finalizationRegistry.unregister(this);
    this.#handle?.delete();
    this.#handle = undefined;
  }

  #computeOutputs(
    input: RowBatch | Row,
    applyLink: boolean,
    options: MismatchOptions = {},
  ): { outputs: Float64Array; notes: string[] } {
    rejectUnknownOptions(options, MISMATCH_OPTIONS);
    if (!this.#handle) throw new TabboostError('DISPOSED', 'The model was disposed of.');
    const data = isSingleRow(input) ? [input] : input;
    if (!isInMemoryData(data)) {
      throw new TabboostError(
        'INVALID_DATA',
        "'tabboost/predict' takes a row, a list of rows or a matrix. For files, use 'tabboost'.",
      );
    }
    const encoded = encodeInMemoryWithSchema(data, getInputSchema(this, data));
    const { table, offsets } = separateOffsets(this, data, encoded.table);
    const notes = checkMismatch(this, encoded.unmatched, options);
    return {
      outputs: this.#wasm.predictMatrix(this.#handle, toFeatureMatrix(table), offsets, applyLink),
      notes,
    };
  }
}

/** Loads a model in tabboost's own format. */
export async function loadModel(source: ModelSource): Promise<PredictOnlyModel> {
  const [file, wasm] = await Promise.all([readModelSource(source), loadPredictModule()]);
  const { header, trees } = parseModelFile(file);
  const dataSpec = createDataSpec(header);
  const handle = wasm.loadSerializedTrees(getDataShape(dataSpec), new TextEncoder().encode(trees));
  try {
    return new PredictOnlyModel(header, dataSpec, wasm, handle);
  } catch (error) {
    handle.delete();
    throw error;
  }
}
