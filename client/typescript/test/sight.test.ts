import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { CellSight, type State, unitChanges } from "../src/index.js";
import { collect, connect, PACKAGE, phalanx, scratchFolder, serve, TIMED } from "./served.js";

// The scenario's first lines say what happens on which tick.
test("a spectator follows a team's view through the fog", TIMED, async (t) => {
  const recording = join(scratchFolder(t), "dusk.phx");
  phalanx("run", join(PACKAGE, "../../tests/client/dusk.toml"), "--record", recording);
  const { port } = await serve(t, recording, ["--speed", "10"]);
  const client = connect(t, port, { view: 1 });
  const ticks = collect(client, "tick");
  assert.ok((await client.finished).endVerified);
  assert.deepEqual([client.view, client.delayTicks, client.team], [1, 0, 0]);

  const states: State[] = ticks.map(({ state }) => state);
  const told = ticks.flatMap(({ state, events }, i) => {
    const { foundDead, ...changes } = unitChanges(states[i - 1], state, events);
    return [
      ...Object.entries(changes).flatMap(([what, units]) =>
        units.map(({ id }) => `${state.tick} ${what} ${id}`),
      ),
      ...foundDead.map(({ unit }) => `${state.tick} foundDead ${unit}`),
    ];
  });
  assert.deepEqual(told.slice(2), [
    "0 spawned 3",
    "2 cameIntoSight 4",
    "8 died 3",
    "12 spawned 5",
    "20 leftSight 4",
    "40 foundDead 4",
  ]);
  assert.deepEqual(states[35].sightingOf(4), {
    ...{ unit: 4, type: "rogue", team: 2, status: "out_of_sight", cameTick: 2, leftTick: 20 },
    ...{ xThousandths: 5000, yThousandths: 1000 },
  });
  assert.deepEqual(
    [35, 6, 36].map((column) => states[45].sightAt({ column, row: 1 })),
    [CellSight.IN_SIGHT, CellSight.SEEN_BEFORE, CellSight.NEVER_SEEN],
  );
  assert.deepEqual(
    [1, 4].map((id) => states[7].unit(id)?.hides("gold")),
    [false, true],
  );
  assert.ok(states[7].casts[0].isAimHidden);
  // The rogue's row of `units` comes before the wisp's, and it has no row of `walkers`.
  assert.deepEqual(states[18].pathOf(4), []);
  assert.deepEqual(states[18].pathOf(5).at(-1), { xThousandths: 3000, yThousandths: 2000 });
});
