import assert from "node:assert/strict";
import { test } from "node:test";
import { delimit, FrameReader } from "../src/frames.js";
import { CommandKind, Reason, Verdict } from "../src/index.js";
import { MessageReader } from "../src/messages.js";
import type { Hello } from "../src/protocol.js";
import { loadZstd } from "../src/zstd.js";
import { encode, end, frame, hashAt, mock, snapshot, snapshotBody, tick, welcome } from "./mock.js";
import { collect, connect, next, TIMED } from "./served.js";

const bytes = (...values: number[]) => Uint8Array.from(values);
const part = (total: number | bigint, data: Uint8Array) =>
  frame({ case: "part", value: { totalBytes: BigInt(total), data } });
const zstd = (...values: number[]) =>
  frame({ case: "zstd", value: bytes(0x28, 0xb5, 0x2f, 0xfd, ...values) });
const fate = (sequence: bigint, tick: number, verdict: Verdict) => ({ sequence, tick, verdict });
const STOP = { kind: CommandKind.STOP, unit: 1 };
const WRONG = { changed: { places: [7], amounts: [5] } };
const joining = [welcome(), snapshot(0)];
const emptyEvents = Buffer.alloc(80_000, bytes(0x32, 0));

const MALFORMED: [string, Uint8Array[], RegExp][] = [
  ["a frame of 4 GB", [bytes(0xff, 0xff, 0xff, 0xff, 0x0f)], /frame of over/],
  ["an endless length", [Buffer.alloc(20, 0x80)], /length does not end/],
  ["a cut message", [bytes(3, 0x0a, 0x7f, 0)], /does not parse/],
  ["a message labelled as a number", [bytes(2, 0x08, 0)], /wrong wire type/],
  [
    "a swarm of empty events",
    [delimit(Buffer.concat([bytes(0x0a), delimit(emptyEvents)]))],
    /too many members/,
  ],
  ["a part of an exabyte", [part(2n ** 60n, bytes(1))], /message of over/],
  ["an empty part", [part(4, bytes())], /do not add up/],
  ["parts past their total", [part(3, bytes(1, 2)), part(3, bytes(1, 2))], /do not add up/],
  ["a message between parts", [part(3, bytes(1)), welcome()], /between the parts/],
  ["a part in a part", [part(2, bytes(0x42, 0))], /nested part/],
  ["a zstd frame of 4 GB", [zstd(0xa0, 0xff, 0xff, 0xff, 0xff)], /holds over/],
  ["a zstd frame with no size", [zstd(0, 0, 1, 0, 0)], /no size/],
  ["a zstd frame that outgrows its size", [zstd(0x20, 2, 0x43, 0x1f, 0, 7)], /damaged zstd/],
  ["a tick before the welcome", [tick(1)], /tick out of place/],
  ["a second welcome", [...joining, welcome()], /welcome out of place/],
  ["a schema with no units", [welcome({ schema: {} })], /no column 'id' in 'units'/],
  ["an answer to no question", [...joining, frame({ case: "options", value: {} })], /options that nobody/],
  ["a tick before the snapshot", [welcome(), tick(1)], /before any snapshot/],
  ["a snapshot with another hash", [welcome(), snapshot(0, { hash: 1n })], /does not have its hash/],
  ["a snapshot out of the blue", [...joining, snapshot(5)], /nobody asked/],
  ["a gap in the ticks", [...joining, tick(2)], /from tick 1 to 2, after tick 0/],
  ["an unknown table", [...joining, tick(1, { table: 2 })], /table that is unknown/],
  ["an unknown column", [...joining, tick(1, { predicted: [{ column: 8 }] })], /predicted column/],
  ["a repeated prediction", [...joining, tick(1, { predicted: [{}, {}] })], /predicted column/],
  ["two billion removed rows", [...joining, tick(1, { removed: [-(2 ** 31)] })], /'removed'/],
  ["two billion new rows", [...joining, tick(1, { inserted: [-(2 ** 31)] })], /more new rows than keys/],
  ["a new row past the end", [...joining, tick(1, { inserted: [2] })], /'inserted'/],
  ["a cell past the end", [...joining, tick(1, { changed: { places: [8], amounts: [1] } })], /out of range/],
  ["a place with no amount", [...joining, tick(1, { changed: { places: [0] } })], /differ in number/],
];

for (const [name, frames, message] of MALFORMED) {
  test(`${name} is bad data`, TIMED, async (t) => {
    const port = await mock(t, (asked) => (asked.case === "hello" ? frames : undefined));
    const { failure, endVerified } = await connect(t, port, { maxMessageBytes: 2 ** 20 }).finished;
    assert.deepEqual([failure?.code, endVerified], ["bad_data", false]);
    assert.match(failure!.message, message);
  });
}

test("parts, zstd and unknown kinds are read however the bytes are cut", async () => {
  assert.ok(await loadZstd());
  const plain = encode(snapshotBody(3));
  const rawBlock = [(plain.length << 3) | 1, plain.length >> 5, 0, ...plain];
  const whole = zstd(0x20, plain.length, ...rawBlock).subarray(1);
  const parts = [whole.subarray(0, 9), whole.subarray(9)].map((data) => part(whole.length, data));
  const stream = Buffer.concat([bytes(0), bytes(3, 0xfa, 0x07, 0), ...parts, welcome(), end(3)]);
  for (let size = 1; size <= stream.length; size++) {
    const reader = new MessageReader(10_000);
    const frames = new FrameReader(10_000);
    const kinds = [];
    for (let at = 0; at < stream.length; at += size) {
      for (const message of reader.read(frames.read(stream.subarray(at, at + size))))
        kinds.push(message.case);
    }
    assert.deepEqual(kinds, ["snapshot", "welcome", "end"]);
  }
});

