import type { Run } from './run.ts';
import { getSplitOptions, getTrainOptions } from './run-config.ts';

// Values are serialized as JSON, so that column names cannot inject code.
function formatObjectLiteral(options: object): string {
  const definedEntries = Object.entries(options).filter(([, value]) => value !== undefined);
  const properties = definedEntries.map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return properties.join().length > 60
    ? `{\n  ${properties.join(',\n  ')},\n}`
    : `{ ${properties.join(', ')} }`;
}

/** Returns a Node.js script that retrains the run from the same files. */
export function generateReproductionScript({ config, result }: Run): string {
  const { roles, stages, readSettings, digits, dataName, testName } = config;
  const split = getSplitOptions(roles);
  const readArguments = JSON.stringify(readSettings) === '{}' ? '' : `, ${formatObjectLiteral(readSettings)}`;
  const formatReadCall = (name: string | undefined, mnistSet: string, settings = ''): string =>
    digits
      ? `await readData("${mnistSet}-images-idx3-ubyte", { labels: "${mnistSet}-labels-idx1-ubyte" })`
      : `await readData(${JSON.stringify(name)}${settings})`;
  const { missing } = readSettings;
  const testExpression = split
    ? 'await data.subset(split.test)'
    : testName && formatReadCall(testName, 't10k', missing ? `, ${formatObjectLiteral({ missing })}` : '');
  const { group } = roles;
  const weight = result.test?.weight;
  const evaluateArguments = weight || group ? `, ${formatObjectLiteral({ weight, group })}` : '';
  const [firstStage, ...laterStages] = stages.map((settings) =>
    formatObjectLiteral(getTrainOptions(roles, settings)),
  );
  const imports = [testExpression && 'evaluate', 'readData', split && 'splitRows', 'train'].filter(Boolean);
  const trainVariable = split ? 'rows' : 'data';
  return [
    `import { ${imports.join(', ')} } from "tabboost";\n`,
    `const data = ${formatReadCall(dataName, 'train', readArguments)};`,
    split &&
      `const split = await splitRows(data, ${formatObjectLiteral(split)});\nconst rows = await data.subset(split.train);`,
    `${laterStages.length > 0 ? 'let' : 'const'} model = await train(${trainVariable}, ${firstStage});`,
    ...laterStages.map((options) => `model = await train(${trainVariable}, { ...${options}, init: model });`),
    testExpression && `console.log((await evaluate(model, ${testExpression}${evaluateArguments})).metrics);`,
  ]
    .filter(Boolean)
    .join('\n');
}
