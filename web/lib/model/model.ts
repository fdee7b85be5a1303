import type { LoadedModel } from '../bindings/engine.generated.ts';
import type { Data, Row } from '../dataset/index.ts';
import { encodeFeaturesWithSchema } from '../encoding/encode-data.ts';
import { TabboostError } from '../errors.ts';
import type { Handle } from '../runtime/engine-protocol.ts';
import type { Engine } from '../runtime/engine-session.ts';
import { uploadTable } from '../runtime/upload.ts';
import { rejectUnknownOptions, requireChoice, requireInteger } from '../validate-options.ts';
import { runConversion } from './convert.ts';
import { applyDecision } from './decision-score.ts';
import {
  computePartialDependence,
  computePermutationImportance,
  computeShapValues,
  rankImportances,
} from './explain.ts';
import { type ExportFormat, exportFormats } from './export-formats.ts';
import { attachNotes, checkMismatch, MISMATCH_OPTIONS } from './mismatch.ts';
import {
  findDecisionError,
  ModelDescription,
  requireClassifier,
  toPredictions,
  toProbabilities,
} from './model-description.ts';
import { type Details, replaceDetails } from './model-file.ts';
import { getInputSchema, isSingleRow, type PredictionInput, separateOffsets } from './prediction-input.ts';
import { StoredModel } from './stored-model.ts';
import { createDecisionPath, createTree, formatTree } from './tree.ts';
import type {
  DataCallOptions,
  Decision,
  DecisionPath,
  DependenceOptions,
  Explanation,
  HistoryEntry,
  Importance,
  LeaderboardEntry,
  MismatchOptions,
  PartialDependence,
  PermutationOptions,
  Prediction,
  PredictOptions,
  Score,
  Tree,
  WithNotes,
} from './types.ts';

function toArrayOrEmpty<Item>(value: unknown): Item[] {
  return Array.isArray(value) ? value : [];
}

/** A trained or loaded model. It is immutable. */
export class Model extends ModelDescription {
  /** The options that it was trained with, including the automatic defaults. */
  readonly params: Record<string, unknown>;
  /** The metrics after each round of training. */
  readonly history: HistoryEntry[];
  /** The best round of training, which is the model's last. 1-based. */
  readonly bestRound: number;
  /** Warnings about what was skipped or assumed, as sentences. */
  readonly notes: string[];
  /** Its metrics on held-out rows, if there were any. */
  readonly score?: Score;
  /** The trials of the hyperparameter search that produced it, if any. */
  readonly leaderboard?: LeaderboardEntry[];
  /** The number of boosting rounds. A round may have a tree for each class, and for each member of a bag. */
  readonly rounds: number;
  readonly treeCount: number;
  /** The link function from a raw score to a prediction: identity, sigmoid, softmax, exp, sorted or shares. */
  readonly link: string;
  /** A stacked model can predict and be saved, but has no trees, SHAP values or exports of its own. */
  readonly stacked: boolean;

  #storedModel?: StoredModel;

  /** @internal */
  constructor(storedModel: StoredModel) {
    const { header } = storedModel;
    super(header, storedModel.dataSpec, header.summary.outputs);
    const { details, summary } = header;
    this.#storedModel = storedModel;
    this.params = (details.params ?? {}) as Model['params'];
    this.history = toArrayOrEmpty(details.history);
    this.bestRound = typeof details.bestRound === 'number' ? details.bestRound : summary.rounds;
    this.notes = toArrayOrEmpty(details.notes);
    this.score = applyDecision(
      details.score as Model['score'],
      this.decision,
      this.classes,
      details.probabilityBins,
    );
    this.leaderboard = details.leaderboard as Model['leaderboard'];
    this.rounds = summary.rounds;
    this.treeCount = summary.trees;
    this.link = summary.link;
    this.stacked = summary.layers > 0;
  }

  /** One label or number for each row; for several quantiles or targets, a list for each row. */
  async predict(data: Data, options: PredictOptions = {}): Promise<WithNotes<Prediction[]>> {
    const { outputs, notes } = await this.#computeOutputs(data, true, options);
    return attachNotes(toPredictions(this, outputs), notes);
  }

