import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** Maps each source file to the files that it imports, including type-only and dynamic imports. */
function readImportGraph(directory: string): Map<string, string[]> {
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => posix.join(directory, name.replaceAll('\\', '/')));
  const readImports = (file: string): string[] =>
    [...readFileSync(file, 'utf8').matchAll(/\b(?:from|import) ?\(?'(\..+?)'/g)].map(([, specifier]) =>
      posix.join(posix.dirname(file), specifier),
    );
  return new Map(files.map((file) => [file, readImports(file)]));
}

/** Returns one cycle for each back edge of a depth-first search. */
function findCycles(graph: Map<string, string[]>): string[] {
  const cycles: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, path: string[]): void => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of graph.get(file) ?? []) visit(imported, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

test('web has no import cycles', () => {
  const graph = readImportGraph('web');
  expect(findCycles(graph)).toEqual([]);

  graph.get('web/lib/errors.ts')?.push('web/lib/index.ts');
  expect(findCycles(graph)).not.toEqual([]);
});
