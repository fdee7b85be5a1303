/** Runs a time-sliced computation synchronously, and returns its result. */
export function runToCompletion<Result>(steps: Generator<void, Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
