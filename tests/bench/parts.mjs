// The parts of `./dev bench`. Each gives rows: what was measured, our figure, what it is held against and, if there
// is one, the highest ratio that meets the target.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import {
  OUTPUT,
  bench,
  benchMaps,
  colyseus,
  entt,
  freePort,
  pageFrames,
  load,
  socketFloor,
  time,
  trace,
  writeMapScenarios,
} from "./programs.mjs";

const TICK_MS = 1000 / 30;
const at = (name) => `tests/bench/${name}.toml`;

/** Measures `rounds` times, and gives each row as it was in the round of its median ratio. */
async function medians(rounds, measure) {
  const all = [];
  for (let round = 0; round < rounds; round++) all.push(await measure());
  return all[0].map((_, i) => {
    const figure = (row) => row.ours / (row.theirs ?? 1);
    const sorted = all.map((rows) => rows[i]).sort((a, b) => figure(a) - figure(b));
    return { ...sorted[Math.floor(rounds / 2)], spread: [figure(sorted[0]), figure(sorted[rounds - 1])] };
  });
}

const timeRow = (name, run, more) => ({
  name,
  unit: "ns a unit-tick",
  ours: run.ns_per_unit_tick,
  p99: run.p99_tick_ms,
  ...more,
});

const field = (rounds) =>
  medians(rounds, () => {
    const one = time(at("field-100k"), 1);
    const theirs = entt(41, 600);
    const two = time(at("field-100k"), 2);
    const plain = time(at("field-100k"), 1, "--no-vectors");
    if (one.hash !== two.hash || one.hash !== plain.hash)
      throw new Error("threads or vectors changed the hash");
    const against = { against: "EnTT", theirs: theirs.ns_per_unit_tick };
    return [
      timeRow("field-100k, one thread", one, { ...against, target: 0.65 }),
      timeRow("field-100k, two threads", two, { ...against, target: 0.4 }),
      timeRow("field-100k, with vectors", one, { against: "without", theirs: plain.ns_per_unit_tick }),
      {
        name: "field-100k, survivors",
        ours: one.survivors,
        against: "EnTT",
        theirs: theirs.survivors,
        least: 0.9,
        target: 1.1,
      },
    ];
  });

const scale = (rounds) =>
  medians(rounds, () => {
    const small = time(at("field-10k"), 1, "--ticks", 100);
    const large = time(at("field-1m"), 1, "--ticks", 100);
    return [
      timeRow("field-1m, 100 ticks", large, {
        against: "field-10k",
        theirs: small.ns_per_unit_tick,
        target: 1.5,
      }),
      {
        name: "field-1m, peak memory",
        unit: "bytes a unit",
        ours: large.peak_resident_bytes / large.units,
        theirs: 1000,
        target: 1,
      },
    ];
  });

function stream() {
  const ours = bench(at("field-1k"));
  const file = trace(at("field-1k"));
  const against = {
    unit: "bytes a tick",
    against: "Colyseus",
    theirs: colyseus("bytes", file).bytes_per_tick,
  };
  rmSync(file);
  const lockstep = Math.max(
    ours.lockstep_bytes_per_tick,
    bench(at("field-100k"), "--ticks", 5).lockstep_bytes_per_tick,
  );
  return [
    { name: "field-1k, mirror, compressed", ours: ours.compressed_bytes_per_tick, ...against, target: 1 / 4 },
    { name: "field-1k, mirror, plain", ours: ours.delta_bytes_per_tick, ...against },
    { name: "field-1k and 100k, lockstep", unit: "bytes a tick", ours: lockstep, theirs: 16, target: 1 },
  ];
}

function server(rounds) {
  const file = trace(at("skirmish"));
  return medians(rounds, async () => {
    const floor = socketFloor(200).cpu_us_per_match_tick;
    const unsynced = load(200, "--serve=--no-fsync").cpu_us_per_match_tick;
    const durable = load(200).cpu_us_per_match_tick;
    const rooms = colyseus("rooms", file, 200, await freePort()).cpu_us_per_match_tick;
    const row = (name, ours, against, theirs, target) => ({
      name: `200 skirmishes, ${name}`,
      unit: "µs of CPU a match-tick",
      ours,
      against,
      theirs,
      target,
    });
    return [
      row("--no-fsync", unsynced, "sockets alone", floor, 2),
      row("durable", durable, "--no-fsync", unsynced, 1.25),
      row("durable", durable, "Colyseus", rooms),
    ];
  });
}

const shapes = (rounds) =>
  medians(rounds, () =>
    [
      ["far-apart", "10k", "100k"],
      ["out-of-sight", "10k", "100k"],
      ["auras", "10k", "100k"],
      ["boss", "1k", "10k"],
      ["mixed", "1k", "10k", 1.5],
      ["one-spot", "1k", "10k", 1.5],
    ].flatMap(([shape, small, large, target]) => {
      const theirs = time(at(`shapes/${shape}-${small}`), 1).ns_per_unit_tick;
      const name = `${shape}-${large}`;
      const ours = time(at(`shapes/${name}`), 1);
      const row = timeRow(name, ours, { against: small, theirs, target });
      if (shape !== "one-spot") return [row];
      const plain = time(at(`shapes/${name}`), 1, "--no-vectors");
      if (plain.hash !== ours.hash) throw new Error("vectors changed the hash");
      return [
        row,
        timeRow(`${name}, with vectors`, ours, { against: "without", theirs: plain.ns_per_unit_tick }),
      ];
    }),
  );

