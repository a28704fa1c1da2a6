// Runs the programs under test, in a folder that is removed afterwards.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { eventually } from "./browser.mjs";

const folder = mkdtempSync(join(tmpdir(), "phalanx-viewer-"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
});

export const scratch = (name) => join(folder, name);
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const AMBUSH = inRepository("tests/viewer/ambush.toml");
export const DEMO = inRepository("content/packs/autobattler/demo.toml");

export function run(program, ...words) {
  return spawnSync(program, words.map(String), { encoding: "utf8", maxBuffer: 2 ** 28, timeout: 120_000 });
}

export const phalanx = (...words) => run(process.env.PHALANX, ...words);

function succeeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

export function record(scenario, name, ...options) {
  succeeded(phalanx("run", scenario, "--record", scratch(name), ...options));
  return scratch(name);
}

export function forge(scenario, how) {
  succeeded(run(process.env.FORGE, scenario, scratch(`${how}.phx`), how));
  return scratch(`${how}.phx`);
}

export const show = (file, tick) => JSON.parse(succeeded(phalanx("replay", "show", file, "--tick", tick)));
export const verify = (file) => JSON.parse(phalanx("replay", "verify", file, "--json").stdout);

/** Starts `phalanx` for the length of a test. `stop` gives its exit code. */
export function start(test, words, env = process.env, program = process.env.PHALANX) {
  const child = spawn(program, words.map(String), { env });
  children.add(child);
  const closed = once(child, "close");
  const started = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (started[stream] += text));
  started.stop = async (signal = "SIGTERM") => {
    child.kill(signal);
    return (await closed)[0];
  };
  started.exit = closed.then(([code]) => code);
  test.after(() => started.stop());
  return started;
}

export async function view(test, file) {
  const viewer = start(test, ["replay", "view", file, "--no-open"]);
  await eventually(() => viewer.stdout.endsWith("\n"), "the viewer's address");
  return Object.assign(viewer, { url: viewer.stdout.trim() });
}

/** Where each chunk of a recording begins and ends, as docs/recordings.md lays them out. */
export function chunksOf(bytes) {
  const chunks = [];
  for (let start = 16; start < bytes.length; start = chunks.at(-1).end) {
    const [kind, firstTick, lastTick, length] = [0, 8, 12, 16].map((at) => bytes.readUInt32LE(start + at));
    chunks.push({ start, end: start + 32 + length, firstTick, lastTick, holdsTicks: kind === 3 });
  }
  return chunks;
}
