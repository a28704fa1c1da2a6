import type { BattleMap, Cell, Point } from "./map.js";
import { rowsOfUnit } from "./rows.js";
import type { State } from "./state.js";

/** In `units.order`. */
const MOVE_ORDER = 1;
/** In `walkers.flags`. */
const NEEDS_ROUTE = 1;
/** Past this many cells, a path has only its corners. */
const MAX_PATH_CELLS = 4096;

function cornersOf(state: State, row: number): Point[] {
  const { turns } = state.catalog;
  const cell = (name: string) => state.column("units", name)[row];
  // A view has walkers only for its team's own units, so their rows are not those of `units`.
  const [walkerCell] = rowsOfUnit(state, "walkers", "unit", cell("id"));
  const walker = (name: string) => walkerCell?.(name) ?? 0;
  const here = { xThousandths: cell("x"), yThousandths: cell("y") };
  const route = walker("route");
  if (route === 0) {
    // While it waits for a route, the straight line may lead through a wall.
    if (turns || (walker("flags") & NEEDS_ROUTE) !== 0 || cell("order") !== MOVE_ORDER) return [];
    return [here, { xThousandths: cell("order_x"), yThousandths: cell("order_y") }];
  }
  const [teams, routes, legs, x, y] = ["team", "route", "leg", "x", "y"].map((name) =>
    state.column("waypoints", name),
  );
  const [team, firstLeg] = [cell("team"), turns ? 0 : walker("leg")];
  const path = turns ? [] : [here, { xThousandths: walker("x"), yThousandths: walker("y") }];
  for (let at = routes.indexOf(route); at >= 0; at = routes.indexOf(route, at + 1)) {
    if (teams[at] === team && legs[at] >= firstLeg) path.push({ xThousandths: x[at], yThousandths: y[at] });
  }
  // It mostly aims at the waypoint itself.
  return path.filter(
    (point, i) =>
      point.xThousandths !== path[i - 1]?.xThousandths || point.yThousandths !== path[i - 1]?.yThousandths,
  );
}

function stepsBetween(map: BattleMap, a: Cell, b: Cell): number {
  const across = Math.abs(map.centre(a).xThousandths - map.centre(b).xThousandths) / map.cellSizeThousandths;
  const down = Math.abs(a.row - b.row);
  if (map.grid === "hex") return Math.max(down, down / 2 + across);
  return map.steps === 8 ? Math.max(across, down) : across + down;
}

/**
 * Takes the step that the simulation takes: the straightest that leads nearer and is open. The catalog does not
 * say what a unit crosses, so with none open it takes the straightest of all.
 */
function stepToward(state: State, map: BattleMap, facing: number, from: Cell, goal: Cell): Cell {
  const isHex = map.grid === "hex";
  const end = map.centre(goal);
  const rankOf = (cell: Cell) => {
    const isDiagonal = !isHex && cell.column !== from.column && cell.row !== from.row;
    const passed = isDiagonal ? [cell, { ...cell, row: from.row }, { ...from, row: cell.row }] : [cell];
    const { xThousandths: x, yThousandths: y } = map.centre(cell);
    return [
      Number(passed.some((each) => state.terrainAt(each).blocks.move)),
      (x - end.xThousandths) ** 2 + (y - end.yThousandths) ** 2,
      Math.abs(cell.row - from.row) * (isHex ? 1 : -1),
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

/** On cells a straight line between two corners may cross a wall that the steps between them go round. */
function cellsBetween(state: State, map: BattleMap, facing: number, corners: Point[]): Point[] {
  const goals = corners.map((corner) => {
    const { column, row } = map.cellAt(corner);
    const within = (at: number, size: number) => Math.max(0, Math.min(at, size - 1));
    return { column: within(column, map.width), row: within(row, map.height) };
  });
  const cells = goals.slice(0, 1);
  for (const goal of goals) {
    for (let cell = cells[cells.length - 1]; stepsBetween(map, cell, goal) > 0; cells.push(cell)) {
      cell = cells.length < MAX_PATH_CELLS ? stepToward(state, map, facing, cell, goal) : goal;
    }
  }
  return cells.map((cell) => map.centre(cell));
}

/** See `State.pathOf`. */
export function pathOf(state: State, unit: number): Point[] {
  const row = state.column("units", "id").indexOf(unit);
  if (row < 0) return [];
  let path = cornersOf(state, row);
  if (state.map?.movement === "cells") {
    const team = state.column("teams", "id").indexOf(state.column("units", "team")[row]);
    path = cellsBetween(state, state.map, state.column("teams", "facing")[team] < 0 ? -1 : 1, path);
  }
  return path.length < 2 ? [] : path;
}
