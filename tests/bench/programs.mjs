// Runs Phalanx and the yardsticks, each of which prints one JSON value. Paths are from the repository's root.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { createServer } from "node:net";

export const OUTPUT = "build/bench";
const PHALANX = "build/release/bin/phalanx";
const MAPS = "build/release/bin/bench-maps";

function run(program, ...words) {
  console.error(`  ${program.split("/").pop()} ${words.join(" ")}`);
  return JSON.parse(execFileSync(program, words.map(String), { stdio: "pipe", encoding: "utf8" }));
}

export const bench = (scenario, ...flags) => run(PHALANX, "bench", scenario, "--json", ...flags);
export const time = (scenario, threads, ...flags) =>
  bench(scenario, "--no-bytes", "--threads", threads, ...flags);
export const entt = (ranks, ticks) => run("build/entt/battle", ranks, ticks);
/** 100 bytes is about what a tick of a skirmish takes, with its events. */
export const socketFloor = (matches) => run(`${OUTPUT}/socket-floor`, matches, 6, 100);
export const benchMaps = (...words) => run(MAPS, ...words);
export const writeMapScenarios = () => execFileSync(MAPS, ["write", OUTPUT]);
export const colyseus = (...words) => run(process.execPath, "tests/bench/colyseus/colyseus.mjs", ...words);

export function pageFrames(scenario) {
  process.env.PHALANX = PHALANX;
  return run(process.execPath, "tests/play/frames.mjs", scenario);
}

export const load = (matches, ...flags) =>
  run(
    PHALANX,
    "load",
    "tests/bench/skirmish.toml",
    "--matches",
    matches,
    "--seconds",
    12,
    "--serve=--max-busy=1",
    "--json",
    ...flags,
  );

/** Writes a scenario's trace, and gives the file. */
export function trace(scenario) {
  const path = `${OUTPUT}/trace.jsonl`;
  const file = openSync(path, "w");
  execFileSync(PHALANX, ["run", scenario, "--trace"], { stdio: ["ignore", file, "inherit"] });
  closeSync(file);
  return path;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
