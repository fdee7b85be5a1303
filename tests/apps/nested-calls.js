// Trains with a custom loss and a custom metric that await other calls, beside an unrelated call.
export async function trainWithNestedCalls({ train }) {
  const x = Float32Array.from({ length: 100 }, (_, row) => row % 2);
  // One full step on two distinct values reproduces the targets.
  const options = { task: 'regression', preset: 'lightgbm', rounds: 1, learningRate: 1 };
  const fitStep = async (height, overrides) => {
    const model = await train(
      { x, columns: 1, y: x.map((value) => height * value) },
      { ...options, ...overrides },
    );
    const [prediction] = await model.predict({ x: Float32Array.of(1), columns: 1 });
    return { prediction: Math.round(prediction), history: model.history };
  };
  const [outer, unrelated] = await Promise.all([
    fitStep(10, {
      async loss({ scores, targets }) {
        const { prediction: scale } = await fitStep(3);
        return { gradients: scores.map((score, row) => score - scale * targets[row]) };
      },
      metrics: [{ name: 'nested', compute: async () => (await fitStep(7)).prediction }],
    }),
    fitStep(5),
  ]);
  return { outer: outer.prediction, metric: outer.history[0].train.nested, unrelated: unrelated.prediction };
}
