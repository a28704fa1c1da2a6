import assert from "node:assert/strict";
import { test } from "node:test";
import { phalanx, scratch, show, verify } from "../viewer/programs.mjs";
import { playAlone } from "./player.mjs";

test("a player deploys, watches the battle through a kill of the server, and opens its replay", async (t) => {
  const { player, crash, link, recording } = await playAlone(t, "autobattler/arena");
  await player.sees("#situation", /Place your units/);
  const [knight, paladin, berserker] = await player.units();
  const standsAt = ({ id }, { x, y }) =>
    player.until(
      "a unit's new place",
      (...place) => game.deployment.units.some((each) => [each.unit, each.x, each.y].join() === place.join()),
      id,
      Math.round(x * 1000),
      Math.round(y * 1000),
    );

  const front = { x: knight.x + 1.5, y: knight.y };
  await player.drag(knight, front);
  await standsAt(knight, front);
  await player.drag(paladin, berserker);
  await standsAt(berserker, paladin);
  await player.click({ x: 15, y: knight.y });
  await player.sees("#notice", /zone/);
  await player.look("arena-deploying");
  assert.equal((await fetch(`${link}replay/manifest`)).status, 404);

  await player.click("#finish");
  await player.sees("#hint", /fight by themselves/);
  await player.click("#army [data-unit]");
  await player.sees("#card", /Knight/);
  assert.equal(await player.browser.text("#actions"), "");
  await player.until("a fight", () => game.client.state.tick > 120);
  await player.look("arena-fighting");
  await crash();

  const { heading, tick, verified } = await player.result();
  await player.look("arena-result");
  const proof = verify(recording);
  assert.equal(tick, proof.ticks);
  assert.equal(
    heading,
    { 1: "Victory", 2: "Defeat" }[await player.read(async () => (await game.client.finished).end.winner)],
  );
  // The restarted server first runs the ticks that it had promised, and sends only where they lead.
  assert.ok(verified > tick - 30, `${verified} of ${tick}`);
  assert.equal(show(recording, 0).units[0].x, front.x);
  // The player could give no orders, so the computer has given none.
  assert.equal(phalanx("replay", "events", recording, "--kind", "order").stdout, "");

  await player.browser.visit(await player.read(() => document.querySelector("#dialog a").href));
  assert.match(await player.browser.text("#name"), /arena/);

  assert.equal(phalanx("replay", "view", recording, "--out", scratch("arena.html")).status, 0);
  await player.browser.visit(`file://${scratch("arena.html")}#tick=150&unit=2`);
  await player.sees("#hash", new RegExp(show(recording, 150).hash));
  await player.look("arena-exported");
});