  /** Row-major, in the order of `classes`. A binary model returns two columns; a multi-label one, one for each target. */
  async predictProba(data: Data, options: PredictOptions = {}): Promise<WithNotes<Float64Array>> {
    requireClassifier(this);
    const { outputs, notes } = await this.#computeOutputs(data, true, options);
    return attachNotes(toProbabilities(this, outputs), notes);
  }

  /** Row-major raw scores before the link function, such as log-odds: `outputCount` for each row, offsets included. */
  async predictRaw(data: Data, options: PredictOptions = {}): Promise<WithNotes<Float64Array>> {
    const { outputs, notes } = await this.#computeOutputs(data, false, options);
    return attachNotes(outputs, notes);
  }

  /** The index of the leaf that each row reaches in each tree: `treeCount` for each row. */
  async predictLeaves(data: Data, options: DataCallOptions = {}): Promise<WithNotes<Uint32Array>> {
    rejectUnknownOptions(options, ['threads', 'signal', ...MISMATCH_OPTIONS]);
    const { table, unmatched } = await encodeFeaturesWithSchema(data, this.dataSpec.schema, options.signal);
    const notes = checkMismatch(this, unmatched, options);
    const job = { description: `Predicting the leaves of ${table.rowCount} rows`, isShort: true };
    const leafIndices = await this.#getStoredModel().runJob(job, options, async (engine, model) =>
      engine.getRemote().predictLeaves(model, await uploadTable(engine, table)),
    );
    return attachNotes(leafIndices, notes);
  }

  /** Exact SHAP values: each column's contribution to each row's raw scores, relative to their means. */
  async explain(data: Data, options: DataCallOptions = {}): Promise<WithNotes<Explanation>> {
    rejectUnknownOptions(options, ['threads', 'signal', ...MISMATCH_OPTIONS]);
    const input = await this.#encodeInput(data, options);
    return attachNotes(await computeShapValues(this, this.#getStoredModel(), input, options), input.notes);
  }

  /** Feature importances, in descending order. */
  importance(kind?: 'gain' | 'splits'): Promise<Importance[]>;
  importance(kind: 'permutation', options: PermutationOptions): Promise<Importance[]>;
  async importance(kind = 'gain', options?: PermutationOptions): Promise<Importance[]> {
    requireChoice('kind', kind, ['gain', 'splits', 'permutation']);
    const storedModel = this.#getStoredModel();
    const importances = await (kind === 'permutation'
      ? computePermutationImportance(this, storedModel, this.params, options)
      : storedModel.runJob(
          { description: 'Computing feature importance', isShort: true },
          {},
          (engine, model) => engine.getRemote().computeSplitImportance(model, kind === 'gain'),
        ));
    return rankImportances(this, importances);
  }

  /** The mean prediction over `data` when one feature is set to each value of a grid. */
  async partialDependence(
    data: Data,
    feature: string,
    options: DependenceOptions = {},
  ): Promise<WithNotes<PartialDependence>> {
    rejectUnknownOptions(options, ['points', 'rows', 'seed', 'threads', 'signal', ...MISMATCH_OPTIONS]);
    const input = await this.#encodeInput(data, options);
    return attachNotes(
      await computePartialDependence(this, this.#getStoredModel(), input, feature, options),
      input.notes,
    );
  }

  /** A tree as nested objects. `index` is from 0 to `treeCount - 1`. */
  async tree(index = 0): Promise<Tree> {
    if (!this.stacked) requireInteger('The tree index', index, 0, this.treeCount - 1);
    const job = { description: 'Describing a tree', isShort: true };
    const description = await this.#getStoredModel().runJob(job, {}, (engine, model) =>
      engine.getRemote().describeTree(model, index),
    );
    return createTree(description, index, this.columns);
  }

  /** A tree as indented lines. */
  async treeText(index = 0): Promise<string> {
    return formatTree(await this.tree(index));
  }

  /** The decision path of one row through one tree. `row` may also be data with exactly one row. */
  async decisionPath(row: Row | Data, treeIndex = 0, options: MismatchOptions = {}): Promise<DecisionPath> {
    rejectUnknownOptions(options, MISMATCH_OPTIONS);
    const tree = await this.tree(treeIndex);
    const { table, unmatched } = await encodeFeaturesWithSchema(
      isSingleRow(row) ? [row] : row,
      this.dataSpec.schema,
    );
    if (table.rowCount !== 1)
      throw new TabboostError('INVALID_DATA', `decisionPath takes one row, not ${table.rowCount}.`);
    checkMismatch(this, unmatched, options);
    const job = { description: 'Tracing a decision path', isShort: true };
    const steps = await this.#getStoredModel().runJob(job, {}, async (engine, model) =>
      engine.getRemote().traceDecisionPath(model, treeIndex, await uploadTable(engine, table), 0),
    );
    return createDecisionPath(tree, steps, this.columns);
  }

  /** A copy whose `predict` and source exports apply this rule, or with `undefined`, the most probable class. */
  withDecision(decision: Decision | undefined): Model {
    const message = decision !== undefined && findDecisionError(this.dataSpec, decision);
    if (message) throw new TabboostError('INVALID_OPTION', message);
    return this.withDetails({
      decision: decision && { positiveClass: decision.positiveClass, threshold: decision.threshold },
    });
  }

  /** A copy whose file also stores these JSON values. */
  withDetails(details: Details): Model {
    const { file, id } = this.#getStoredModel();
    return createModelFromFile(replaceDetails(file, { ...this.details, ...details }), id);
  }

  /** The model as a file. 'json' is tabboost's own format, and the only lossless one. */
  async export(format: ExportFormat = 'json'): Promise<Uint8Array<ArrayBuffer>> {
    const formatNames = exportFormats.map((info) => info.format);
    requireChoice('format', format, formatNames);
    const { file } = this.#getStoredModel();
    if (format === 'json') return file.slice();
    return (await runConversion((formats) =>
      formats.exportModelFile(file, format),
    )) as Uint8Array<ArrayBuffer>;
  }

  /** Frees its memory without waiting for garbage collection. Only its properties can be used afterwards. */
  dispose(): void {
    this.#storedModel?.evictFromEngine();
    this.#storedModel = undefined;
  }

  /** @internal */
  getHandle(engine: Engine): Promise<Handle<LoadedModel>> {
    return this.#getStoredModel().getHandle(engine);
  }

  #getStoredModel(): StoredModel {
    if (!this.#storedModel) throw new TabboostError('DISPOSED', 'The model was disposed of.');
    return this.#storedModel;
  }

  async #encodeInput(data: Data, options: DataCallOptions): Promise<PredictionInput & { notes: string[] }> {
    const { table, unmatched } = await encodeFeaturesWithSchema(
      data,
      getInputSchema(this, data),
      options.signal,
    );
    return { ...separateOffsets(this, data, table), notes: checkMismatch(this, unmatched, options) };
  }

  async #computeOutputs(
    data: Data,
    applyLink: boolean,
    options: PredictOptions,
  ): Promise<{ outputs: Float64Array; notes: string[] }> {
    rejectUnknownOptions(options, ['rounds', 'threads', 'signal', ...MISMATCH_OPTIONS]);
    const maxRounds = options.rounds == null ? undefined : requireInteger('rounds', options.rounds, 0);
    const { table, offsets, notes } = await this.#encodeInput(data, options);
    const job = { description: `Predicting ${table.rowCount} rows`, isShort: true };
    const outputs = await this.#getStoredModel().runJob(job, options, async (engine, model) =>
      engine.getRemote().predict(model, await uploadTable(engine, table), offsets, applyLink, maxRounds),
    );
    return { outputs, notes };
  }
}

/** `file` is not validated, so it must come from the engine. */
export function createModelFromFile(file: Uint8Array, id?: number): Model {
  return new Model(new StoredModel(file, id));
}
