import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Browser, eventually } from "./browser.mjs";
import { inRepository, phalanx, record, run, scratch, start, view } from "./programs.mjs";
import { goTo } from "./reading.mjs";

/** A scenario of tests/client with commands of its own. */
function scripted(name, commands) {
  const file = scratch(`${name}.toml`);
  const base = JSON.stringify(inRepository(`tests/client/${name}.toml`));
  writeFileSync(
    file,
    `include = [${base}]\nticks = 90\ncommand = [${commands.map((each) => `{ ${each} }`)}]`,
  );
  return file;
}

test("seats", async (t) => {
  const browser = await Browser.open();
  t.after(() => browser.close());
  const open = async (file) => {
    await browser.visit((await view(t, file)).url);
    await browser.waitForText("#status", /Complete/);
  };
  const lines = async (kind) => {
    await browser.choose("#log-kind", kind);
    return browser.texts("#log .text");
  };

  await t.test("owners, groups, queues, arrivals and conduct are shown", async () => {
    const commands = [
      "tick = 1, seat = 2, units = [2, 3], attack_move = [15, 4]",
      "tick = 2, seat = 2, unit = 2, move = [1, -2], queue = true",
      "tick = 3, seat = 1, units = [1, 2, 3, 4], stop = true",
      "tick = 5, stand_in = 1",
      "tick = 6, concede = 2",
    ];
    await open(record(scripted("allies", commands), "allies.phx"));
    assert.deepEqual(await lines("command"), [
      "Seat 2 orders walker #2, walker #3: attack_move to 15, 4",
      "Seat 2 orders walker #2: then move to 1, -2",
      "Seat 1 orders walker #1, walker #2, walker #3 and 1 more unit: stop refused: not_your_unit",
      "Seat 1 is stood in for by the computer",
      "Seat 2 concedes",
    ]);
    assert.deepEqual(await lines("arrive"), ["post #6 arrives"]);
    await goTo(browser, 4, 2);
    assert.match(await browser.text("#unit .vitals"), /ownerseat 2/);
    assert.match(await browser.text("#unit .orders .pair"), /^walkingattack_move to .*\n2move to 1, -2$/);
    assert.equal((await lines("command")).length, 3);
    await goTo(browser, 6, 4);
    assert.match(await browser.text("#unit .vitals"), /ownernobody/);
    assert.match(
      await browser.text("#unit .decision"),
      /to 12, 9walker #4 is told to follow its lane by rule 1/,
    );
    assert.deepEqual(await browser.texts("#teams .seat"), [
      "Seat 1stand-in",
      "Seat 2conceded",
      "Seat 3computer",
    ]);
  });

  await t.test("by initiative the turn is a unit's, and the computer says why it strikes", async () => {
    const commands = ["tick = 1, seat = 1, end_turn = true", "tick = 2, seat = 2, end_turn = true"];
    await open(record(scripted("initiative", commands), "initiative.phx"));
    assert.ok((await lines("turn")).includes("The turn of knight #2 begins"));
    assert.match(
      (await lines("order")).join("\n"),
      /^knight #3 decides: attack on knight #\d\nThe computer ends the turn of seat 3$/,
    );
    assert.match(
      (await lines("motive"))[0],
      /^knight #3 expects to hurt or hinder knight #\d \(score .*, next best /,
    );
    await goTo(browser, 1, 1);
    assert.match(await browser.text("#teams"), /the turn of knight #2/);
    assert.match(await browser.text("#unit .vitals"), /turns ended1/);
  });

  await t.test("what a seat said is text, on a served page and an exported one", async () => {
    const options = [
      "--listen",
      "127.0.0.1:0",
      "--replays",
      scratch("replays"),
      "--wait-for",
      1,
      "--speed",
      5,
    ];
    const server = start(t, ["serve", scripted("allies", []), ...options]);
    const [address] = await eventually(() => /127\.0\.0\.1:[1-9]\d*/.exec(server.stderr), "the address");
    const input = Buffer.from("say_all <img src=x>\nsay \x01a\xff\n", "latin1");
    assert.equal(
      spawnSync(process.env.CLIENT, ["--connect", address, "--seat", "2"], { input, timeout: 60_000 }).status,
      0,
    );
    await server.stop();
    const file = scratch("replays/allies.phx");
    const said = ["Seat 2 says to all: <img src=x>", "Seat 2 says to its team: bytes 01 61 ff"];
    await open(file);
    assert.deepEqual(await lines("say"), said);
    assert.equal(phalanx("replay", "view", file, "--out", scratch("said.html")).status, 0);
    await browser.visit(pathToFileURL(scratch("said.html")));
    assert.deepEqual(await lines("say"), said);
  });

  await t.test("in a recording from before there were seats, each unit is its team's", async () => {
    const archive = inRepository("tests/released/format-1.tar.gz");
    assert.equal(run("tar", "-xzf", archive, "-C", scratch(""), "recordings/tactics.phx").status, 0);
    await open(scratch("recordings/tactics.phx"));
    await goTo(browser, 0, 1);
    assert.match(await browser.text("#unit .vitals"), /ownerseat 1/);
    assert.deepEqual(await browser.texts("#teams .seat"), []);
  });
});
