// What lies on the field beside the living.

import type { Span, TimeLeft } from "./facts.js";
import { nameIn, NEVER, placeIn, type Reader, rosterRowOf, rowsOf, rowsOfUnit } from "./rows.js";
import type { State } from "./state.js";
import type { Times } from "./times.js";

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
  /** Until the cast time or the channel is over. */
  left: TimeLeft;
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
  /** Until it is ready and has a charge. There is none if it is ready, and "permanent" means never again. */
  left?: Span;
  /** How many are left, for an ability that has charges. */
  charges?: number;
  /** When the next charge comes back, or 0 if it has all. */
  rechargedAt: number;
}

const SIDES = ["allies", "enemies", "all"] as const;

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

export function castsIn(state: State, times: Times): Cast[] {
  return rowsOf(state, "casts", "ability")
    .filter((cell) => cell("ability") >= 0)
    .map((cell) => ({
      unit: cell("unit"),
      ability: nameIn(state.catalog.abilities, cell("ability")),
      target: cell("target"),
      ...placeIn(cell),
      endsAt: cell("ends_at"),
      left: times.ofCast(cell),
      isChannel: cell("next_pulse_at") !== 0,
      nextPulseAt: cell("next_pulse_at"),
      ...(state.hasSecrets(cell("unit")) && { isAimHidden: true as const }),
    }));
}

export function cooldownsOf(state: State, times: Times, unit: number): Cooldown[] {
  return rowsOfUnit(state, "cooldowns", "unit", unit).map((cell) => ({
    ability: nameIn(state.catalog.abilities, cell("ability")),
    readyAt: cell("ready_at"),
    left: times.ofCooldown(cell),
    // An ability that has spent its last charge is waiting for the next.
    charges: cell("charges") !== 0 || cell("recharged_at") !== 0 ? cell("charges") : undefined,
    rechargedAt: cell("recharged_at"),
  }));
}