const long = (rounds) =>
  medians(rounds, () =>
    ["summons", "summons-in-fog"].map((name) => {
      const [short, whole] = [3000, 30_000].map((ticks) => time(at(name), 1, "--ticks", ticks));
      if (whole.ticks !== 30_000) throw new Error(`${name} ended on tick ${whole.ticks}`);
      return {
        name: `${name}, 30,000 ticks`,
        unit: "µs a tick",
        ours: whole.ms_per_tick * 1000,
        p99: whole.p99_tick_ms,
        against: "3,000 ticks",
        theirs: short.ms_per_tick * 1000,
        target: 1.1,
      };
    }),
  );

function queries() {
  const found = benchMaps("queries");
  return [
    ...found.map((map) => ({
      name: `a path, ${map.name}-${map.side}`,
      unit: "µs",
      ours: map.our_us,
      against: "libtcod",
      theirs: map.libtcod_us,
      target: 0.1,
    })),
    {
      name: "preparing a map, at most",
      unit: "ms",
      ours: Math.max(...found.map((map) => map.prepare_us)) / 1000,
    },
  ];
}

function armies() {
  const play = (...flags) =>
    ["open", "map"].map((name) => time(`${OUTPUT}/armies-${name}.toml`, 1, ...flags));
  const row = (name, [open, walled], more) =>
    timeRow(name, walled, { against: "open field", theirs: open.ns_per_unit_tick, ...more });
  const whole = play();
  if (whole.some((run) => run.survivors === run.units)) throw new Error("the armies never met");
  // Crowds and fighting cost the same on both fields, so the march alone shows more of what the map costs.
  return [
    row("10k cross a map to fight", whole, { target: 2 }),
    row("10k, the first 600 ticks", play("--ticks", 600)),
  ];
}

function unreachable() {
  const ticks = benchMaps("ticks", `${OUTPUT}/unreachable.toml`);
  return {
    name: "1k sent out of reach, longest tick",
    unit: "µs",
    ours: ticks.longest_us,
    against: "median",
    theirs: ticks.median_us,
    target: 5,
  };
}

function fog(rounds) {
  writeMapScenarios();
  const cost = (size) => {
    const [clear, fogged] = ["clear", "fog"].map((name) => time(`${OUTPUT}/${name}-${size}.toml`, 1));
    if (fogged.survivors === fogged.units) throw new Error("the armies never met");
    return timeRow(`${size} under fog, with both views`, fogged, {
      against: "no fog",
      theirs: clear.ns_per_unit_tick,
      target: 1.5,
    });
  };
  const bytes = () => {
    const [even, outnumbered] = ["1k", "outnumbered"].map(
      (name) => bench(`${OUTPUT}/fog-${name}.toml`, "--ticks", 600).view_bytes_per_tick[0],
    );
    return {
      name: "a view of 500, with 5,000 unseen",
      unit: "bytes a tick",
      ours: outnumbered,
      against: "500 unseen",
      theirs: even,
      target: 1,
    };
  };
  return medians(rounds, () => [cost("1k"), cost("10k"), bytes()]);
}

/** A screen shows 60 frames a second, and the clock that paces them drifts a little. */
const page = (rounds) =>
  medians(rounds, () => {
    const frames = pageFrames("tests/bench/page-1k.toml");
    if (frames.units_at_end < 1000 || frames.ticks_per_second < 29 || frames.desyncs > 0)
      throw new Error(`the page did not follow the whole battle: ${JSON.stringify(frames)}`);
    const ours = frames.frames_per_second;
    return [
      {
        name: "the game's page, 1,000 units",
        unit: "frames a second",
        ours,
        p99: frames.p99_frame_ms,
        against: "the screen",
        theirs: 60,
        least: 0.98,
        target: 1.02,
      },
    ];
  });

function maps(rounds) {
  writeMapScenarios();
  return medians(rounds, () => [...queries(), ...armies(), unreachable()]);
}

const content = (rounds) =>
  medians(rounds, () =>
    ["autobattler/demo", "mass-battle/hold-the-hill"].map((name) =>
      timeRow(name, time(`content/packs/${name}.toml`, 1)),
    ),
  );

/** field-100k with another number of ranks than its 41. */
function fieldOf(ranks) {
  const path = `${OUTPUT}/field.toml`;
  const text = readFileSync(at("field-100k"), "utf8")
    .replace('"field-rules.toml"', JSON.stringify(resolve(at("field-rules"))))
    .replaceAll("count = 33620", `count = ${20 * ranks * ranks}`)
    .replaceAll("count = 16810", `count = ${10 * ranks * ranks}`)
    .replaceAll("columns = 41", `columns = ${ranks}`);
  writeFileSync(path, text);
  return path;
}

/** The last of growing sizes that holds, or null. */
function most(first, next, trial) {
  let held = null;
  for (let size = first, result; (result = trial(size)); size = next(size)) held = result;
  return held;
}

function capacity() {
  const threads = availableParallelism();
  const units = most(
    26,
    (ranks) => Math.ceil(ranks * 1.07),
    (ranks) => {
      const run = time(fieldOf(ranks), threads, "--ticks", 300);
      return run.p99_tick_ms <= TICK_MS && run;
    },
  );
  const matches = most(
    250,
    (count) => count + 50,
    (count) => {
      const run = load(count);
      return run.late_ticks <= run.match_ticks / 100 && count;
    },
  );
  return [
    {
      name: `most units at 30 ticks a second, ${threads} threads`,
      ours: units?.units ?? NaN,
      p99: units?.p99_tick_ms,
    },
    { name: "most skirmishes at 30 ticks a second", ours: matches ?? NaN },
  ];
}

export const PARTS = { field, scale, stream, server, shapes, long, maps, fog, page, content, capacity };
