/** @import { Session } from "./session.js" */
/** @import { Table } from "./state.js" */
/** @import { Child } from "./dom.js" */
import { desyncCards } from "./desync-card.js";
import {
  byId,
  effectLink,
  fill,
  find,
  linked,
  make,
  meter,
  pair,
  tickLink,
  tinted,
  titled,
  unitLink,
} from "./dom.js";
import { SIGHTING, hasSecrets, sightingByViewId, trueUid } from "./fog.js";
import { corpsePairs, lifePairs, zonePairs } from "./inspect-life.js";
import { sightPairs } from "./inspect-sight.js";
import { NEVER, facingOf, sideOf, sidesOf, timeLeft, turnsFor } from "./lives.js";
import { describeOrder } from "./order-sentences.js";
import { COLORS, healthColor, teamColor } from "./palette.js";
import { pathOf } from "./path.js";
import { nodesOf } from "./phrases.js";
import { lowerBound, positionsOf } from "./search.js";
import { ordersOf, ownerColumn, turnsEnded } from "./seats.js";
import { describeEvent } from "./sentences.js";
import { EFFECT_FLAGS, amountText, cellText, countText } from "./words.js";

const MAX_LISTED = 60;

/** @param {string} title @param {string} kind @param {Child[]} pairs */
const section = (title, kind, pairs) =>
  pairs.length > 0 && make(`section.${kind}`, make("h3", title), make("dl", ...pairs));

/** @param {Table} table @param {number} unit */
const rowsOf = (table, unit) => positionsOf(table.cells[0] ?? [], unit);

/** @param {Table} table @param {number} row */
const readerOf = (table, row) => (/** @type {string} */ name) => table.column(name)[row];

/**
 * @param {Session} session @param {number} at
 * @param {number | null} turns The unit's turns so far, or null if `at` is a tick.
 */
const untilText = (session, at, turns) =>
  turns === null ? `until tick ${at}` : `${timeLeft(session, at, turns)} left`;

/** @param {Session} session */
function effectPairs(session) {
  const { state, words, unit, manifest } = session;
  const effects = state.table("effects");
  const rows = rowsOf(effects, unit);
  const pairs = rows.slice(0, MAX_LISTED).map((row) => {
    const cell = readerOf(effects, row);
    const turns = turnsFor(session, unit, manifest.facts?.effects[cell("effect")]?.duration);
    const timed = cell("ends_at") === NEVER ? "permanent" : untilText(session, cell("ends_at"), turns);
    const ends = cell("flags") & EFFECT_FLAGS.inField ? "while in range" : timed;
    const entry = pair(effectLink(words, cell("effect"), cell("uid")), `×${cell("stacks")}`);
    const giver = cell("source") === 0 ? words.ground(cell("effect")) : unitLink(words, cell("source"));
    const source = giver ? ["from ", giver, ", "] : [];
    entry.append(
      make(
        "dd.note",
        ...source,
        ends,
        (cell("flags") & EFFECT_FLAGS.suppressed) !== 0 && ", suppressed",
        session.team !== 0 && `, true @${trueUid(session, cell("uid"))}`,
      ),
    );
    return entry;
  });
  return rows.length > MAX_LISTED ? [...pairs, pair(`and ${rows.length - MAX_LISTED} more`)] : pairs;
}

/** @param {Session} session @param {Table} units @param {number} row */
function attributePairs(session, units, row) {
  const { manifest, unit } = session;
  const cell = readerOf(units, row);
  return manifest.names.attribute.map((name) => {
    if (manifest.privateAttributes.includes(name) && hasSecrets(session, unit))
      return pair(name, make("span.muted", "hidden"));
    const base = cell(`base.${name}`);
    const value = units.positions.has(`value.${name}`) ? cell(`value.${name}`) : base;
    const entry = pair(name, make("span.value", amountText(value)));
    if (value !== base) entry.append(make("dd.note", `base ${amountText(base)}`));
    entry.classList.toggle("modified", value !== base);
    return entry;
  });
}

