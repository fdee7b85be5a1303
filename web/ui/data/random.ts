/** A seeded pseudorandom number generator, so that a shared URL reproduces the same data. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x85ebca6b);
  }

  /** Returns a value in [0, 1): a Weyl sequence passed through an integer hash. */
  nextUniform(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  nextInteger(upperBound: number): number {
    return Math.floor(this.nextUniform() * upperBound);
  }

  nextNormal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.nextUniform())) * Math.cos(2 * Math.PI * this.nextUniform());
  }
}
