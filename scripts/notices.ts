import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const wasmLibraryNotice = `The Wasm modules hold code from these projects, each under its own licence:

- Emscripten, with musl and LLVM's C++ libraries (MIT; Apache-2.0 with LLVM exceptions): https://emscripten.org
- xsimd (BSD-3-Clause): https://github.com/xtensor-stack/xsimd
- fast_float (MIT): https://github.com/fastfloat/fast_float
- JSON for Modern C++ (MIT): https://github.com/nlohmann/json`;

/** The package bundles its libraries, so it carries their licences. `inputs` are the bundled files. */
export function writeNotices(inputs: string[]): void {
  const packageDirectories = new Set(
    inputs.flatMap((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const sections = [...packageDirectories].sort().map((directory) => {
    const { name, version, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
    const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(directory, file), 'utf8').trim());
    return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  writeFileSync(
    'dist/NOTICES.md',
    `${['# Third-party notices', wasmLibraryNotice, ...sections].join('\n\n')}\n`,
  );
}