/** @param {Session} session */
function belongings(session) {
  const { state, words, unit, tick, manifest } = session;
  const [cooldowns, inventory] = [state.table("cooldowns"), state.table("inventory")];
  const abilities = rowsOf(cooldowns, unit).map((row) => {
    const cell = readerOf(cooldowns, row);
    const { cooldown, recharge } = manifest.facts?.abilities[cell("ability")] ?? {};
    const [readyAt, charges, rechargedAt] = [cell("ready_at"), cell("charges"), cell("recharged_at")];
    const turns = turnsFor(session, unit, cooldown);
    const wait =
      readyAt > (turns ?? tick) && (readyAt === NEVER ? "used up" : untilText(session, readyAt, turns));
    const name = words.name("ability", cell("ability"));
    if (charges === 0 && rechargedAt === 0) return pair(name, wait || "ready");
    const entry = pair(name, countText(charges, "charge"), wait && `, ${wait}`);
    const next = recharge?.inTurns
      ? `in ${timeLeft(session, rechargedAt, turnsFor(session, unit, recharge))}`
      : `on tick ${rechargedAt}`;
    if (rechargedAt !== 0 && rechargedAt !== NEVER) entry.append(make("dd.note", `one more ${next}`));
    return entry;
  });
  const items = rowsOf(inventory, unit).map((row) => {
    const cell = readerOf(inventory, row);
    return pair(
      words.name("item", cell("item")),
      `×${cell("count")}`,
      cell("equipped") > 0 && (cell("count") > 1 ? `, ${cell("equipped")} equipped` : ", equipped"),
    );
  });
  return [section("Cooldowns", "abilities", abilities), section("Items", "items", items)];
}

/** @param {Session} session @param {import("./types.js").Point} position */
function mapPairs(session, position) {
  const { map, words, state, manifest, unit } = session;
  if (!map) return [];
  const cell = map.cellAt(position, facingOf(session, unit));
  const terrain = map.terrainAt(cell);
  const far = pathOf(state, manifest, unit).at(manifest.turns ? 0 : -1);
  return [
    pair("cell", cellText(cell)),
    titled(pair("terrain", words.name("terrain", terrain)), words.terrainRules(terrain)),
    far !== undefined && pair(manifest.turns ? "moved from" : "path to", words.place(far)),
  ];
}

/** @param {Session} session */
function orderPairs({ state, words, unit }) {
  return ordersOf(state, unit).map((order, i) =>
    pair(
      order.stage === 0 ? String(i + 1) : words.name("order_stage", order.stage),
      ...nodesOf(describeOrder(words, order)),
    ),
  );
}

/**
 * The last order that the computer or its own conduct gave the unit, and why, as far back as is loaded.
 * @param {Session} session
 * @returns {Child}
 */
function lastDecision({ words, unit, loaded, tick }) {
  const [order, motive] = [words.eventKind("order"), words.eventKind("motive")];
  for (const { events } of loaded.toReversed()) {
    for (let row = lowerBound(events.tick, tick + 1); row > 0;) {
      row = events.kind.lastIndexOf(motive, row - 1);
      if (row < 1 || events.source[row] !== unit || events.kind[row - 1] !== order) continue;
      const lines = [row - 1, row].flatMap((each) => [
        make("br"),
        ...nodesOf(describeEvent(words, events, each)),
      ]);
      return make(
        "section.decision",
        make("h3", "Last decision"),
        make("p.story", tickLink(events.tick[row]), ...lines),
      );
    }
  }
  return false;
}

/** @param {Session} session @param {Table} units @param {number} row */
function livingUnit(session, units, row) {
  const { words, state, manifest, unit } = session;
  const cell = readerOf(units, row);
  const owner = cell(ownerColumn(state));
  const [hp, maxHp, shield] = [cell("base.hp"), cell("value.max_hp"), cell("shield")];
  return [
    make(
      "dl.vitals",
      pair("health", `${amountText(hp)} / ${amountText(maxHp)}`),
      meter(hp / maxHp, healthColor(hp / maxHp)),
      pair("shield", amountText(shield)),
      shield > 0 && meter(shield / maxHp, COLORS.shield),
      pair("owner", owner === 0 ? "nobody" : words.seat(owner)),
      ...lifePairs(session),
      manifest.turns && pair("turns ended", String(turnsEnded(state, unit, cell("team")))),
      pair("position", `${amountText(cell("x"))}, ${amountText(cell("y"))}`),
      ...mapPairs(session, { x: cell("x"), y: cell("y") }),
      hasSecrets(session, unit)
        ? pair("target and orders", make("span.muted", "hidden"))
        : pair(
            sideOf(session, cell("target")) === sideOf(session, unit) ? "follows" : "target",
            unitLink(words, cell("target")),
          ),
      cell("blocked") !== 0 && pair("blocked", words.blocked(cell("blocked")).join(", ")),
    ),
    section("Sight", "sight", sightPairs(session)),
    section("Orders", "orders", orderPairs(session)),
    lastDecision(session),
    section("Effects", "effects", effectPairs(session)),
    section("Zones", "zones", zonePairs(session).slice(0, MAX_LISTED)),
    section("Attributes", "attributes", attributePairs(session, units, row)),
    ...belongings(session),
  ];
}

/** The highest id that has been given out. @param {Session} session */
function lastUnit({ state, team }) {
  const counts = team
    ? state.table("viewers").column("units_seen")
    : state.table("teams").column("places_taken");
  return counts.reduce((sum, count) => sum + count, 0);
}

