// Reads the canonical encoding of a rules document, which sim/document.hpp specifies.

import { badData } from "./failure.js";
import type { MetaTable, MetaValue } from "./meta.js";

enum Kind {
  TABLE,
  LIST,
  TEXT,
  INTEGER,
  DECIMAL,
  FLAG,
}

const MAX_DEPTH = 32;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const badRules = (fault: string) => badData(`rules that do not parse: ${fault}`);

/** Nothing is allocated for a count, and each value takes five bytes or more, so the cost follows the size. */
class DocumentReader {
  private position = 0;
  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  whole(): MetaTable {
    const root = this.value(0);
    if (this.position < this.bytes.length) throw badRules("bytes follow their end");
    if (typeof root !== "object" || Array.isArray(root)) throw badRules("they are no table");
    return root;
  }

  private value(depth: number): MetaValue {
    if (depth > MAX_DEPTH) throw badRules("they nest too deeply");
    const kind: Kind = this.bytes[this.advance(1)];
    switch (kind) {
      case Kind.TABLE:
        return Object.fromEntries(this.entries(() => [this.text(), this.value(depth + 1)] as const));
      case Kind.LIST:
        return this.entries(() => this.value(depth + 1));
      case Kind.TEXT:
        return this.text();
      case Kind.INTEGER:
        return this.number();
      case Kind.DECIMAL:
        return this.number() / 1000;
      case Kind.FLAG:
        return this.number() !== 0;
      default:
        throw badRules("a value is of no known kind");
    }
  }

  private entries<Entry>(read: () => Entry): Entry[] {
    const entries: Entry[] = [];
    for (let left = this.count(); left > 0; left--) entries.push(read());
    return entries;
  }

  private text(): string {
    const start = this.advance(this.count());
    return decoder.decode(this.bytes.subarray(start, this.position));
  }

  private count(): number {
    return this.view.getUint32(this.advance(4), true);
  }

  private number(): number {
    return Number(this.view.getBigInt64(this.advance(8), true));
  }

  /** Returns where the bytes begin. */
  private advance(count: number): number {
    if (count > this.bytes.length - this.position) throw badRules("they are cut short");
    return (this.position += count) - count;
  }
}

/** A welcome with no rules gives an empty table. Throws a `Failure` if they are damaged. */
export function decodeRules(bytes: Uint8Array): MetaTable {
  return bytes.length === 0 ? {} : new DocumentReader(bytes).whole();
}
