import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BattleMap, type Point } from "../src/map.js";
import { plainCatalog } from "../src/meta.js";
import { create } from "../src/protobuf.js";
import { CatalogSchema, GridShape, Movement, type TerrainMap, TerrainMapSchema } from "../src/protocol.js";
import { collect, connect, drill, PACKAGE, serve, TIMED } from "./served.js";

const KEEP = join(PACKAGE, "../../tests/client/keep.toml");
const FAST = ["--speed", "20", "--wait-for", "1"];

function hexes(change: Partial<TerrainMap> = {}): BattleMap {
  const map = create(TerrainMapSchema, {
    ...{ grid: GridShape.HEX, movement: Movement.CELLS, steps: 4, width: 2, height: 2, cellSize: 1000 },
    terrains: [{}, {}],
    cells: Uint8Array.of(0, 1, 0, 0),
  });
  const catalog = create(CatalogSchema, { terrains: [{ name: "floor" }, { name: "wall" }] });
  return new BattleMap({ ...map, ...change }, plainCatalog(catalog));
}

test("a client gets the map, and each state has its own terrain and paths", TIMED, async (t) => {
  const client = connect(t, (await serve(t, KEEP, FAST)).port);
  const ticks = collect(client, "tick");
  assert.ok((await client.finished).endVerified);
  const map = client.map!;
  assert.deepEqual([map.grid, map.movement, map.steps, map.width, map.height], ["square", "cells", 4, 5, 3]);
  assert.deepEqual(map.terrainAt({ column: 4, row: 1 }).blocks, {
    move: true,
    sight: false,
    projectile: true,
  });
  const { name, symbol, costThousandths, effect } = map.terrainAt({ column: 1, row: 2 });
  assert.deepEqual([name, symbol, costThousandths, effect], ["mud", "≈", 2500, "soaked"]);
  assert.deepEqual(map.centre({ column: 4, row: 1 }), { xThousandths: 2000, yThousandths: 12_000 });

  const [first, last] = [ticks[0].state, client.state!];
  assert.deepEqual(
    [first, last].map((state) => state.terrainAt({ column: 4, row: 1 }).name),
    ["gate", "floor"],
  );
  assert.equal(last.terrainAt({ column: 5, row: 0 }).name, "wall");
  assert.deepEqual(last.terrainChanges, [{ column: 4, row: 1, terrain: map.terrains[0] }]);
  assert.deepEqual([first.pathOf(1), last.pathOf(2), last.pathOf(3)], [[], [], []]);
  const cells = last.pathOf(1).map((point) => Object.values(map.cellAt(point)).join());
  assert.equal(cells.join(" "), "0,0 0,1 0,2 1,2 2,2 2,1 2,0 3,0 4,0");
});

for (const name of ["hexes", "four-steps", "eight-steps"]) {
  test(
    `on ${name}, a path has as many steps as the unit takes, and begins with its next`,
    TIMED,
    async (t) => {
      const client = connect(t, (await serve(t, join(KEEP, `../walks/${name}.toml`), FAST)).port);
      const ticks = collect(client, "tick");
      await client.finished;
      const text = (point: Point) => `${point.xThousandths},${point.yThousandths}`;
      for (const unit of [1, 2]) {
        const all = ticks.slice(1).map(({ state }) => state.pathOf(unit).map(text));
        const arrival = all.findIndex((path) => path.length === 0);
        const paths = all.slice(0, arrival);
        const walked = [...new Set(paths.map(([here]) => here)), paths[0].at(-1)];
        assert.equal(walked.length, paths[0].length);
        for (const [i, here] of walked.slice(0, -1).entries()) {
          assert.equal(paths.filter((path) => path[0] === here).at(-1)?.[1], walked[i + 1]);
        }
      }
    },
  );
}

test("an open field has no map, and a move on it is a straight line", TIMED, async (t) => {
  const scenario = drill(t, 5, "command = [{ tick = 1, unit = 3, move = [9, 1] }]");
  const client = connect(t, (await serve(t, scenario, FAST)).port);
  await client.finished;
  assert.deepEqual([client.map, client.state!.terrainChanges], [undefined, []]);
  assert.throws(() => client.state!.terrainAt({ column: 0, row: 0 }), /no map/);
  assert.deepEqual(client.state!.pathOf(3).slice(1), [{ xThousandths: 9000, yThousandths: 1000 }]);
});

test("odd rows of hexes are shifted, and a point belongs to the nearest centre", () => {
  const map = hexes();
  assert.deepEqual(map.centre({ column: 1, row: 1 }), { xThousandths: 1500, yThousandths: 866 });
  const cellAt = (xThousandths: number, yThousandths: number) =>
    Object.values(map.cellAt({ xThousandths, yThousandths })).join();
  const cells = [cellAt(0, 570), cellAt(10, 590), cellAt(-10, 590), cellAt(500, 0), cellAt(490, -310)];
  assert.deepEqual(cells, ["0,0", "0,1", "-1,1", "1,0", "0,-1"]);
});

test("a map that no rules could give is bad data", () => {
  for (const [change, message] of [
    [{ grid: 3 as number }, /unknown grid/],
    [{ width: 3 }, /3 by 2 with 4 cells/],
    [{ width: -2, height: -2 }, /-2 by -2/],
    [{ cellSize: 0 }, /cell size of 0/],
    [{ terrains: [] }, /0 terrains/],
    [{ cells: Uint8Array.of(0, 0, 0, 2) }, /a cell with a terrain/],
  ] satisfies [Partial<TerrainMap>, RegExp][]) {
    assert.throws(() => hexes(change), { code: "bad_data", message });
  }
});
