// The smoke test of every environment: read a CSV, train, predict, and load the model in tabboost/predict.
export async function exercise({ train, engineInfo }, { loadModel }) {
  const lines = Array.from(
    { length: 300 },
    (_, row) => `${row % 100},${'abc'[row % 3]},${row % 100 < 50 ? 'low' : 'high'}`,
  );
  const model = await train(new Blob([['size,letter,band', ...lines].join('\n')]), {
    target: 'band',
    rounds: 20,
  });
  const rows = [
    { size: 3, letter: 'a' },
    { size: 97, letter: 'b' },
  ];
  const bytes = await model.export('json');
  return {
    labels: [...(await model.predict(rows))],
    reloaded: [...(await (await loadModel(bytes)).predict(rows))],
    model: new TextDecoder().decode(bytes),
    threaded: engineInfo().threaded,
  };
}
