// What lies on the field beside the living. A state from an earlier release lacks these tables and columns.

import type { State } from "./state.js";

/** When something happens: on a tick, or once a count of turns has reached `at`. */
export interface Due {
  at: number;
  inTurns: boolean;
}

/** A dead unit that an ability can still be cast on, or that is to rise. */
export interface Corpse {
  unit: number;
  type: string;
  team: number;
  xThousandths: number;
  yThousandths: number;
  /** When it can no longer be picked: a tick or, for a `corpse_time` in turns, a count of its team's turns. */
  rotsAt: number;
  /** There is none unless something has raised it. Turns are those that its team has played. */
  rises?: Due & { xThousandths: number; yThousandths: number; hpThousandths: number; raisedBy: number };
}

/** A circle that an action has left on the ground. */
export interface Zone {
  /** It names the zone for the whole match. Under fog it changes as the source comes into sight or leaves it. */
  key: string;
  source: number;
  effect: string;
  team: number;
  /** Whom it reaches, as that team sees it. */
  side: (typeof SIDES)[number];
  xThousandths: number;
  yThousandths: number;
  radiusThousandths: number;
  /** There is none if it is permanent. Turns are those that the team has ended. */
  ends?: Due;
}

/** A cast time or a channel that is going on. A time is a tick, or a value of `turnsEnded(unit)`. */
export interface Cast {
  unit: number;
  ability: string;
  /** If this is 0, it is aimed at the point. */
  target: number;
  xThousandths: number;
  yThousandths: number;
  endsAt: number;
  isChannel: boolean;
  /** When a channel lands next. */
  nextPulseAt: number;
  /** It is there for an enemy's cast under fog, whose target and point mean nothing. */
  isAimHidden?: true;
}

/** How one of a unit's abilities stands. A time is a tick, or a value of `turnsEnded(unit)`. */
export interface Cooldown {
  ability: string;
  readyAt: number;
  /** How many are left, for an ability that has charges. */
  charges?: number;
  /** When the next charge comes back, or 0 if it has all. */
  rechargedAt: number;
}

export type Reader = (column: string) => number;

const SIDES = ["allies", "enemies", "all"] as const;
const NEVER = 2 ** 31 - 1;

export const nameIn = (labels: readonly { name: string }[], position: number): string =>
  labels[position]?.name ?? `unknown_${position}`;

/** A column that the state lacks reads as 0. */
const readerOf =
  (state: State, table: string, row: number): Reader =>
  (column) =>
    (state.has(table, column) ? state.column(table, column)[row] : undefined) ?? 0;

const keysOf = (state: State, table: string, key: string) =>
  state.has(table, key) ? state.column(table, key) : new Int32Array();

export const rowsOf = (state: State, table: string, key: string) =>
  Array.from(keysOf(state, table, key), (_, row) => readerOf(state, table, row));

/** The rows of one unit, in a table that is sorted by `key`. */
export function rowsOfUnit(state: State, table: string, key: string, unit: number): Reader[] {
  const keys = keysOf(state, table, key);
  let row = 0;
  for (let end = keys.length; row < end;) {
    const middle = (row + end) >>> 1;
    if (keys[middle] < unit) row = middle + 1;
    else end = middle;
  }
  const rows: Reader[] = [];
  for (; keys[row] === unit; row++) rows.push(readerOf(state, table, row));
  return rows;
}

/** Ids count the roster's rows from 1. */
export const rosterRowOf = (state: State, unit: number): Reader => readerOf(state, "roster", unit - 1);

export const placeIn = (cell: Reader) => ({ xThousandths: cell("x"), yThousandths: cell("y") });

const endIn = (cell: Reader): Due | undefined =>
  cell("ends_at") === NEVER ? undefined : { at: cell("ends_at"), inTurns: cell("in_turns") !== 0 };

export const lifetimeOf = (state: State, unit: number): Due | undefined =>
  rowsOfUnit(state, "lives", "unit", unit).map(endIn)[0];

export function corpsesIn(state: State): Corpse[] {
  return rowsOf(state, "corpses", "unit").map((cell) => {
    const listed = rosterRowOf(state, cell("unit"));
    const rises = { at: cell("rises_at"), inTurns: cell("in_turns") !== 0, ...placeIn(cell) };
    return {
      unit: cell("unit"),
      type: nameIn(state.catalog.unitTypes, listed("type")),
      team: listed("team"),
      ...placeIn(rowsOfUnit(state, "departed", "id", cell("unit"))[0] ?? cell),
      rotsAt: cell("rots_at"),
      rises:
        cell("hp") > 0 ? { ...rises, hpThousandths: cell("hp"), raisedBy: cell("raised_by") } : undefined,
    };
  });
}

export function zonesIn(state: State): Zone[] {
  return rowsOf(state, "zones", "left_tick").map((cell) => ({
    // A view numbers the zones of unseen sources anew on each tick.
    key: ["left_tick", "source", ...(state.viewTeam && !cell("source") ? ["x", "y", "effect"] : ["order"])]
      .map(cell)
      .join("/"),
    source: cell("source"),
    effect: nameIn(state.catalog.effects, cell("effect")),
    team: cell("team"),
    side: SIDES[cell("side")] ?? "all",
    ...placeIn(cell),
    radiusThousandths: cell("radius"),
    ends: endIn(cell),
  }));
}

export function castsIn(state: State): Cast[] {
  return rowsOf(state, "casts", "ability")
    .filter((cell) => cell("ability") >= 0)
    .map((cell) => ({
      unit: cell("unit"),
      ability: nameIn(state.catalog.abilities, cell("ability")),
      target: cell("target"),
      ...placeIn(cell),
      endsAt: cell("ends_at"),
      isChannel: cell("next_pulse_at") !== 0,
      nextPulseAt: cell("next_pulse_at"),
      ...(state.hasSecrets(cell("unit")) && { isAimHidden: true as const }),
    }));
}

export function cooldownsOf(state: State, unit: number): Cooldown[] {
  return rowsOfUnit(state, "cooldowns", "unit", unit).map((cell) => ({
    ability: nameIn(state.catalog.abilities, cell("ability")),
    readyAt: cell("ready_at"),
    // An ability that has spent its last charge is waiting for the next.
    charges: cell("charges") !== 0 || cell("recharged_at") !== 0 ? cell("charges") : undefined,
    rechargedAt: cell("recharged_at"),
  }));
}
