import type { Columns } from "./delta.js";
import { wordsOf, xxh3 } from "./xxh3.js";

export const HASH_SCHEME = "xxh3-columns-1";

export function hashTables(tables: readonly Columns[]): bigint {
  const words: number[] = [];
  for (const columns of tables) {
    words.push(columns[0].length, 0);
    for (const cells of columns) words.push(...wordsOf(xxh3(cells)));
  }
  return xxh3(Int32Array.from(words));
}

/** A hash as Phalanx prints it: 16 hex digits. */
export function formatHash(hash: bigint): string {
  return hash.toString(16).padStart(16, "0");
}