/** @param {Session} session */
function absentUnit(session) {
  const { state, words, unit, loaded, tick } = session;
  const unknown = session.team
    ? `Team ${session.team} has seen no such unit by this tick.`
    : "There is no such unit on this tick.";
  const forgotten = session.team
    ? `Team ${session.team} has forgotten it.`
    : "It has died and been forgotten.";
  if (state.table("roster").find(unit) < 0)
    return [make("p.empty", unit > 0 && unit <= lastUnit(session) ? forgotten : unknown)];
  const sight = section("Sight", "sight", sightPairs(session));
  if (sightingByViewId(state, session.team, unit)?.status === SIGHTING.outOfSight)
    return [make("p.empty", "Out of sight."), sight];
  const [death, damage] = [words.eventKind("death"), words.eventKind("damage")];
  /** @type {[import("./types.js").Columns, number][]} */
  const story = [];
  for (const { events } of loaded) {
    for (let row = events.target.indexOf(unit); row >= 0; row = events.target.indexOf(unit, row + 1)) {
      // It may rise and die again after this tick.
      if (events.tick[row] > tick) break;
      if (events.kind[row] === death || events.kind[row] === damage) story.push([events, row]);
    }
  }
  const lines = story
    .slice(-6)
    .reverse()
    .map(([events, row]) =>
      make("p.story", tickLink(events.tick[row]), make("br"), ...nodesOf(describeEvent(words, events, row))),
    );
  return [
    make("p.empty", "Dead."),
    make("dl.corpse", ...corpsePairs(session)),
    sight,
    section("Zones", "zones", zonePairs(session).slice(0, MAX_LISTED)),
    lines.length > 0 && make("section", make("h3", "Last moments"), ...lines),
  ];
}

/**
 * Every cell of every table that is keyed by unit, whether or not this page knows what it means.
 * @param {Session} session
 */
function rawCells({ state, words, unit }) {
  const tables = state.tables.filter(({ schema }) => schema.columns[0]?.type === "COLUMN_TYPE_UNIT");
  return tables.flatMap((table) =>
    rowsOf(table, unit)
      .slice(0, MAX_LISTED)
      .map((row) => {
        const { name, columns } = table.schema;
        const cells = columns.map((column, i) =>
          pair(column.name, words.cell(column.type, table.cells[i][row])),
        );
        return section(name, "raw", cells);
      }),
  );
}

/** @param {Session} session */
function unitList(session) {
  const { state, words, team, soughtUnit } = session;
  const lacks =
    state.table("roster").rows < lastUnit(session) ? "has not seen, or has forgotten," : "has not seen";
  const units = state.table("units");
  const rows = Array.from({ length: Math.min(units.rows, MAX_LISTED) }, (_, row) => {
    const cell = readerOf(units, row);
    const health = meter(cell("base.hp") / cell("value.max_hp"), teamColor(sidesOf(units)[row]));
    const hp = make("span.figure", String(Math.ceil(cell("base.hp") / 1000)));
    return linked(make("div.bar-row", unitLink(words, cell("id")), health, hp), "unit", cell("id"));
  });
  const more = units.rows - rows.length;
  return [
    soughtUnit !== 0 && make("p.empty", `Team ${team} ${lacks} true unit #${soughtUnit} by this tick.`),
    ...rows,
    more > 0 && make("p.empty", `And ${countText(more, "more unit")}. Click one, or type its id.`),
  ];
}

/** The selected unit on this tick, or the list to pick one from. */
export class Inspector {
  #raw = find("raw", HTMLDetailsElement);

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const finder = find("find-unit", HTMLInputElement);
    finder.onchange = () => {
      if (finder.valueAsNumber >= 1) session.select(Math.floor(finder.valueAsNumber));
      finder.value = "";
      finder.blur();
    };
    byId("deselect").onclick = () => session.select(0);
    this.#raw.ontoggle = () => session.version++;
  }

  draw() {
    const { session } = this;
    const { words, unit } = session;
    const units = session.state.table("units");
    const row = units.find(unit);
    const team = words.teamOf(unit);
    const title = tinted(make("span.team", words.unit(unit)), teamColor(team));
    fill(byId("unit-title"), unit ? title : "Units", team > 0 && make("span.muted", ` team ${team}`));
    this.#raw.hidden = byId("deselect").hidden = byId("track").hidden = unit === 0;
    fill(byId("desync"), ...desyncCards(session));
    if (unit === 0) fill(byId("unit"), ...unitList(session));
    else fill(byId("unit"), ...(row < 0 ? absentUnit(session) : livingUnit(session, units, row)));
    if (this.#raw.open) fill(byId("raw-cells"), ...rawCells(session));
  }
}
