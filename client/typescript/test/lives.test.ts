import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { EventKind, type State } from "../src/index.js";
import { connect, PACKAGE, serve, TIMED } from "./served.js";

test("forms, sides, props, corpses, zones, channels and charges are read", TIMED, async (t) => {
  const { port } = await serve(t, join(PACKAGE, "../../tests/client/coven.toml"), [
    "--wait-for",
    "1",
    "--speed",
    "10",
  ]);
  const client = connect(t, port);
  const states: State[] = [];
  const risings: number[][] = [];
  client.on("tick", ({ state, events }) => {
    states[state.tick] = state;
    for (const { kind, target } of events) if (kind === EventKind.RISE) risings.push([state.tick, target]);
  });
  assert.ok((await client.finished).endVerified);
  assert.deepEqual(risings, [
    [44, 2],
    [64, 5],
    [100, 2],
  ]);

  const state = states[35];
  const [, sheep, convert, totem] = state.units;
  assert.deepEqual(
    [sheep.type, sheep.ownType, sheep.isProp, sheep.ends],
    ["sheep", "ogre", false, undefined],
  );
  assert.deepEqual([convert.team, convert.seat, convert.ownTeam], [1, 1, 2]);
  assert.deepEqual([totem.isProp, totem.summoner, totem.ends], [true, 1, { at: 66, inTurns: false }]);
  const [hero, imp] = state.corpses;
  assert.deepEqual(
    [hero.type, hero.xThousandths, hero.rises?.at, hero.rises?.hpThousandths],
    ["hero", 10_000, 44, 60_000],
  );
  assert.deepEqual([imp.unit, imp.team, imp.rotsAt, imp.rises], [5, 2, 158, undefined]);
  const [zone] = state.zones;
  assert.deepEqual(
    [zone.effect, zone.side, zone.radiusThousandths, zone.ends?.at],
    ["scorched", "enemies", 2000, 64],
  );
  const [cast] = state.casts;
  assert.deepEqual(
    [cast.ability, cast.target, cast.isChannel, cast.nextPulseAt, cast.endsAt],
    ["drain", 3, true, 45, 60],
  );
  assert.deepEqual(
    state
      .cooldownsOf(1)
      .filter(({ charges }) => charges !== undefined)
      .map(({ ability, charges, rechargedAt }) => [ability, charges, rechargedAt]),
    [["blink", 1, 92]],
  );
});
