/** Reads zigzag varints of 32 bits. */
export class Varints {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get done() {
    return this.at >= this.bytes.length;
  }

  next() {
    let value = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = this.bytes[this.at++];
      value |= (byte & 127) << shift;
    }
    return (value >>> 1) ^ -(value & 1);
  }

  /** A count, and then that many numbers. */
  list() {
    const list = new Int32Array(this.next());
    for (let i = 0; i < list.length; i++) list[i] = this.next();
    return list;
  }

  /** @param {number} length */
  block(length) {
    return this.bytes.subarray(this.at, (this.at += length));
  }
}
