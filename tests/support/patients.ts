import { generateRows } from './tables.ts';

/**
 * Repeated, nearly identical measurements of each patient. The best possible AUC on new patients is about
 * 0.74.
 */
export function makePatientVisits(patientCount, describePatient, { seed = 1, visits = undefined } = {}) {
  const patients = generateRows(
    patientCount,
    (random, index) => {
      const baseline = [random.normal(), random.normal(), random.normal()];
      const y = random.uniform() < 1 / (1 + Math.exp(-baseline[0])) ? 'ill' : 'well';
      return Array.from({ length: visits ?? 1 + random.below(4) }, () => {
        const [a, b, c] = baseline.map((value) => value + 0.05 * random.normal());
        return { ...describePatient(seed * 10_000 + index), a, b, c, y };
      });
    },
    seed,
  );
  return patients.flat();
}
