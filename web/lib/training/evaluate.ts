import type { EvaluationResult } from '../bindings/engine.generated.ts';
import type { Data } from '../dataset/index.ts';
import { encodeLabeledDataWithSchema } from '../encoding/encode-data.ts';
import { TabboostError } from '../errors.ts';
import { checkMismatch } from '../model/mismatch.ts';
import { Model } from '../model/model.ts';
import { toProbabilities } from '../model/model-description.ts';
import { serializeForEngine } from '../model/model-file.ts';
import { withEngine } from '../runtime/engine.ts';
import { uploadLabeledDataset } from '../runtime/upload.ts';
import type { DataSpec } from '../table/encoded-data.ts';
import { rejectUnknownOptions } from '../validate-options.ts';
import { getDefinedOptions } from './options.ts';
import type { EvaluateOptions, Evaluation } from './types.ts';

/** @internal */
export function toEvaluation(dataSpec: DataSpec, result: EvaluationResult): Omit<Evaluation, 'notes'> {
  return {
    task: dataSpec.task,
    classes: [...dataSpec.classes],
    rows: result.scoredRowCount,
    metrics: result.metrics,
    baseline: result.baseline,
    actual: result.targets,
    predictions: toProbabilities(dataSpec, result.predictions),
  };
}

/** Computes a model's metrics on labeled data. */
export async function evaluate(model: Model, data: Data, options?: EvaluateOptions): Promise<Evaluation> {
  if (!(model instanceof Model))
    throw new TabboostError('INVALID_MODEL', 'evaluate takes a Model, then data.');
  const definedOptions = getDefinedOptions(options);
  rejectUnknownOptions(definedOptions, ['target', 'weight', 'group', 'metrics', 'threads', 'signal']);
  const { metrics = [], threads, ...roles } = definedOptions;
  const { dataSpec, params, offset, decision } = model;
  const group = model.task === 'ranking' ? (params.group as string | undefined) : undefined;
  const dataset = await encodeLabeledDataWithSchema(data, dataSpec, { group, offset, ...roles });
  const job = {
    description: `Scoring ${dataset.table.rowCount} rows`,
    threads,
    signal: roles.signal,
    isShort: true,
  };
  const result = await withEngine(job, async (engine) =>
    engine
      .getRemote()
      .evaluateModel(await model.getHandle(engine), ...(await uploadLabeledDataset(engine, dataset)), {
        paramsJson: serializeForEngine(params),
        metrics: [metrics].flat().map(String),
        decision: decision && {
          positiveClass: dataSpec.classes.indexOf(decision.positiveClass),
          threshold: decision.threshold,
        },
      }),
  );
  const notes = checkMismatch(model, dataset.unmatched, { allowMismatch: true });
  return { ...toEvaluation(dataSpec, result), notes };
}
