// Boolean literals in English, German, French and Spanish.

// Formatting of values in error messages and notes.
const BOOLEAN_LITERALS = new Map([
  ...['true', 'yes', 't', 'y', 'wahr', 'vrai', 'verdadero'].map((word) => [word, true] as const),
  ...['false', 'no', 'f', 'n', 'falsch', 'faux', 'falso'].map((word) => [word, false] as const),
]);

export function parseBoolean(text: string): boolean | undefined {
  return BOOLEAN_LITERALS.get(text.toLowerCase());
}
