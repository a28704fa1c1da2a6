// Who sees what. The program adds `sightings.unit` and `seen_instances` to a team's view, for the true ids.

/** @import { Stage } from "./types.js" */
/** @import { State } from "./state.js" */
import { sideOf } from "./lives.js";
import { lowerBound } from "./search.js";

/** In `sightings.status`. */
export const SIGHTING = { inSight: 0, outOfSight: 1, dead: 2 };

/** @param {State} state @param {number} row */
function sightingAt(state, row) {
  const [team, viewId, trueId, status, came, left, x, y] = [
    "team",
    "number",
    "unit",
    "status",
    "came_tick",
    "left_tick",
    "x",
    "y",
  ].map((name) => state.table("sightings").column(name)[row]);
  return { team, viewId, trueId, status, came, left, x, y };
}

/** What a team knows of the unit with this id in its view. @param {State} state @param {number} team @param {number} id */
export function sightingByViewId(state, team, id) {
  const [teams, allIds] = ["team", "number"].map((name) => state.table("sightings").column(name));
  const first = lowerBound(teams, team);
  const ids = allIds.subarray(first, lowerBound(teams, team + 1));
  const nth = lowerBound(ids, id);
  return ids[nth] === id ? sightingAt(state, first + nth) : undefined;
}

/** @param {State} state @param {number} team @param {number} id */
export function sightingByTrueId(state, team, id) {
  const [teams, units] = ["team", "unit"].map((name) => state.table("sightings").column(name));
  const row = units.indexOf(id, lowerBound(teams, team));
  return teams[row] === team ? sightingAt(state, row) : undefined;
}

/** In a team's view, the units that are out of its sight. @param {Stage} session */
export function lostUnits({ state, team }) {
  const statuses = team ? state.table("sightings").column("status") : [];
  const lost = [];
  for (let row = 0; row < statuses.length; row++)
    if (statuses[row] === SIGHTING.outOfSight) lost.push(sightingAt(state, row));
  return lost;
}

/** Whether a team's view is on show, and has 0 for this unit's plans. @param {Stage} session @param {number} id */
export const hasSecrets = (session, id) => session.team !== 0 && sideOf(session, id) !== session.team;

/** @param {Stage} session @param {number} uid */
export function trueUid({ state }, uid) {
  const seen = state.table("seen_instances");
  return seen.column("uid")[seen.column("number").indexOf(uid)] ?? 0;
}
