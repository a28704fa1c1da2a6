import type { Columns } from "./delta.js";
import type { TableSchema } from "./protocol.js";

/** A raw cell in which two states differ. A row that one side lacks is named by its first column alone. */
export interface WrongCell {
  table: string;
  key: number[];
  column: string;
  client: number | undefined;
  server: number | undefined;
}

const MAX_WRONG_CELLS = 64;

export function compareKeys(
  left: Columns,
  leftRow: number,
  right: Columns,
  rightRow: number,
  keyColumns: number,
) {
  for (let column = 0; column < keyColumns; column++) {
    const difference = left[column][leftRow] - right[column][rightRow];
    if (difference !== 0) return difference;
  }
  return 0;
}

function* diffTable(schema: TableSchema, client: Columns, server: Columns): Generator<WrongCell> {
  const { name: table, keyColumns, columns } = schema;
  const keyOf = (side: Columns, row: number) => side.slice(0, keyColumns).map((cells) => cells[row]);
  let ours = 0;
  let theirs = 0;
  while (ours < client[0].length || theirs < server[0].length) {
    let order: number;
    if (ours === client[0].length) order = 1;
    else if (theirs === server[0].length) order = -1;
    else order = compareKeys(client, ours, server, theirs, keyColumns);

    const [first, end] = order === 0 ? [0, columns.length] : [keyColumns - 1, keyColumns];
    for (let i = first; i < end; i++) {
      const clientCell = order <= 0 ? client[i][ours] : undefined;
      const serverCell = order >= 0 ? server[i][theirs] : undefined;
      if (clientCell === serverCell) continue;
      const key = order <= 0 ? keyOf(client, ours) : keyOf(server, theirs);
      yield { table, key, column: columns[i].name, client: clientCell, server: serverCell };
    }
    if (order <= 0) ours++;
    if (order >= 0) theirs++;
  }
}

/** The first differences, as many as a report may hold. */
export function diffTables(
  schemas: readonly TableSchema[],
  client: readonly Columns[],
  server: readonly Columns[],
): WrongCell[] {
  const cells: WrongCell[] = [];
  for (const [table, schema] of schemas.entries()) {
    for (const cell of diffTable(schema, client[table], server[table])) {
      if (cells.push(cell) === MAX_WRONG_CELLS) return cells;
    }
  }
  return cells;
}
