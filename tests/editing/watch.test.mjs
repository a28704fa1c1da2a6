// Edits files under `check --watch` and `test --watch`. Each wait is for a line, and has no deadline of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { scratch } from "../viewer/programs.mjs";

/** As many editors do it. */
function save(name, text) {
  mkdirSync(dirname(scratch(name)), { recursive: true });
  writeFileSync(scratch(`${name}~`), text);
  renameSync(scratch(`${name}~`), scratch(name));
}

function watching(context, ...words) {
  const child = spawn(process.env.PHALANX, [...words, "--watch", "--json"], { cwd: scratch("") });
  context.after(() => child.kill("SIGKILL"));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let stderr = "";
  child.stderr.on("data", (bytes) => (stderr += bytes));
  return {
    /** Reads results up to one that fits, since a save of several steps may cause several. */
    async until(fits) {
      for (;;) {
        const { value, done } = await lines.next();
        assert.ok(!done, stderr);
        if (fits(JSON.parse(value))) return;
      }
    },
    async stop(signal) {
      child.kill(signal);
      assert.deepEqual(await once(child, "close"), [0, null]);
      return stderr;
    },
  };
}

const says = (pattern) => (result) => result.diagnostics.some(({ message }) => pattern.test(message));
const isSound = (result) => result.errors === 0;
const SPAWN = 'spawn = [{ unit = "imp", team = 1, at = [0, 0] }]\n';
const bounded = { timeout: 120_000 };

test("check follows includes through broken states, absence and a changed link", bounded, async (context) => {
  save("one/duel.toml", `include = ["../shared/units.toml"]\n${SPAWN}`);
  const check = watching(context, "check", "one/duel.toml");
  await check.until(says(/cannot include/));
  save("shared/units.toml", "[unit.imp]");
  await check.until(isSound);
  writeFileSync(scratch("shared/units.toml"), "[unit.imp");
  await check.until((result) => result.errors > 0);
  save("shared/units.toml", 'include = ["buffs.csv"]\n[unit.imp]');
  await check.until(says(/buffs\.csv/));
  const table = (duration) =>
    `BuffName,Enhance,Duration,Repeat,BuffWorkFunction\nrest,hp:1,${duration},1,0\n`;
  save("shared/good.csv", table(5));
  save("shared/bad.csv", table("soon"));
  symlinkSync("good.csv", scratch("shared/buffs.csv"));
  await check.until(isSound);
  rmSync(scratch("shared/buffs.csv"));
  symlinkSync("bad.csv", scratch("shared/buffs.csv"));
  await check.until(says(/soon/));
  rmSync(scratch("one"), { recursive: true });
  await check.until(says(/cannot be read/));
  save("one/duel.toml", `${SPAWN}[unit.imp]`);
  await check.until(isSound);
  assert.match(await check.stop("SIGINT"), /shared\/units\.toml has changed/);
});

test("check follows a map, and files that come and go in an included folder", bounded, async (context) => {
  const map = (row) => `type octile\nheight 1\nwidth 2\nmap\n${row}\n`;
  save("two/duel.toml", `include = ["../armies"]\n${SPAWN}[map]\nfile = "../arena.map"`);
  save("armies/imp.toml", "[unit.imp]");
  save("arena.map", map(".."));
  const check = watching(context, "check", "two");
  await check.until(isSound);
  save("arena.map", map("@."));
  await check.until(says(/'wall'/));
  save("armies/deep/again.toml", "[unit.imp]");
  await check.until(says(/already defined/));
  rmSync(scratch("armies/deep/again.toml"));
  await check.until(says(/'wall'/));
  await check.stop("SIGTERM");
});

test("one file of a pack is checked again when another joins the pack", bounded, async (context) => {
  save("three/rules/imp.toml", 'unit.imp.on_hit = ["hex"]');
  const check = watching(context, "check", "three/rules/imp.toml");
  await check.until(says(/unknown effect 'hex'/));
  save("three/rules/hex.toml", "[effect.hex]");
  await check.until(isSound);
  await check.stop("SIGINT");
});

test("test waits with nothing to test, and plays what comes", bounded, async (context) => {
  const duel = (hp) => `${SPAWN}expect = [{ tick = 0, unit = 1, hp = ${hp} }]\n[unit.imp]`;
  save("four/quiet.toml", `${SPAWN}[unit.imp]`);
  const tests = watching(context, "test", "four");
  await tests.until(({ skipped }) => skipped === 1);
  save("four/duel.toml", duel(999));
  await tests.until(({ failed }) => failed === 1);
  save("four/duel.toml", duel(100));
  await tests.until(({ passed, failed }) => passed === 1 && failed === 0);
  rmSync(scratch("four/duel.toml"));
  await tests.until(({ passed, broken }) => passed === 0 && broken === 0);
  assert.match(await tests.stop("SIGINT"), /there is nothing to test/);
});
