// On cells a straight line between two corners of a route may cross a wall that the steps between them go round.

/** @import { TerrainMap } from "./terrain-map.js" */
/** @import { Cell, Point } from "./types.js" */
import { clamp } from "./search.js";

/** Past this many cells, a path has only its corners, since it is worked out for each frame. */
const MAX_PATH_CELLS = 1024;
const BLOCKS_MOVE = 1;

/** @param {TerrainMap} map @param {Cell} a @param {Cell} b */
function stepsBetween(map, a, b) {
  const across = Math.abs(map.centre(a).x - map.centre(b).x) / map.layout.cellSize;
  const down = Math.abs(a.row - b.row);
  if (map.isHex) return Math.max(down, down / 2 + across);
  return map.layout.steps === 8 ? Math.max(across, down) : across + down;
}

/**
 * Takes the step that the simulation takes: the straightest that leads nearer and is open. The page does not know
 * what a unit crosses, so with none open it takes the straightest of all.
 * @param {TerrainMap} map @param {number} facing @param {Cell} from @param {Cell} goal
 */
function stepToward(map, facing, from, goal) {
  const end = map.centre(goal);
  const rankOf = (/** @type {Cell} */ cell) => {
    const isDiagonal = !map.isHex && cell.column !== from.column && cell.row !== from.row;
    const passed = isDiagonal ? [cell, { ...cell, row: from.row }, { ...from, row: cell.row }] : [cell];
    const { x, y } = map.centre(cell);
    return [
      Number(passed.some((each) => map.layout.terrains[map.terrainAt(each)].blocks & BLOCKS_MOVE)),
      (x - end.x) ** 2 + (y - end.y) ** 2,
      Math.abs(cell.row - from.row) * (map.isHex ? 1 : -1),
      -x * facing,
    ];
  };
  const steps = [-1, 0, 1]
    .flatMap((down) => [-1, 0, 1].map((across) => ({ column: from.column + across, row: from.row + down })))
    .filter((cell) => stepsBetween(map, from, cell) === 1)
    .filter((cell) => stepsBetween(map, cell, goal) < stepsBetween(map, from, goal))
    .map((cell) => ({ cell, rank: rankOf(cell) }));
  return steps.sort((a, b) => a.rank.map((part, i) => part - b.rank[i]).find(Boolean) ?? 0)[0].cell;
}

/**
 * The centre of each cell on the way through these corners.
 * @param {TerrainMap} map @param {number} facing @param {Point[]} corners
 */
export function cellsBetween(map, facing, corners) {
  const goals = corners.map((corner) => {
    const { column, row } = map.cellAt(corner, facing);
    return { column: clamp(column, 0, map.layout.width - 1), row: clamp(row, 0, map.layout.height - 1) };
  });
  const cells = goals.slice(0, 1);
  for (const goal of goals) {
    for (let cell = cells[cells.length - 1]; stepsBetween(map, cell, goal) > 0; cells.push(cell))
      cell = cells.length < MAX_PATH_CELLS ? stepToward(map, facing, cell, goal) : goal;
  }
  return cells.map((cell) => map.centre(cell));
}
