// What a team's view of a battle under fog says of its sight.

import type { BattleMap, Point } from "./map.js";
import { type Event, EventKind } from "./protocol.js";
import { nameIn, placeIn, type Reader, rosterRowOf, rowsOf, rowsOfUnit } from "./rows.js";
import type { State, Unit } from "./state.js";

/** What a team knows of a unit that it has seen. The point is where it is, or else where it was last seen. */
export interface Sighting extends Point {
  unit: number;
  /** What it was born as, and to. */
  type: string;
  team: number;
  /** One that dies unseen stays out of sight. */
  status: (typeof STATUSES)[number];
  /** When it last came into sight. */
  cameTick: number;
  /** When it last left sight or was seen dead, or 0. */
  leftTick: number;
}

export enum CellSight {
  NEVER_SEEN,
  SEEN_BEFORE,
  IN_SIGHT,
}

/** How the units of two states differ. Those that have gone are as the earlier state had them. */
export interface UnitChanges {
  /** They were born or rose from the dead, or there is no earlier state. */
  spawned: Unit[];
  died: Unit[];
  /** The next three are empty unless the states are a team's view. */
  cameIntoSight: Unit[];
  leftSight: Unit[];
  /** They were out of sight, and the team has come upon their corpses. */
  foundDead: Sighting[];
}

const STATUSES = ["in_sight", "out_of_sight", "dead"] as const;
const BIRTHS = [EventKind.SUMMON, EventKind.ARRIVE];
const CELLS_IN_A_WORD = 32;

export function viewTeamOf(state: State): number {
  if (!state.has("viewers", "team")) return 0;
  // The whole battle has a row for each team, and its sightings have the true ids.
  const viewers = state.column("viewers", "team");
  const isView = state.column("teams", "id").length > 1 || !state.column("sightings", "unit")[0];
  return viewers.length === 1 && isView ? viewers[0] : 0;
}

function readSighting(state: State, cell: Reader): Sighting {
  const unit = cell("number");
  const listed = rosterRowOf(state, unit);
  return {
    unit,
    type: nameIn(state.catalog.unitTypes, listed("type")),
    team: listed("team"),
    status: STATUSES[cell("status")] ?? "out_of_sight",
    cameTick: cell("came_tick"),
    leftTick: cell("left_tick"),
    ...placeIn(rowsOfUnit(state, "units", "id", unit)[0] ?? cell),
  };
}

export const sightingsIn = (state: State): Sighting[] =>
  state.viewTeam === 0 ? [] : rowsOf(state, "sightings", "number").map((cell) => readSighting(state, cell));

export function sightingOf(state: State, unit: number): Sighting | undefined {
  const rows = state.viewTeam === 0 ? [] : rowsOfUnit(state, "sightings", "number", unit);
  return rows.map((cell) => readSighting(state, cell))[0];
}

export function sightCellsIn(state: State, map: BattleMap): Uint8Array {
  const cells = new Uint8Array(map.cells.length);
  if (state.viewTeam === 0) return cells.fill(CellSight.IN_SIGHT);
  for (const cell of rowsOf(state, "seen_cells", "team")) {
    const [row, word, ever, now] = ["row", "word", "ever", "now"].map(cell);
    for (let bit = 0; bit < CELLS_IN_A_WORD; bit++) {
      const column = word * CELLS_IN_A_WORD + bit;
      if (!map.contains({ column, row }) || !(((ever | now) >>> bit) & 1)) continue;
      cells[row * map.width + column] = (now >>> bit) & 1 ? CellSight.IN_SIGHT : CellSight.SEEN_BEFORE;
    }
  }
  return cells;
}

/**
 * Tells births and deaths from comings and goings in the fog. Only the `events` that led to `after` can say that an
 * enemy was born before the team's eyes, so without them it comes into sight.
 */
export function unitChanges(
  before: State | undefined,
  after: State,
  events: readonly Event[] = [],
): UnitChanges {
  const missingFrom = (other: State | undefined, state: State | undefined) => {
    const ids = new Set(other?.column("units", "id"));
    return state?.units.filter(({ id }) => !ids.has(id)) ?? [];
  };
  const born = new Set(events.filter(({ kind }) => BIRTHS.includes(kind)).map(({ target }) => target));
  const wasThereUnseen = ({ id, ownTeam }: Unit) => {
    if (!before || after.viewTeam === 0) return false;
    const known = before.sightingOf(id);
    return known ? known.status === "out_of_sight" : ownTeam !== after.viewTeam && !born.has(id);
  };
  const isOutOfSight = (state: State | undefined, id: number) =>
    state?.sightingOf(id)?.status === "out_of_sight";
  const [come, gone] = [missingFrom(before, after), missingFrom(after, before)];
  return {
    spawned: come.filter((unit) => !wasThereUnseen(unit)),
    died: gone.filter(({ id }) => !isOutOfSight(after, id)),
    cameIntoSight: come.filter(wasThereUnseen),
    leftSight: gone.filter(({ id }) => isOutOfSight(after, id)),
    foundDead: after.sightings.filter(({ unit, status }) => status === "dead" && isOutOfSight(before, unit)),
  };
}
