import assert from "node:assert/strict";
import { test } from "node:test";
import { inRepository, phalanx, scratch, verify } from "../viewer/programs.mjs";
import { playAlone } from "./player.mjs";

const MISSION = inRepository("content/packs/tactics/mission.toml");

/** The orders with which the computer wins the mission in the player's place. Its answers follow from the seed. */
function findWinningLine() {
  for (let seed = 1; seed < 20; seed++) {
    const file = scratch(`line-${seed}.phx`);
    const { winner } = JSON.parse(
      phalanx("run", MISSION, "--computer", 1, "--seed", seed, "--record", file, "--json").stdout,
    );
    if (winner !== 1) continue;
    const events = phalanx("replay", "events", file, "--team", 1, "--kind", "order,turn")
      .stdout.trim()
      .split("\n")
      .map(JSON.parse);
    const orders = events.flatMap((event) =>
      event.kind === "order" ? event : event.team === 2 ? { command: "end_turn" } : [],
    );
    return { seed, orders };
  }
  assert.fail("team 1 never wins");
}

const titleOf = (name) => name.replaceAll("_", " ").replace(/\b\w/g, (letter) => letter.toUpperCase());

async function select(player, unit) {
  await player.click(await player.unit(unit));
  const isAnswered = (unit) => {
    const { options, areOptionsStale, isAsking } = game.selection;
    return options?.unit === unit && !areOptionsStale && !isAsking;
  };
  await player.until("the unit's options", isAnswered, unit);
}

async function give(player, { command, source, target, x, y, ability, item }) {
  if (command === "end_turn") return player.click("#finish");
  await select(player, source);
  if (command === "move") return player.click({ x, y });
  if (command !== "attack") await player.click(await player.action(titleOf(ability ?? item)));
  if (command === "attack" || (await player.read(() => game.orders.aim !== undefined)))
    await player.click(await player.unit(target));
}

async function readPoison(player) {
  const holder = await player.read(
    () => game.client.state.effects.find(({ name }) => name === "poison")?.holder,
  );
  const unit = holder && (await player.unit(holder));
  if (!unit) return false;
  // A click on a wall lets go of the selected unit, which might otherwise attack.
  await player.click({ x: 8, y: 5 });
  await player.click(unit);
  await player.sees("#card", /Poison/);
  const uid = await player.read(
    (holder) => game.client.state.effectsOn(holder).find(({ name }) => name === "poison").uid,
    holder,
  );
  await player.hover(`#card [data-uid="${uid}"]`);
  await player.sees("#tooltip", new RegExp(`^Poison@${uid}On turn end: 1 true damage[12] turns? left`));
  await player.look("mission-tooltip");
  return true;
}

test("a player wins the mission against the computer, through a kill of the server", async (t) => {
  const { seed, orders } = findWinningLine();
  const { player, crash, recording } = await playAlone(t, "tactics/mission", "--seed", seed, "--speed", 3);
  await player.sees("#situation", /Your turn/);
  assert.deepEqual(
    (await player.units()).filter(({ isOwn }) => !isOwn),
    [],
  );
  await player.read(() => {
    globalThis.fates = [];
    game.client.on("fate", ({ text }) => fates.push(text));
  });

  await select(player, 1);
  await player.hover(await player.action("War Cry"));
  await player.sees("#tooltip", /1 AP · cooldown 3 turnsEnforce, 2 turns: ×1.5 attack/);
  await player.click({ x: 12, y: 4 }, "right");
  await player.sees("#notice", /Not enough action points/);

  let hasReadTooltip = false;
  for (const [i, order] of orders.entries()) {
    if (i === orders.length >> 1) await crash();
    await player.until("the player's turn", () => game.client.isMyTurn && game.client.phase === 3);
    await player.sees("#situation", /Your turn/);
    hasReadTooltip ||= await readPoison(player);
    await give(player, order);
    assert.equal(await player.until(JSON.stringify(order), (i) => fates[i + 1], i), "done");
    if (i % 12 === 0) await player.look(`mission-${i}`);
  }
  assert.ok(hasReadTooltip);

  const { heading, tick } = await player.result();
  await player.look("mission-result");
  assert.equal(heading, "Victory");
  assert.equal(verify(recording).ticks, tick);
});
