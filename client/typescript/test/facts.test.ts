import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { type Client, CommandKind, type MetaTable, type State, Verdict } from "../src/index.js";
import { Layout } from "../src/layout.js";
import { State as StateClass } from "../src/state.js";
import { end, frame, mock, snapshot, welcome } from "./mock.js";
import { collect, connect, next, PACKAGE, scratchFolder, serve, TIMED } from "./served.js";

const ticks = (count: number) => ({ count, inTurns: false });
const turns = (count: number) => ({ count, inTurns: true });
const named = <T extends { name: string }>(list: readonly T[], name: string) =>
  list.find((each) => each.name === name)!;

/** The same state as a server that sends no facts would give it. */
const withoutFacts = ({ welcome }: Client, { tick, hash, tables }: State) =>
  new StateClass(new Layout({ ...welcome!, facts: undefined }), tick, hash, tables);

async function stateWhen(client: Client, isIt: (state: State) => boolean): Promise<State> {
  while (!client.state || !isIt(client.state)) await next(client, "tick");
  return client.state;
}

/** Joins a duel in turns as the mage, who is unit 1. The other team's turns run out by themselves. */
async function duel(t: TestContext, moreRules = ""): Promise<Client> {
  const path = join(scratchFolder(t), "duel.toml");
  const text = `ticks = 30000
spawn = [{ unit = "mage", team = 1, at = [0, 0] }, { unit = "dummy", team = 2, at = [4, 0] }]

[rules]
turns = true
turn_time = "2s"
${moreRules}

[unit.mage]
meta = { __proto__ = { hat = true }, scale = [1.5, 2] }
max_ap = 9
max_mana = 9
abilities = ["curse", "ward", "wish"]
items = ["tonic", "tonic"]
passives = ["wise"]

[unit.dummy]

[ability.curse]
meta = { icon = "skull" }
target = "nearest_enemy"
range = 5.5
mana = 2
ap = 1
cooldown = "2 turns"
effects = ["cursed"]

[ability.ward]
cooldown = "900 ticks"
effects = ["warded"]

[ability.wish]
charges = 1
recharge = "permanent"
effects = ["warded"]

[item.tonic]
consume = "warded"

[effect.cursed]
duration = "3 turns"

[effect.warded]
duration = "600 ticks"

[effect.wise]
`;
  writeFileSync(path, text);
  const client = connect(t, (await serve(t, path, ["--wait-for", "1"])).port, { seat: 1 });
  await next(client, "tick");
  return client;
}

test("facts, rules and each label's meta are plain values", TIMED, async (t) => {
  const client = await duel(t);
  const { facts, rules, state } = client;
  assert.deepEqual(named(facts.abilities, "curse"), {
    ...{ id: 0, name: "curse", tags: [], meta: { icon: "skull" }, aim: "unit", rangeThousandths: 5500 },
    ...{ areaThousandths: 0, manaThousandths: 2000, apThousandths: 1000, charges: 0, isAutomatic: false },
    ...{ cooldown: turns(2), castTime: undefined, channel: undefined, recharge: undefined },
    ...{ effects: ["cursed"], straightWidthThousandths: undefined },
  });
  const { aim, charges, recharge } = named(facts.abilities, "wish");
  assert.deepEqual([aim, charges, recharge], ["self", 1, "permanent"]);
  assert.deepEqual(named(facts.effects, "warded").duration, ticks(600));
  assert.deepEqual(facts.items, [
    { id: 0, name: "tonic", tags: [], meta: {}, consume: "warded", equip: undefined, canBeWorn: false },
  ]);
  assert.ok(
    facts.playerCommands.includes(CommandKind.CAST) && !facts.playerCommands.includes(CommandKind.APPLY),
  );
  assert.deepEqual([facts.turnTicks, state!.facts], [60, facts]);

  assert.equal(((rules.ability as MetaTable).curse as MetaTable).range, 5.5);
  const { meta } = named(state!.catalog.unitTypes, "mage");
  assert.equal(JSON.stringify(meta), '{"__proto__":{"hat":true},"scale":[1.5,2]}');
  assert.equal(meta.hat, undefined);
  assert.deepEqual(state!.itemsOf(1), [{ item: "tonic", count: 2, equipped: 0 }]);
  const units = state!.schema.findIndex(({ name }) => name === "units");
  assert.equal(state!.tables[units][0], state!.column("units", "id"));
});

test("times are left in ticks or in turns, with facts and without", TIMED, async (t) => {
  const client = await duel(t);
  const cast = (subject: number, target = 0) =>
    client.send({ kind: CommandKind.CAST, unit: 1, subject, target });
  const [curse, wish, ward] = await Promise.all([cast(0, 2), cast(2), cast(1)]);
  assert.deepEqual([curse.text, wish.text, ward.text], ["done", "done", "done"]);
  void client.send({ kind: CommandKind.END_TURN });
  const last = await stateWhen(client, ({ turn }) => turn?.number === 2);
  const since = last.tick - (ward.status === "judged" ? ward.tick : NaN);
  for (const state of [last, withoutFacts(client, last)]) {
    const effects = Object.fromEntries(state.effects.map(({ name, left }) => [name, left]));
    assert.deepEqual(effects, { cursed: turns(2), warded: ticks(600 - since), wise: undefined });
    assert.deepEqual(
      state.cooldownsOf(1).map(({ left }) => left),
      [turns(1), ticks(900 - since), "permanent"],
    );
  }
  assert.deepEqual(withoutFacts(client, last).facts.abilities, []);
});

