// Measures the game's frames with 1,000 units in sight. `./dev bench page` runs it, and it prints one JSON value.

import { setTimeout as sleep } from "node:timers/promises";
import { Player, host } from "./player.mjs";

const SECONDS = 15;

/** It runs in the page. */
async function measure(seconds) {
  const gaps = [];
  const first = { tick: game.client.state.tick, ms: await new Promise(requestAnimationFrame) };
  for (let last = first.ms; last - first.ms < seconds * 1000; last += gaps.at(-1))
    gaps.push((await new Promise(requestAnimationFrame)) - last);
  gaps.sort((a, b) => a - b);
  return {
    frames_per_second: gaps.length / seconds,
    p99_frame_ms: gaps[Math.floor(gaps.length * 0.99)],
    ticks_per_second: (game.client.state.tick - first.tick) / seconds,
    units_at_end: game.client.state.units.length,
    desyncs: game.desyncs,
  };
}

const cleanUps = [];
const scope = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
try {
  const player = await Player.join(scope, (await host(scope, process.argv[2])).links[0]);
  await player.until("the army is listed", () => document.querySelector("#army [data-all]") !== null);
  await player.click("#army [data-all]");
  await sleep(2000);
  const frames = await player.read(measure, SECONDS);
  await player.look("frames");
  console.log(JSON.stringify(frames));
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
