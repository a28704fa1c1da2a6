/** @import { State } from "./state.js" */
/** @import { MatchManifest, Point } from "./types.js" */
import { lowerBound } from "./search.js";

/** In `walkers.flags`. */
const NEEDS_ROUTE = 1;

/**
 * The corners of a unit's way. In real time they lead from where it stands to where it is going, and in turns
 * they are those of its last move. There are none if it stands, or only closes in on its target.
 * @param {State} state @param {MatchManifest} manifest @param {number} unit
 * @returns {Point[]}
 */
export function pathOf(state, { turns, names }, unit) {
  const [units, walkers, waypoints] = ["units", "walkers", "waypoints"].map((name) => state.table(name));
  const row = units.find(unit);
  if (row < 0) return [];
  const cell = (/** @type {string} */ name) => units.column(name)[row];
  const walker = (/** @type {string} */ name) => walkers.column(name)[walkers.find(unit)] ?? 0;
  const here = { x: cell("x"), y: cell("y") };
  const route = walker("route");
  if (route === 0) {
    // While it waits for a route, the straight line may lead through a wall.
    if (turns || (walker("flags") & NEEDS_ROUTE) !== 0 || names.order[cell("order")] !== "move") return [];
    return [here, { x: cell("order_x"), y: cell("order_y") }];
  }

  const [teams, routes, legs, x, y] = ["team", "route", "leg", "x", "y"].map((name) =>
    waypoints.column(name),
  );
  const [first, end] = [cell("team"), cell("team") + 1].map((team) => lowerBound(teams, team));
  const firstLeg = turns ? 0 : walker("leg");
  const path = turns ? [] : [here, { x: walker("x"), y: walker("y") }];
  for (
    let at = first + lowerBound(routes.subarray(first, end), route);
    at < end && routes[at] === route;
    at++
  ) {
    if (legs[at] >= firstLeg) path.push({ x: x[at], y: y[at] });
  }
  // It mostly aims at the waypoint itself.
  const corners = path.filter((point, i) => point.x !== path[i - 1]?.x || point.y !== path[i - 1]?.y);
  return corners.length < 2 ? [] : corners;
}

/**
 * The point at a share of a path's length.
 * @param {Point[]} path @param {number} share
 */
export function along(path, share) {
  const lengths = path.slice(1).map(({ x, y }, i) => Math.hypot(x - path[i].x, y - path[i].y));
  let left = lengths.reduce((sum, length) => sum + length, 0) * share;
  for (const [i, length] of lengths.entries()) {
    const [from, to] = [path[i], path[i + 1]];
    if (left < length)
      return { x: from.x + ((to.x - from.x) * left) / length, y: from.y + ((to.y - from.y) * left) / length };
    left -= length;
  }
  return path[path.length - 1];
}