test("a skip ahead goes on from its snapshot, and brings the fates that were left out", TIMED, async (t) => {
  const skip = snapshot(50, { skippedAhead: true, fates: [fate(8n, 20, Verdict.BLOCKED)] });
  const port = await mock(t, (asked) => {
    if (asked.case === "hello") return [welcome({ lastSequence: 7n }), snapshot(0), tick(1)];
    return asked.case === "command" ? [skip, tick(51), end(51)] : undefined;
  });
  const client = connect(t, port);
  const ticks = collect(client, "tick");
  const { sequence, text } = await client.send(STOP);
  assert.deepEqual([sequence, text], [8n, "blocked"]);
  assert.ok((await client.finished).endVerified);
  const seen = ticks.map(({ state, origin }) => `${state.tick} ${origin}`);
  assert.deepEqual(seen, ["0 snapshot", "1 delta", "50 snapshot", "51 delta"]);
});

test("a rejoin settles each open command by the welcome", TIMED, async (t) => {
  const hellos: Hello[] = [];
  const resent: bigint[] = [];
  const fates = [fate(1n, 1, Verdict.DONE), fate(3n, 3, Verdict.UNSPECIFIED)];
  const port = await mock(t, (asked, socket) => {
    if (asked.case === "hello") {
      return hellos.push(asked.value) === 1 ? joining : [welcome({ lastSequence: 3n, fates }), snapshot(2)];
    }
    if (asked.case !== "command") return undefined;
    if (hellos.length === 1) return asked.value.sequence === 4n ? void socket.destroy() : undefined;
    resent.push(asked.value.sequence);
    const commands = [
      { command: { sender: 2 }, sequence: 3n, verdict: Verdict.BLOCKED },
      { command: { sender: 1 }, sequence: 3n, verdict: Verdict.CASTING },
    ];
    const delta = { tables: [{ changed: { places: [7], amounts: [-1] } }] };
    return [
      frame({ case: "tick", value: { tick: 3, baseTick: 2, hash: hashAt(3), delta, commands } }),
      end(3),
    ];
  });
  const client = connect(t, port);
  const texts = (await Promise.all([1, 2, 3, 4].map(() => client.send(STOP)))).map(({ text }) => text);
  assert.deepEqual(texts, ["done", "refused", "casting", "unrun"]);
  assert.deepEqual(resent, [4n]);
  const [first, { clientId, match, seat, rejoins }] = hellos;
  assert.deepEqual([clientId, match, seat.value, rejoins], [first.clientId, "m", 1, true]);
});

for (const rejoinTick of [1, 4]) {
  test(`a desync on tick 1 is named after a rejoin on tick ${rejoinTick}`, TIMED, async (t) => {
    let connections = 0;
    const port = await mock(t, (asked, socket) => {
      if (asked.case === "hello") {
        if (++connections === 1) return [...joining, tick(1, WRONG), tick(2)];
        return [welcome(), snapshot(rejoinTick), tick(rejoinTick + 1), end(rejoinTick + 1)];
      }
      if (asked.case !== "snapshot") return undefined;
      return connections === 1 ? void socket.destroy() : [snapshot(1)];
    });
    const client = connect(t, port);
    const desyncs = collect(client, "desync");
    assert.ok((await client.finished).endVerified);
    const cell = { table: "units", key: [1], column: "base.hp", client: 1005, server: 999 };
    assert.deepEqual(desyncs, [{ tick: 1, cells: [cell] }]);
  });
}

test("a snapshot that never comes does not hold the battle back for ever", TIMED, async (t) => {
  let connections = 0;
  const port = await mock(t, (asked) => {
    if (asked.case !== "hello") return undefined;
    return ++connections === 1 ? [...joining, tick(1, WRONG)] : [welcome(), snapshot(2), end(2)];
  });
  const client = connect(t, port, { answerWithinMs: 200 });
  const desyncs = collect(client, "desync");
  assert.ok((await client.finished).endVerified);
  assert.deepEqual(desyncs, [{ tick: 1, cells: [] }]);
});

test("a silent server is left, and one that has lost a tick is not believed", TIMED, async (t) => {
  let connections = 0;
  const port = await mock(t, (asked) => {
    if (asked.case !== "hello") return undefined;
    return ++connections === 1 ? [welcome({ idleTimeoutMs: 80 }), snapshot(5)] : joining;
  });
  const client = connect(t, port);
  const lost = client.send(STOP);
  assert.equal(await next(client, "link"), "reconnecting");
  assert.equal((await client.finished).failure?.code, "history_changed");
  assert.equal((await lost).status, "unknown");
});

test("a server that never answers is a failure", TIMED, async (t) => {
  const { failure } = await connect(t, await mock(t, () => undefined), { answerWithinMs: 50 }).finished;
  assert.equal(failure?.code, "no_connection");
});

test("a refusal that may pass is tried again with backoff, until the time is up", TIMED, async (t) => {
  let hellos = 0;
  const port = await mock(t, () => {
    hellos++;
    return [frame({ case: "refusal", value: { reason: Reason.SUSPENDED, tryAgain: true } })];
  });
  const { failure } = await connect(t, port, { reconnectForMs: 300 }).finished;
  assert.equal(failure?.refusal?.reason, Reason.SUSPENDED);
  // The waits are at least 25, 50, 100 and 125 ms, and a timer may fire just short of the last.
  assert.ok(hellos >= 2 && hellos <= 7, `${hellos} hellos`);
});
