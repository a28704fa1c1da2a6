import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { test } from "node:test";
import { eventually } from "./browser.mjs";
import { AMBUSH, chunksOf, forge, inRepository, phalanx, record, scratch, start, view } from "./programs.mjs";

const ambush = record(AMBUSH, "ambush.phx");
const bytes = readFileSync(forge(AMBUSH, "other-revision"));
const chunks = chunksOf(bytes);

/** Exports these bytes. `last` is the last tick written, if any was. */
function exportBytes(changed) {
  writeFileSync(scratch("changed.phx"), changed);
  const { status, stdout, stderr } = phalanx(
    "replay",
    "view",
    scratch("changed.phx"),
    "--out",
    scratch("page.html"),
  );
  return { status, stderr, last: /ticks 0 to (\d+)/.exec(stdout)?.[1] };
}

/** The last tick that lies wholly before this byte. Tick 0 is the third chunk, after the header and an index. */
const lastTickBefore = (offset) =>
  chunks
    .slice(2)
    .findLast(({ end }) => end <= offset)
    ?.lastTick.toString();

async function statusOf(url, headers = {}) {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

test("a recording cut anywhere opens up to its last whole chunk", () => {
  for (const size of [0, 9, ...chunks.flatMap(({ start, end }) => [start, start + 20, end - 1])]) {
    const { status, last } = exportBytes(bytes.subarray(0, size));
    assert.deepEqual(
      { size, status, last },
      { size, status: lastTickBefore(size) ? 0 : 2, last: lastTickBefore(size) },
    );
  }
});

test("a byte flipped in any chunk is reported, and nothing after it is written", () => {
  for (const offset of chunks.flatMap(({ start, end }) => [start + 17, end - 1])) {
    const { status, stderr, last } = exportBytes(bytes.map((byte, at) => (at === offset ? byte ^ 4 : byte)));
    assert.deepEqual({ offset, status, last }, { offset, status: 1, last: lastTickBefore(offset) });
    assert.match(stderr, /damaged/);
  }
});

test("bad input is refused with its reason", () => {
  const out = ["--out", scratch("refused.html")];
  for (const [words, code, reason] of [
    [[scratch("absent.phx")], 2, /cannot open/],
    [[AMBUSH], 2, /not a .*recording/],
    [[ambush, "--from", 5], 2, /--from requires --out/],
    [[ambush, "--listen", "nowhere"], 2, /is not HOST:PORT/],
    [[ambush, ...out, "--from", 9, "--to", 8], 2, /--to is before --from/],
    [[ambush, ...out, "--from", 72], 2, /ends at tick 71/],
    [[ambush, "--out", ambush], 2, /names the recording itself/],
    [[ambush, "--out", scratch("absent/page.html")], 3, /cannot create/],
  ]) {
    const { status, stderr } = phalanx("replay", "view", ...words, "--no-open");
    assert.match(stderr, reason);
    assert.equal(status, code, stderr);
  }
  assert.ok(!existsSync(out[1]));
});

test("a page past the size limit is refused, and the ticks that it advises do fit", () => {
  const field = record(inRepository("tests/bench/field-10k.toml"), "field.phx", "--ticks", 100);
  const words = ["replay", "view", field, "--out", scratch("field.html"), "--max-size", 1];
  const { status, stderr } = phalanx(...words);
  assert.equal(status, 2);
  assert.ok(!existsSync(scratch("field.html")));
  const [, last] = /larger than 1 MiB. Ticks 0 to (\d+) would fit/.exec(stderr);
  assert.equal(phalanx(...words, "--to", last).status, 0);
  assert.ok(readFileSync(scratch("field.html")).length <= 2 ** 20);
});

test("it listens on loopback, answers only to its own names, and keeps its port to itself", async (t) => {
  const { url, stop } = await view(t, ambush);
  const { host, hostname, port } = new URL(url);
  assert.equal(hostname, "127.0.0.1");
  assert.equal(await statusOf(`${url}manifest`, { host: `localhost:${port}` }), 200);
  for (const foreign of [`other.example:${port}`, "127.0.0.1.example", "localhost.example"]) {
    assert.equal(await statusOf(`${url}manifest`, { host: foreign }), 403);
  }
  for (const path of [
    "ambush.phx",
    "stretch/",
    "stretch/1",
    "stretch/-1",
    "stretch/0x",
    "stretch/2147483647",
  ]) {
    assert.equal(await statusOf(url + path), 404, path);
  }
  assert.equal(phalanx("replay", "view", ambush, "--no-open", "--listen", host).status, 3);
  assert.equal(await stop(), 0);
});

test("it hands its address to the desktop's browser", async (t) => {
  mkdirSync(scratch("bin"));
  writeFileSync(scratch("bin/xdg-open"), '#!/bin/sh\necho "opened $1" >&2\n', { mode: 0o755 });
  const viewer = start(t, ["replay", "view", ambush], { PATH: scratch("bin") });
  await eventually(() => viewer.stdout && viewer.stderr.includes(`opened ${viewer.stdout}`), "xdg-open");
});

test("the page is given the scenario's zones", async (t) => {
  const hill = record(inRepository("content/packs/mass-battle/hold-the-hill.toml"), "hill.phx", "--ticks", 1);
  const { zones } = await (await fetch(`${(await view(t, hill)).url}manifest`)).json();
  assert.deepEqual(
    zones.map(({ name }) => name),
    ["hill", "tar", "grass"],
  );
  assert.deepEqual([zones[2].at, zones[2].radius], [[16, 0], 10]);
});

test("a long recording's overview stays small, and its marks keep their ticks", async (t) => {
  const script = readFileSync(AMBUSH, "utf8").replace("ticks = 100", "ticks = 6000");
  writeFileSync(scratch("long.toml"), script.replace("tick = 70", "tick = 5001"));
  const { url } = await view(t, record(scratch("long.toml"), "long.phx"));
  const { ticks, health, marks } = await eventually(async () => {
    const overview = await (await fetch(`${url}overview`)).json();
    return overview.status === "complete" && overview;
  }, "the overview");
  // Ticks 0 to 5002, in fours.
  assert.equal(ticks.length, 1251);
  assert.deepEqual([health[2][0], health[2].at(-2), health[2].at(-1)], [100_000, 84_000, 0]);
  assert.deepEqual(
    marks.map(({ kind, tick }) => `${kind} ${tick}`),
    ["command 10", "command 25", "refusal 40", "death 5002", "command 5001"],
  );
});
