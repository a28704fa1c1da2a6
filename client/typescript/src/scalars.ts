// Protobuf's single values, as bytes.

export type Scalar =
  "int32" | "uint32" | "sint32" | "uint64" | "sint64" | "fixed64" | "bool" | "string" | "bytes";

export enum WireType {
  VARINT = 0,
  FIXED64 = 1,
  DELIMITED = 2,
  FIXED32 = 5,
}

const MAX_VARINT_BITS = 70;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function wireTypeOf(type: Scalar): WireType {
  if (type === "string" || type === "bytes") return WireType.DELIMITED;
  return type === "fixed64" ? WireType.FIXED64 : WireType.VARINT;
}

export class Reader {
  protected position = 0;
  /** Of the innermost message. */
  protected end: number;

  constructor(private readonly bytes: Uint8Array) {
    this.end = bytes.length;
  }

  /** The low 32 bits, as a signed number. */
  protected varint(): number {
    let value = 0;
    for (let shift = 0; shift < MAX_VARINT_BITS; shift += 7) {
      const byte = this.bytes[this.advance(1)];
      if (shift < 32) value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new Error("a number does not end");
  }

  protected scalar(type: Scalar): unknown {
    switch (type) {
      case "int32":
        return this.varint();
      case "uint32":
        return this.varint() >>> 0;
      case "sint32":
        return this.zigzag();
      case "bool":
        return this.longVarint() !== 0n;
      case "uint64":
        return this.longVarint();
      case "sint64": {
        const value = this.longVarint();
        return (value >> 1n) ^ -(value & 1n);
      }
      case "fixed64":
        return new DataView(this.bytes.buffer, this.bytes.byteOffset + this.advance(8), 8).getBigUint64(
          0,
          true,
        );
      case "string":
        return decoder.decode(this.delimited());
      case "bytes":
        return this.delimited();
    }
  }

  protected packed(type: Scalar, list: unknown[]): void {
    const outerEnd = this.enter();
    // Nearly all of a battle's bytes are such lists, so they have a loop of their own.
    if (type === "sint32") while (this.position < this.end) list.push(this.zigzag());
    else while (this.position < this.end) list.push(this.scalar(type));
    this.end = outerEnd;
  }

  /** Reads a length, and narrows `end` to it. The caller puts back the `end` that this returns. */
  protected enter(): number {
    const outerEnd = this.end;
    const start = this.advance(this.varint() >>> 0);
    this.end = this.position;
    this.position = start;
    return outerEnd;
  }

  protected skip(wireType: WireType): void {
    if (wireType === WireType.VARINT) this.varint();
    else if (wireType === WireType.FIXED64) this.advance(8);
    else if (wireType === WireType.DELIMITED) this.delimited();
    else if (wireType === WireType.FIXED32) this.advance(4);
    else throw new Error("a field has an unknown wire type");
  }

  /** Returns where the bytes begin. */
  private advance(count: number): number {
    const start = this.position;
    if (count > this.end - start) throw new Error("it is cut short");
    this.position = start + count;
    return start;
  }

  private zigzag(): number {
    const value = this.varint();
    return (value >>> 1) ^ -(value & 1);
  }

  private longVarint(): bigint {
    const start = this.position;
    this.varint();
    let value = 0n;
    for (let at = this.position - 1; at >= start; at--) value = (value << 7n) | BigInt(this.bytes[at] & 0x7f);
    return BigInt.asUintN(64, value);
  }

  private delimited(): Uint8Array {
    const start = this.advance(this.varint() >>> 0);
    return this.bytes.subarray(start, this.position);
  }
}

function fits(type: Scalar, value: unknown): boolean {
  switch (type) {
    case "int32":
    case "sint32":
      return typeof value === "number" && value === (value | 0);
    case "uint32":
      return typeof value === "number" && value === value >>> 0;
    case "uint64":
    case "fixed64":
      return typeof value === "bigint" && value === BigInt.asUintN(64, value);
    case "sint64":
      return typeof value === "bigint" && value === BigInt.asIntN(64, value);
    case "bool":
      return true;
    case "string":
      return typeof value === "string";
    case "bytes":
      return ArrayBuffer.isView(value);
  }
}

export class Writer {
  private readonly bytes: number[] = [];

  tag(number: number, wireType: WireType): this {
    return this.varint(BigInt(8 * number + wireType));
  }

  delimited(bytes: Uint8Array): this {
    this.varint(BigInt(bytes.length));
    for (const byte of bytes) this.bytes.push(byte);
    return this;
  }

  /** Returns false, and writes nothing, if the value is not of the type. */
  scalar(type: Scalar, value: unknown): boolean {
    if (!fits(type, value)) return false;
    if (type === "string") this.delimited(encoder.encode(value as string));
    else if (type === "bytes") this.delimited(value as Uint8Array);
    else if (type === "bool") this.varint(value ? 1n : 0n);
    else this.integer(type, BigInt(value as number | bigint));
    return true;
  }

  finish(): Uint8Array {
    return Uint8Array.from(this.bytes);
  }

  private integer(type: Scalar, value: bigint): void {
    if (type === "fixed64")
      for (let bit = 0n; bit < 64n; bit += 8n) this.bytes.push(Number((value >> bit) & 0xffn));
    else if (type === "sint32" || type === "sint64") this.varint((value << 1n) ^ (value >> 63n));
    else this.varint(BigInt.asUintN(64, value));
  }

  private varint(value: bigint): this {
    for (; value >= 0x80n; value >>= 7n) this.bytes.push(Number(value & 0x7fn) | 0x80);
    this.bytes.push(Number(value));
    return this;
  }
}
