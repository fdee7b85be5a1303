import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { runTool } from './process.ts';

/** Writes the type declarations, and a copy that TypeScript resolves as CommonJS. */
export async function writeTypeDeclarations(): Promise<void> {
  for (const directory of ['dist/types', 'dist/types-cjs'])
    rmSync(directory, { recursive: true, force: true });
  await runTool('tsc', ['-p', 'web/tsconfig.types.json']);
  cpSync('dist/types', 'dist/types-cjs', { recursive: true });
  writeFileSync('dist/types-cjs/package.json', '{ "type": "commonjs" }\n');
}
