// Sides, forms, corpses and lifetimes. A recording of an earlier release has none of their columns.

/** @import { Stage } from "./types.js" */
/** @import { State, Table } from "./state.js" */
/** @import { Span } from "./types.js" */
import { turnsEnded } from "./seats.js";
import { countText } from "./words.js";

export const NEVER = 2 ** 31 - 1;

/** The team that each living unit fights for. @param {Table} units */
export const sidesOf = (units) => units.column(units.positions.has("allegiance") ? "allegiance" : "team");

/** The bit of `units.flags` that a prop has. @param {Stage} session */
export const propFlag = ({ manifest }) => 1 << manifest.names.unit_flag.indexOf("prop");

/** The team that a unit fights for or, if it is dead, its own. @param {Stage} session @param {number} id */
export function sideOf({ state, words }, id) {
  const units = state.table("units");
  return sidesOf(units)[units.find(id)] ?? words.teamOf(id);
}

/** The type whose form a unit has or, if it is dead, its own. @param {Stage} session @param {number} id */
export function formOf({ state, words }, id) {
  const units = state.table("units");
  return units.column("type")[units.find(id)] ?? words.units[id]?.type ?? -1;
}

/** @param {State} state @param {number} team */
export function turnsOfTeam(state, team) {
  const teams = state.table("teams");
  return teams.column("turns_ended")[teams.find(team)] ?? 0;
}

/**
 * "1.5 s" until a tick, or "2 turns" until a clock that now reads `turns` has reached `at`.
 * @param {Stage} session @param {number} at @param {number | null} [turns]
 */
export function timeLeft({ tick, manifest }, at, turns = null) {
  if (turns !== null) return countText(Math.max(at - turns, 0), "turn");
  return `${(Math.ceil((Math.max(at - tick, 0) * 10) / manifest.tickRate) / 10).toFixed(1)} s`;
}

/**
 * How many turns a unit has ended, if one of its times counts turns, and otherwise null.
 * @param {Stage} session @param {number} unit @param {Span | undefined} span
 */
export const turnsFor = ({ state, words }, unit, span) =>
  span?.inTurns ? turnsEnded(state, unit, words.teamOf(unit)) : null;

/** The time until a cast or a channel is over. @param {Stage} session @param {number} row Of `casts`. */
export function castTimeLeft(session, row) {
  const cell = (/** @type {string} */ name) => session.state.table("casts").column(name)[row];
  const ability = session.manifest.facts?.abilities[cell("ability")];
  const span = cell("next_pulse_at") === 0 ? ability?.castTime : ability?.channel;
  return timeLeft(session, cell("ends_at"), turnsFor(session, cell("unit"), span));
}

/**
 * Where a corpse lies, and what will become of it. Only the rules know how its team's turns count toward its
 * rising, so that is given as the number of the turn.
 * @param {Stage} session @param {number} row Of `corpses`.
 */
export function corpseAt(session, row) {
  const [corpses, departed] = [session.state.table("corpses"), session.state.table("departed")];
  const cell = (/** @type {string} */ name) => corpses.column(name)[row];
  const [x = 0, y = 0] = ["x", "y"].map((name) => departed.column(name)[departed.find(cell("unit"))]);
  const when = cell("in_turns")
    ? `after turn ${cell("rises_at")}`
    : `in ${timeLeft(session, cell("rises_at"))}`;
  const rising = { when, hp: cell("hp"), by: cell("raised_by"), x: cell("x"), y: cell("y") };
  return { id: cell("unit"), x, y, rotsAt: cell("rots_at"), rising: cell("hp") > 0 ? rising : null };
}

/** The zones that actions have left, each with its `terms`, such as "enemies, 1.5 s". @param {Stage} session */
export function leftZones(session) {
  const { state, words } = session;
  const zones = state.table("zones");
  const columns = ["source", "effect", "team", "side", "x", "y", "radius", "in_turns", "ends_at"].map(
    (name) => zones.column(name),
  );
  return Array.from({ length: zones.rows }, (_, row) => {
    const [source, effect, team, side, x, y, radius, inTurns, endsAt] = columns.map((cells) => cells[row]);
    const left =
      endsAt === NEVER ? "permanent" : timeLeft(session, endsAt, inTurns ? turnsOfTeam(state, team) : null);
    return { source, effect, team, x, y, radius, terms: `${words.name("side", side)}, ${left}` };
  });
}

/** 1 or -1: the way along x that a unit's team faces, which breaks its ties. @param {Stage} stage @param {number} id */
export function facingOf({ state, words }, id) {
  const teams = state.table("teams");
  return teams.column("facing")[teams.find(words.teamOf(id))] < 0 ? -1 : 1;
}
