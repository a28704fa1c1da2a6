import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { type Client, CommandKind, decisionsIn } from "../src/index.js";
import { create } from "../src/protobuf.js";
import { MetaSchema, SeatInfoSchema } from "../src/protocol.js";
import { mock, relay, snapshot, welcome } from "./mock.js";
import { collect, connect, next, PACKAGE, serve, TIMED } from "./served.js";

const scenario = (name: string) => join(PACKAGE, `../../tests/client/${name}.toml`);

async function until(client: Client, holds: () => boolean | undefined) {
  while (!holds()) await next(client, "tick");
}

test("allies command their own groups and queues, talk, and rejoin their own seats", TIMED, async (t) => {
  const { port } = await serve(t, scenario("allies"), ["--wait-for", "2"]);
  const line = await relay(t, port);
  const two = connect(t, line.port, { seatNumber: 2 });
  await next(two, "joined");
  const one = connect(t, port, { seat: 1 });
  const fates = await Promise.all([
    one.send({ kind: CommandKind.STOP, units: [1, 2] }),
    two.send({ kind: CommandKind.ATTACK_MOVE, units: [2, 3], x: 15_000 }),
    two.send({ kind: CommandKind.MOVE, unit: 2, x: 1000, y: -2000, queue: true }),
  ]);
  assert.deepEqual(
    fates.map(({ text }) => text),
    ["not_your_unit", "done", "done"],
  );
  assert.deepEqual([one.seat, one.team, two.seat, two.team], [1, 1, 2, 1]);
  assert.deepEqual(
    two.state!.units.slice(0, 5).map(({ seat }) => seat),
    [1, 2, 2, 0, 3],
  );
  const [running, waiting] = two.state!.ordersOf(2);
  assert.deepEqual([running.kind, running.stage], [CommandKind.ATTACK_MOVE, "walking"]);
  assert.deepEqual(
    [waiting.kind, waiting.x, waiting.y, waiting.stage],
    [CommandKind.MOVE, 1000, -2000, "waiting"],
  );

  assert.throws(() => two.say(new Uint8Array(100_000)), RangeError);
  assert.ok(two.say(Uint8Array.of(0, 255)));
  const { seat, payload, toAll } = await next(one, "said");
  assert.deepEqual([seat, [...payload], toAll], [2, [0, 255], false]);

  // Seat 1 is now the first free seat of their team.
  await one.leave();
  line.cut();
  await next(two, "link");
  assert.equal(two.say("late"), false);
  assert.equal((await two.send({ kind: CommandKind.STOP, unit: 2 })).text, "done");
});

test(
  "by initiative each seat has its unit's turn, and the computer says why it strikes",
  TIMED,
  async (t) => {
    const { port } = await serve(t, scenario("initiative"), ["--speed", "10"]);
    const [one, two] = [1, 2].map((seatNumber) => connect(t, port, { seatNumber }));
    const ticks = collect(one, "tick");
    await until(one, () => one.isMyTurn);
    assert.deepEqual(
      one.seats.map(({ player }) => player),
      ["human", "human", "computer"],
    );
    assert.deepEqual([one.state!.activeUnit, one.state!.isTurnOf(2)], [1, false]);
    await one.send({ kind: CommandKind.END_TURN });
    await until(two, () => two.isMyTurn);
    assert.deepEqual([two.state!.turnsEnded(1), two.state!.turnsEnded(2), one.isMyTurn], [1, 0, false]);
    await two.send({ kind: CommandKind.END_TURN });
    await until(one, () => one.isMyTurn);
    const [blow, end] = ticks.flatMap(({ events }) => decisionsIn(events));
    assert.deepEqual(
      [blow.kind, blow.unit, blow.motive, blow.concerns],
      [CommandKind.ATTACK, 3, "harm", blow.target],
    );
    assert.deepEqual([end.kind, end.seat, end.motive], [CommandKind.END_TURN, 3, undefined]);
  },
);

test(
  "meta comes as plain values, and a state with no seats gives each unit to its team",
  TIMED,
  async (t) => {
    const meta = [
      create(MetaSchema, { key: "__proto__", value: { case: "text", value: "Ana" } }),
      create(MetaSchema, {
        key: "odds",
        value: { case: "list", value: { values: [{ value: { case: "thousandths", value: 1500n } }] } },
      }),
    ];
    const seats = [create(SeatInfoSchema, { number: 1, team: 1, meta })];
    const port = await mock(t, (asked) =>
      asked.case === "hello" ? [welcome({ meta, seats }), snapshot(0)] : undefined,
    );
    const client = connect(t, port);
    const seen: unknown[] = [];
    client.on("joined", () => seen.push(Object.entries(client.seats[0].meta)));
    const { state } = await next(client, "tick");
    const expected = [
      ["__proto__", "Ana"],
      ["odds", [1.5]],
    ];
    assert.deepEqual([Object.entries(client.meta), ...seen], [expected, expected]);
    assert.deepEqual(
      [client.seat, state.units[0].seat, state.ordersOf(1), client.isMyTurn],
      [1, state.units[0].team, [], false],
    );
  },
);
