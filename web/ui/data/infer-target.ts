import type { Dataset } from 'tabboost';

const TARGET_NAME_PATTERN = /^(target|label|class|y|outcome|response)$/i;

export function inferTargetColumn({ target, columns, rowCount }: Dataset): string {
  const candidates = columns.filter(
    ({ kind, missing }) => ['number', 'category'].includes(kind) && missing < rowCount / 2,
  );
  const inferred =
    candidates.find(({ name }) => TARGET_NAME_PATTERN.test(name)) ?? candidates.at(-1) ?? columns.at(-1);
  return target[0] ?? inferred?.name ?? '';
}
