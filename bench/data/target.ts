/** The target column's name in CSV files. Not in store.ts, which a browser cannot load. */
export const TARGET = 'bench_target';
