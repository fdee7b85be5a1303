// Encodes any `Data` with an existing schema: for validation, continued training and prediction.

import { createUnknownColumnError } from '../base/column-names.ts';
import { type Data, readTable } from '../dataset/read-data.ts';
import { TabboostError } from '../errors.ts';
import { isInMemoryData } from '../readers/in-memory.ts';
import { ColumnRoleResolver, type ColumnRoles } from '../roles/column-roles.ts';
import { readWeights } from '../roles/weights.ts';
import { runTimeSliced } from '../runtime/time-slicing.ts';
import { createColumnFinder, listColumnNames } from '../schema/column-access.ts';
import type { TypedTable } from '../schema/typed-table.ts';
import type { ColumnSpec, DataSpec, LabeledDataset } from '../table/encoded-data.ts';
import { encodeMetaInfo } from './meta-info.ts';
import { encodeTargets } from './targets.ts';
import {
  type EncodedFeatures,
  encodeColumnsWithSchema,
  encodeInMemorySteps,
  encodeMatrixWithSchema,
} from './with-schema.ts';

type EncodedLabeledData = LabeledDataset & EncodedFeatures;

function encodeTableWithSchema(
  table: TypedTable,
  schema: readonly ColumnSpec[],
): Generator<void, EncodedFeatures> {
  if (table.matrix) return encodeMatrixWithSchema(table.matrix, schema);
  const { rowCount, columns, locale, decimalHint } = table;
  return encodeColumnsWithSchema(
    { rowCount, names: listColumnNames(table), getColumn: (index) => columns[index], locale, decimalHint },
    schema,
  );
}

/** Roles embedded in `table` take precedence, because `roles` may name the columns of the training data. */
function createResolver(table: TypedTable, dataSpec: DataSpec, roles: ColumnRoles): ColumnRoleResolver {
  const hasWeightColumn = roles.weight !== undefined && createColumnFinder(table)(roles.weight) !== undefined;
  return new ColumnRoleResolver(table, {
    target: table.roles?.target ?? roles.target ?? dataSpec.targetNames,
    weight: hasWeightColumn ? roles.weight : undefined,
    offset: table.roles?.offset ?? roles.offset,
    group: table.roles?.group ?? roles.group,
    time: roles.time,
  });
}

function* encodeLabeledTable(
  table: TypedTable,
  dataSpec: DataSpec,
  roles: ColumnRoles,
): Generator<void, EncodedLabeledData> {
  const resolver = createResolver(table, dataSpec, roles);
  const targets = resolver.getTargets();
  if (targets.length !== Math.max(1, dataSpec.targetNames.length)) {
    const message = `The data has ${targets.length} targets, but the model has ${dataSpec.targetNames.length}.`;
    throw new TabboostError('INVALID_TARGET', message);
  }
  const weights = readWeights(resolver, targets);
  if (roles.weight !== undefined && !weights && !roles.weightOptional)
    throw createUnknownColumnError('weight', roles.weight, listColumnNames(table));
  const { metaInfo } = encodeMetaInfo(resolver, encodeTargets(targets, dataSpec, weights, []), weights);
  return { ...(yield* encodeTableWithSchema(table, dataSpec.schema)), metaInfo };
}

/** Encodes features, targets and the other roles. Unmatched feature cells are encoded as missing. */
export async function encodeLabeledDataWithSchema(
  data: Data,
  dataSpec: DataSpec,
  roles: ColumnRoles,
): Promise<EncodedLabeledData> {
  return runTimeSliced(
    encodeLabeledTable(await readTable(data, roles.signal), dataSpec, roles),
    roles.signal,
  );
}

/** In-memory data skips schema inference, since `schema` determines each column's kind. */
export async function encodeFeaturesWithSchema(
  data: Data,
  schema: readonly ColumnSpec[],
  signal?: AbortSignal,
): Promise<EncodedFeatures> {
  const steps = isInMemoryData(data)
    ? encodeInMemorySteps(data, schema)
    : encodeTableWithSchema(await readTable(data, signal), schema);
  return runTimeSliced(steps, signal);
}
