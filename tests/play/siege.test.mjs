import assert from "node:assert/strict";
import { test } from "node:test";
import { verify } from "../viewer/programs.mjs";
import { playAlone } from "./player.mjs";

test("a player leads an army in fog, through a kill of the server", async (t) => {
  const { player, crash, recording } = await playAlone(t, "mass-battle/siege", "--speed", 2);
  await player.sees("#hint", /drag a box/);
  await player.read(() => {
    globalThis.fates = [];
    game.client.on("fate", ({ text, command }) => fates.push([text, command.units.length]));
  });
  assert.ok((await player.units()).filter(({ team }) => team === 2).length < 101);

  await player.drag({ x: 0, y: 0 }, { x: 38, y: 32 });
  const boxed = await player.read(() => game.selection.units.length);
  assert.ok(boxed > 100, `${boxed} are selected`);
  await player.click({ x: 20, y: 16 }, "right");
  await player.click(await player.action("Attack"));
  await player.click({ x: 50, y: 16 });
  await player.until("two fates", () => fates.length === 2);
  assert.deepEqual(await player.read(() => fates.map(([text, units]) => [text, units > 100])), [
    ["done", true],
    ["done", true],
  ]);
  await player.until("the storm", () => game.client.state.tick > 450);
  await player.look("siege-storm");
  await crash();

  await player.click("#army [data-all]");
  await player.click(await player.action("Attack"));
  await player.click({ x: 56, y: 16 });
  assert.equal((await player.until("a third fate", () => fates[2]))[0], "done");
  const fallen = () => game.client.state.sightings.filter(({ status }) => status === "dead").length > 30;
  await player.until("many to fall", fallen);
  await player.look("siege-archway");

  await player.click("#surrender");
  await player.click("#dialog .main");
  const { heading, tick } = await player.result();
  assert.equal(heading, "Defeat");
  assert.equal(verify(recording).ticks, tick);
});