for (const whose of ["own", "enemy"]) {
  test(`turns are numbered and timed, with turn_end = "${whose}"`, TIMED, async (t) => {
    const client = await duel(t, `turn_end = "${whose}"`);
    const states = [client.state!];
    client.on("tick", ({ state }) => {
      if (state.activeTeam === 1 && states.at(-1)!.activeTeam === 2)
        void client.send({ kind: CommandKind.END_TURN });
      states.push(state);
    });
    await stateWhen(client, ({ turn }) => turn?.number === 2 && turn.team === 2);
    const firsts = states.filter((state, i) => state.activeTeam !== states[i - 1]?.activeTeam);
    const expected = [
      [1, 1],
      [1, 2],
      [2, 1],
      [2, 2],
    ].map(([number, team]) => ({ number, team, unit: 0, ticksLeft: 60 }));
    assert.deepEqual(
      firsts.map(({ turn }) => turn),
      expected,
    );
    assert.equal(states[59].turn?.ticksLeft, 1);
  });
}

// The scenario's first lines say what happens on which tick.
test("a channel, a projectile and a zone's effect are read in real time", TIMED, async (t) => {
  const { port } = await serve(t, join(PACKAGE, "../../tests/client/coven.toml"), [
    "--wait-for",
    "1",
    "--speed",
    "10",
  ]);
  const client = connect(t, port);
  const seen = collect(client, "tick");
  await stateWhen(client, ({ tick }) => tick >= 35);
  const { state } = seen[35];
  assert.deepEqual([state.turn, state.casts[0].left], [undefined, ticks(25)]);
  assert.deepEqual(
    [named(state.effects, "hexed").left, named(state.effects, "scorched").left],
    [ticks(5), undefined],
  );
  const lance = state.projectiles.find(({ ability }) => ability === "lance")!;
  assert.deepEqual([lance.key, lance.source, lance.sourceType, lance.target], ["28/1/0", 1, "witch", 0]);
  assert.ok(lance.xThousandths > 2000 && lance.xThousandths < lance.goal!.xThousandths);
  const { aim, straightWidthThousandths } = named(state.facts.abilities, "lance");
  assert.deepEqual([aim, straightWidthThousandths], ["point", 1000]);
  assert.ok(state.cooldownsOf(1).every(({ left }) => left === undefined));
});

test("a server says what a unit may do", TIMED, async (t) => {
  const client = await duel(t);
  const [own, enemy] = await Promise.all([client.optionsOf(1), client.optionsOf(2)]);
  assert.deepEqual([own?.verdict, enemy?.verdict], [Verdict.DONE, Verdict.NOT_YOUR_UNIT]);
  assert.deepEqual(own?.abilities.find(({ ability }) => ability === 0)?.targets, [2]);
  assert.throws(() => client.optionsOf(0.5), /no int32/);
});

test("there are no options when offline, told to try again or cut off", TIMED, async (t) => {
  const port = await mock(t, (asked, socket) => {
    if (asked.case === "hello") return [welcome({ facts: {} }), snapshot(0)];
    if (asked.case !== "options") return undefined;
    const { unit } = asked.value;
    return unit === 3
      ? void socket.destroy()
      : [frame({ case: "options", value: { unit, tryAgain: unit === 2 } })];
  });
  const client = connect(t, port);
  const units = [(await client.optionsOf(1))?.unit];
  await next(client, "tick");
  for (const unit of [1, 2, 3]) units.push((await client.optionsOf(unit))?.unit);
  await next(client, "link");
  units.push((await client.optionsOf(4))?.unit);
  assert.deepEqual(units, [undefined, 1, undefined, undefined, 4]);
});

test("a server that sends no facts is not asked for options", TIMED, async (t) => {
  const kinds: unknown[] = [];
  const port = await mock(t, (asked) => {
    if (asked.case !== "ping") kinds.push(asked.case);
    return asked.case === "hello"
      ? [welcome(), snapshot(0)]
      : asked.case === "surrender"
        ? [end(0)]
        : undefined;
  });
  const client = connect(t, port);
  const { state } = await next(client, "tick");
  assert.equal(await client.optionsOf(1), undefined);
  assert.deepEqual([state.turn, state.projectiles, state.itemsOf(1), client.rules], [undefined, [], [], {}]);
  client.surrender();
  await client.finished;
  assert.deepEqual(kinds.slice(0, 2), ["hello", "surrender"]);
});
