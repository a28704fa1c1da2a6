// Reads a state's tables by row. A state from an earlier release lacks some tables and columns.

import type { State } from "./state.js";

export type Reader = (column: string) => number;

/** The end of what does not end. */
export const NEVER = 2 ** 31 - 1;

export const nameIn = (labels: readonly { name: string }[], position: number): string =>
  labels[position]?.name ?? `unknown_${position}`;

/** A column that the state lacks reads as 0. */
const readerOf =
  (state: State, table: string, row: number): Reader =>
  (column) =>
    (state.has(table, column) ? state.column(table, column)[row] : undefined) ?? 0;

const NO_KEYS = new Int32Array();

const keysOf = (state: State, table: string, key: string) =>
  state.has(table, key) ? state.column(table, key) : NO_KEYS;

export const rowsOf = (state: State, table: string, key: string) =>
  Array.from(keysOf(state, table, key), (_, row) => readerOf(state, table, row));

/** The first row whose key is not less than `key`, in a sorted column. */
export function firstRowFrom(keys: Int32Array, key: number): number {
  let row = 0;
  for (let end = keys.length; row < end;) {
    const middle = (row + end) >>> 1;
    if (keys[middle] < key) row = middle + 1;
    else end = middle;
  }
  return row;
}

/** The rows of one unit, in a table that is sorted by `key`. */
export function rowsOfUnit(state: State, table: string, key: string, unit: number): Reader[] {
  const keys = keysOf(state, table, key);
  const rows: Reader[] = [];
  for (let row = firstRowFrom(keys, unit); row < keys.length && keys[row] === unit; row++)
    rows.push(readerOf(state, table, row));
  return rows;
}

/** Every cell reads as 0 for a unit that has been forgotten, or has never been. */
export const rosterRowOf = (state: State, unit: number): Reader =>
  rowsOfUnit(state, "roster", "id", unit)[0] ?? (() => 0);

export const placeIn = (cell: Reader) => ({ xThousandths: cell("x"), yThousandths: cell("y") });
