import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { applyDelta, type Columns } from "../src/delta.js";
import { diffTables } from "../src/diff.js";
import { formatHash, hashTables } from "../src/hash.js";
import { create, type Init } from "../src/protobuf.js";
import { DeltaSchema, type TableDelta, TableSchemaSchema } from "../src/protocol.js";
import { xxh3 } from "../src/xxh3.js";
import { PACKAGE } from "./served.js";

const columns = (...cells: number[][]): Columns => cells.map((column) => Int32Array.from(column));
const before = columns([1, 2, 3], [0, 5, 9], [100, 100, 100]);
const after = columns([1, 3, 4], [2, 8, 9], [100, 90, 100]);

function apply(table: Columns, change: Init<TableDelta>, maxCells = 100): Columns {
  return applyDelta([table], create(DeltaSchema, { tables: [change] }), maxCells)[0];
}

test("the snapshot and the delta of docs/state.md give its tables", () => {
  const filled = { places: [-3, 1, -2], amounts: [1, 1, 1, 5, 4, 100] };
  const first = apply(columns([], [], []), { inserted: [-3], filled });
  const second = apply(first, {
    removed: [1],
    changed: { places: [2, -1, 1], amounts: [2, -1, -10] },
    inserted: [2],
    filled: { places: [-3], amounts: [4, 9, 100] },
  });
  assert.deepEqual([first, second], [before, after]);
});

test("the hashes are those of docs/state.md", () => {
  const page = readFileSync(join(PACKAGE, "../../docs/state.md"), "utf8");
  const documented = [...page.matchAll(/\| `([0-9a-f]{16})` \|/g)].map((match) => match[1]);
  const hashes = [xxh3(before[0]), xxh3(new Int32Array(0)), hashTables([before]), hashTables([after])];
  assert.deepEqual(hashes.map(formatHash), documented);
});

test("a prediction comes before the changes that mend it, and leaves new rows alone", () => {
  const result = apply(before, {
    predicted: [{ column: 2, before: 100, after: 130 }],
    changed: { places: [7], amounts: [-30] },
    inserted: [0],
    filled: { places: [2], amounts: [100] },
  });
  assert.deepEqual(result, columns([0, 1, 2, 3], [0, 0, 5, 9], [100, 130, 100, 130]));
});

test("sums wrap around at 32 bits", () => {
  const result = apply(columns([2 ** 31 - 1]), { changed: { places: [0], amounts: [1] } });
  assert.deepEqual(result, columns([-(2 ** 31)]));
});

test("a state may reach the limit on cells, and not pass it", () => {
  assert.equal(apply(before, { inserted: [0] }, 12)[0].length, 4);
  assert.throws(() => apply(before, { inserted: [0] }, 11), /12 cells/);
});

test("a diff pairs rows by key, and stops at 64 cells", () => {
  const names = ["id", "x", "hp"].map((name) => ({ name }));
  const schema = [create(TableSchemaSchema, { name: "t", keyColumns: 1, columns: names })];
  const cells = diffTables(schema, [before], [after]).map((c) => [c.key, c.column, c.client, c.server]);
  assert.deepEqual(cells, [
    [[1], "x", 0, 2],
    [[2], "id", 2, undefined],
    [[3], "x", 9, 8],
    [[3], "hp", 100, 90],
    [[4], "id", undefined, 4],
  ]);
  const ids = [...Array(100).keys()];
  assert.equal(diffTables(schema, [before], [columns(ids, ids, ids)]).length, 64);
});
