import assert from "node:assert/strict";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { eventually } from "../viewer/browser.mjs";
import { inRepository, phalanx, scratch, start } from "../viewer/programs.mjs";
import { Player, host } from "./player.mjs";

const LANES = inRepository("content/packs/lanes/two-against-two.toml");
const DEMO = inRepository("content/packs/autobattler/demo.toml");

test("a second person joins by the link that the first is shown, and casts at a point", async (t) => {
  const game = await host(t, LANES, "--seats", "1,4");
  const first = await Player.join(t, game.links[0]);
  await first.sees("#lobby", /Player 4, an opponent/);
  await first.look("lobby");
  const link = await first.read(() => document.querySelector("#lobby input").value);
  assert.equal(link, game.links[1]);
  assert.deepEqual((await (await fetch(`${link}ticket`)).json()).invitations, []);

  const second = await Player.join(t, link.slice(0, -1));
  await second.sees("#card", /Mage/);
  await first.until("the lobby to close", () => document.querySelector("#lobby").hidden);
  await second.click(await second.action("Fireball"));
  await second.hover({ x: 20.5, y: 4 });
  await second.look("lanes-aiming");
  await second.click({ x: 20.5, y: 4 });
  await second.sees("#actions .badge", /\d s/);
  await second.until("the fire", () => game.client.state.zones.some(({ effect }) => effect === "burning"));
  assert.ok(!(await first.units()).some(({ team }) => team === 2));
});

test("a browser, a TCP mirror and a lockstep client play one match, and a name stays text", async (t) => {
  const NAME = "<script>alert(1)</script>";
  const env = { ...process.env, PHALANX_ADMIN_TOKEN: "a".repeat(32), PHALANX_SECRET: "s".repeat(32) };
  const any = "127.0.0.1:0";
  const folders = ["--replays", scratch("served"), inRepository("tests/play/three-sides.toml")];
  const server = start(t, ["serve", "--listen", any, "--listen-ws", any, "--admin", any, ...folders], env);
  await eventually(() => /admin on .*\n/.test(server.stderr), "the server's ports");
  const [tcp, websocket, admin] = server.stderr.match(/127\.0\.0\.1:\d+/g);
  const made = await fetch(`http://${admin}/v1/matches`, {
    method: "POST",
    headers: { authorization: `Bearer ${env.PHALANX_ADMIN_TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify({
      id: "mixed",
      scenario: "three-sides",
      seats: [{ seat: 2, meta: { name: NAME } }],
    }),
  }).then((response) => response.json());
  const tokens = made.seats.map(({ token }) => token);

  // This is all the backend that the page needs: its files, and a ticket.
  const files = (await host(t, DEMO)).links[0];
  const backend = createServer(async ({ url }, response) => {
    const ticket = { name: NAME, port: Number(websocket.split(":")[1]), token: tokens[0], invitations: [] };
    if (url === "/ticket") return response.end(JSON.stringify(ticket));
    const file = await fetch(files + url.slice(1));
    response
      .writeHead(file.status, { "content-type": file.headers.get("content-type") })
      .end(await file.text());
  }).listen(0, "127.0.0.1");
  t.after(() => backend.close().closeAllConnections());
  await once(backend, "listening");

  const player = await Player.join(t, `http://127.0.0.1:${backend.address().port}/`);
  const others = ["mirror", "lockstep"].map((mode, i) =>
    start(t, ["--connect", tcp, "--token", tokens[i + 1], "--mode", mode], env, process.env.CLIENT),
  );
  const { tick, verified } = await player.result();
  assert.equal(verified, tick);
  assert.equal(await player.browser.text("#title"), NAME);
  assert.equal((await player.browser.texts("#teams .team"))[1], NAME);
  const [hash] = (await player.browser.text("#dialog .proof")).match(/[0-9a-f]{16}/);
  for (const other of others) {
    assert.equal(await other.exit, 0, other.stderr);
    assert.match(other.stdout, new RegExp(`${tick} verified, 0 desyncs, hash ${hash}`));
  }
});

test("only a link opens the game, and its secret is closed to other users", async (t) => {
  const [link] = (await host(t, inRepository("content/packs/tactics/duel.toml"))).links;
  for (const path of ["/", "/ticket", "/00000000000000000000/ticket", `${new URL(link).pathname}secret`])
    assert.equal((await fetch(new URL(path, link))).status, 404, path);
  assert.equal((await fetch(`${link}ticket`, { method: "POST" })).status, 405);
  assert.equal(statSync(scratch("replays/play-duel")).mode & 0o077, 0);
});

test("seats that the scenario lacks, and a port that is taken, are refused with the reason", async (t) => {
  const mission = inRepository("content/packs/tactics/mission.toml");
  const { port } = new URL((await host(t, mission)).links[0]);
  for (const [words, status, message] of [
    [["--wait-for", 2], 2, /the scenario has only seat 1 for people/],
    [["--seats", 2], 2, /--seats 2: the scenario has only seat 1/],
    [["--seats", "1,1"], 2, /names seat 1 twice/],
    [["--listen", `127.0.0.1:${port}`], 3, /choose another port with --listen/],
  ]) {
    const refused = phalanx("play", mission, "--no-open", "--replays", scratch("refused"), ...words);
    assert.equal(refused.status, status);
    assert.match(refused.stderr, message);
  }
});

test("an ability says its conditions, and is cast on a corpse", async (t) => {
  const player = await Player.join(t, (await host(t, inRepository("tests/play/raise.toml"))).links[0]);
  await player.sees("#situation", /ends in [45]:\d\d/);
  await player.until("the rat's death", () => game.client.state.corpses.length === 1);
  await player.click(await player.unit(1));
  await player.hover(await player.action("Raise"));
  await player.sees(
    "#tooltip",
    /Sometimes on damage taken \(attack\): 3 damage \(the other unit\)Summons 2 × rat/,
  );
  await player.click(await player.action("Raise"));
  await player.until("the offer", () => game.orders.offeredCorpses.length === 1);
  await player.look("raise");
  await player.click({ x: 2, y: 0 });
  await player.until("two rats", () => game.client.state.units.length === 4);
});

test("one who gives up beside an ally is told so, and has no more buttons", async (t) => {
  const { links } = await host(t, LANES, "--seats", "1,2");
  const [first] = [await Player.join(t, links[0]), await Player.join(t, links[1])];
  await first.until("the start", () => !document.querySelector("#surrender").hidden);
  await first.click("#surrender");
  await first.click("#dialog .main");
  await first.sees("#hint", /You have given up/);
  assert.equal(await first.read(() => document.querySelector("#surrender").hidden), true);
  assert.deepEqual(await first.browser.texts("#actions button"), []);
});

test("a match is said to go on only if it does, and the mission is not won by waiting", async (t) => {
  const mission = inRepository("content/packs/tactics/mission.toml");
  const said = [];
  for (const seed of [11, 11, 15]) {
    const game = await host(t, mission, "--seed", seed);
    await game.stop("SIGINT");
    said.push(game.stderr.includes("An unfinished match goes on"));
  }
  assert.deepEqual(said, [false, true, false]);
  assert.equal(JSON.parse(phalanx("run", mission, "--json").stdout).winner, 2);
});
