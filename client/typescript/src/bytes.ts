/** Gathers a known number of bytes. Memory follows what has come, and not what was promised. */
export class Gatherer {
  private buffer = new Uint8Array(0);
  private filledBytes = 0;

  constructor(readonly totalBytes: number) {}

  get missingBytes(): number {
    return this.totalBytes - this.filledBytes;
  }

  /** Takes at most `missingBytes`, and gives the whole once it is there. */
  add(piece: Uint8Array): Uint8Array | undefined {
    if (piece.length === this.totalBytes) return piece;
    const neededBytes = this.filledBytes + piece.length;
    if (neededBytes > this.buffer.length) {
      const larger = new Uint8Array(Math.min(2 * neededBytes, this.totalBytes));
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer.set(piece, this.filledBytes);
    this.filledBytes = neededBytes;
    return this.missingBytes === 0 ? this.buffer : undefined;
  }
}
