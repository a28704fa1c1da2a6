import { badData } from "./failure.js";
import type { CellDifferences, Delta, TableDelta } from "./protocol.js";

/** One table's cells, column by column. */
export type Columns = readonly Int32Array[];

function countPlaces(list: readonly number[], limit: number, what: string): number {
  let cursor = 0;
  let count = 0;
  for (const entry of list) {
    cursor += entry >= 0 ? entry + 1 : -entry;
    count += entry >= 0 ? 1 : -entry;
  }
  if (cursor > limit) throw badData(`a delta with a place in '${what}' that is out of range`);
  return count;
}

function forEachPlace(list: readonly number[], visit: (place: number) => void): void {
  let cursor = 0;
  for (const entry of list) {
    if (entry > 0) cursor += entry;
    for (let left = entry >= 0 ? 1 : -entry; left > 0; left--) visit(cursor++);
  }
}

function checkAscending(positions: readonly number[], limit: number, what: string): void {
  if (positions.some((position, i) => position >= limit || (i > 0 && position <= positions[i - 1]))) {
    throw badData(`a delta with a ${what} that is unknown, repeated or out of order`);
  }
}

function checkDifferences(differences: CellDifferences | undefined, cells: number, what: string): void {
  if (differences && countPlaces(differences.places, cells, what) !== differences.amounts.length) {
    throw badData(`a delta whose places and amounts in '${what}' differ in number`);
  }
}

interface RowCounts {
  kept: number;
  added: number;
}

function checkTable(columns: Columns, delta: TableDelta): RowCounts {
  const rows = columns[0].length;
  const kept = rows - countPlaces(delta.removed, rows, "removed");
  const added = countPlaces(delta.inserted, Infinity, "inserted");
  countPlaces(delta.inserted, kept + added, "inserted");
  if (added > (delta.filled?.amounts.length ?? 0) + 1) throw badData("a delta with more new rows than keys");
  const predicted = delta.predicted.map(({ column }) => column);
  checkAscending(predicted, columns.length, "predicted column");
  checkDifferences(delta.changed, kept * columns.length, "changed");
  checkDifferences(delta.filled, added * columns.length, "filled");
  return { kept, added };
}

function mark(list: readonly number[], rows: number): Uint8Array {
  const marks = new Uint8Array(rows);
  forEachPlace(list, (row) => (marks[row] = 1));
  return marks;
}

function addDifferences(columns: Columns, differences: CellDifferences | undefined): void {
  if (!differences) return;
  const rows = columns[0].length;
  let next = 0;
  forEachPlace(differences.places, (place) => {
    columns[Math.floor(place / rows)][place % rows] += differences.amounts[next++];
  });
}

function keptRows(columns: Columns, delta: TableDelta, kept: number): Columns {
  const removed = mark(delta.removed, columns[0].length);
  const result = columns.map((column) => {
    if (kept === column.length) return column.slice();
    const cells = new Int32Array(kept);
    for (let row = 0, next = 0; next < kept; row++) if (!removed[row]) cells[next++] = column[row];
    return cells;
  });
  for (const { column, before, after } of delta.predicted) {
    const cells = result[column];
    for (let row = 0; row < kept; row++) if (cells[row] === before) cells[row] = after;
  }
  addDifferences(result, delta.changed);
  return result;
}

function newRows(columns: Columns, delta: TableDelta, added: number): Columns {
  const result = columns.map(() => new Int32Array(added));
  addDifferences(result, delta.filled);
  for (const cells of result) for (let row = 1; row < added; row++) cells[row] += cells[row - 1];
  return result;
}

function applyTable(columns: Columns, delta: TableDelta, { kept, added }: RowCounts): Columns {
  const old = keptRows(columns, delta, kept);
  if (added === 0) return old;
  const fresh = newRows(columns, delta, added);
  if (kept === 0) return fresh;
  const inserted = mark(delta.inserted, kept + added);
  return old.map((oldCells, column) => {
    const cells = new Int32Array(kept + added);
    for (let row = 0, next = 0; row < cells.length; row++) {
      cells[row] = inserted[row] ? fresh[column][next++] : oldCells[row - next];
    }
    return cells;
  });
}

/** Checks the whole delta before it allocates. The result shares unchanged tables with `tables`. */
export function applyDelta(
  tables: readonly Columns[],
  delta: Delta | undefined,
  maxCells: number,
): Columns[] {
  const changes = delta?.tables ?? [];
  const positions = changes.map(({ table }) => table);
  checkAscending(positions, tables.length, "table");
  const counts = changes.map((change) => checkTable(tables[change.table], change));

  const rows = tables.map((columns) => columns[0].length);
  counts.forEach(({ kept, added }, i) => (rows[positions[i]] = kept + added));
  const cells = tables.reduce((sum, columns, table) => sum + rows[table] * columns.length, 0);
  if (cells > maxCells) throw badData(`a state of ${cells} cells, which is over the limit of ${maxCells}`);

  const result = [...tables];
  changes.forEach(
    (change, i) => (result[change.table] = applyTable(tables[change.table], change, counts[i])),
  );
  return result;
}
