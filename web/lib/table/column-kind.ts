/** The kinds that schema inference assigns. A text column is never a feature, so the engine has only the first three. */
export const INFERRED_KINDS = ['number', 'category', 'date', 'text'] as const;

export type ColumnKind = (typeof INFERRED_KINDS)[number];
