/** A seeded random number generator: a Weyl sequence, mixed by MurmurHash3's finalizer. */
export class Random {
  constructor(private state: number) {}

  /** In [0, 1). */
  nextUniform(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  nextNormal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.nextUniform())) * Math.cos(2 * Math.PI * this.nextUniform());
  }

  nextNormals(count: number): Float32Array {
    return new Float32Array(count).map(() => this.nextNormal());
  }

  /** An integer in [0, count), approximately Zipf-distributed. */
  nextSkewedIndex(count: number): number {
    return Math.floor((count + 1) ** this.nextUniform()) - 1;
  }

  /** A Bernoulli draw with probability sigmoid(logOdds). */
  nextBinaryLabel(logOdds: number): number {
    return Number(this.nextUniform() < 1 / (1 + Math.exp(-logOdds)));
  }
}
