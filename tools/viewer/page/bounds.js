/** @import { Table } from "./state.js" */
/** @import { Stage } from "./types.js" */
import { lostUnits } from "./fog.js";

/** @param {Table} units There is at least one. @param {Table | null} departed The dead to take in too. */
function boundsOf(units, departed) {
  const [x, y] = ["x", "y"].map((name) => {
    const cells = units.column(name);
    let [low, high] = [cells[0], cells[0]];
    for (const places of [cells, departed?.column(name) ?? new Int32Array()]) {
      for (let row = 0; row < places.length; row++) {
        if (places[row] < low) low = places[row];
        if (places[row] > high) high = places[row];
      }
    }
    return [low - 500, high + 500];
  });
  return { low: { x: x[0], y: y[0] }, high: { x: x[1], y: y[1] } };
}

/**
 * In a team's view the camera also takes in how far the team sees, and where it has lost units.
 * @param {ReturnType<typeof boundsOf>} bounds @param {Stage} session
 */
function withFog({ low, high }, session) {
  const units = session.state.table("units");
  const [sides, xs, ys, visions] = ["allegiance", "x", "y", "value.vision"].map((name) => units.column(name));
  /** @param {number} x @param {number} y @param {number} reach */
  const takeIn = (x, y, reach) => {
    low = { x: Math.min(low.x, x - reach), y: Math.min(low.y, y - reach) };
    high = { x: Math.max(high.x, x + reach), y: Math.max(high.y, y + reach) };
  };
  for (let row = 0; session.team && row < units.rows; row++)
    if (sides[row] === session.team) takeIn(xs[row], ys[row], visions[row]);
  for (const { x, y } of lostUnits(session)) takeIn(x, y, 500);
  return { low, high };
}

/** What a camera should take in: the map, or else all units, if there are any. @param {Stage} session */
export function fieldBounds(session) {
  if (session.map) return session.map.bounds;
  const units = session.state.table("units");
  const dead = session.state.table("corpses").rows > 0 ? session.state.table("departed") : null;
  return units.rows > 0 ? withFog(boundsOf(units, dead), session) : null;
}
