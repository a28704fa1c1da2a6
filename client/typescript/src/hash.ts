import { endianness } from "node:os";
import { createXXHash3 } from "hash-wasm";
import type { Columns } from "./delta.js";

export const HASH_SCHEME = "xxh3-columns-1";

const xxh3 = await createXXHash3();
const isLittleEndian = endianness() === "LE";

function hashBytes(bytes: Uint8Array): bigint {
  return BigInt(`0x${xxh3.init().update(bytes).digest("hex")}`);
}

export function hashColumn(cells: Int32Array): bigint {
  const bytes = new Uint8Array(cells.buffer, cells.byteOffset, cells.byteLength);
  return hashBytes(isLittleEndian ? bytes : Buffer.from(bytes).swap32());
}

export function hashTables(tables: readonly Columns[]): bigint {
  const words = tables.flatMap((columns) => [BigInt(columns[0].length), ...columns.map(hashColumn)]);
  const bytes = Buffer.alloc(8 * words.length);
  words.forEach((word, i) => bytes.writeBigUInt64LE(word, 8 * i));
  return hashBytes(bytes);
}

/** A hash as Phalanx prints it: 16 hex digits. */
export function formatHash(hash: bigint): string {
  return hash.toString(16).padStart(16, "0");
}
