import { badData } from "./failure.js";
import { type Catalog, GridShape, type Label, Movement, type TerrainMap } from "./protocol.js";

const MAX_SIDE = 2048;
const MAX_TERRAINS = 64;
const WALL = 1;

export interface Cell {
  column: number;
  row: number;
}

export interface Point {
  xThousandths: number;
  yThousandths: number;
}

/** A kind of ground. */
export interface Terrain {
  id: number;
  name: string;
  meta: Label["meta"];
  /** One character, or none. */
  symbol: string;
  /** Of entering a cell. */
  costThousandths: number;
  blocks: { move: boolean; sight: boolean; projectile: boolean };
  /** The name of the effect that whoever stands on it holds. */
  effect?: string;
}

function check(map: TerrainMap, { terrains, effects }: Catalog): void {
  const { grid, movement, steps, width, height, cellSize, cells } = map;
  if (!grid || !(grid in GridShape) || !movement || !(movement in Movement) || ![4, 8].includes(steps)) {
    throw badData("a map with an unknown grid or movement");
  }
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE || cells.length !== width * height) {
    throw badData(`a map of ${width} by ${height} with ${cells.length} cells`);
  }
  if (cellSize < 10 || cellSize % 2 !== 0) throw badData(`a map with a cell size of ${cellSize} thousandths`);
  if (terrains.length <= WALL || terrains.length > MAX_TERRAINS || terrains.length !== map.terrains.length) {
    throw badData(`a map with ${map.terrains.length} terrains, and names for ${terrains.length}`);
  }
  if (map.terrains.some(({ effect }) => effect !== undefined && !effects[effect])) {
    throw badData("a terrain with an effect that the catalog lacks");
  }
  if (cells.some((id) => id >= terrains.length))
    throw badData("a cell with a terrain that the catalog lacks");
}

/** The ground as the battle began. A `State` has what it is now. x grows with the column, and y with the row. */
export class BattleMap {
  /** Hexes have their points up, and odd rows lie half a cell to the right. */
  readonly grid: "square" | "hex";
  readonly movement: "free" | "cells";
  /** How many neighbours a unit can step to on square cells: 4 or 8. */
  readonly steps: number;
  readonly width: number;
  readonly height: number;
  /** From a cell's centre to its neighbour's. */
  readonly cellSizeThousandths: number;
  readonly rowHeightThousandths: number;
  /** By id. The first two are floor and wall. */
  readonly terrains: readonly Terrain[];
  /** Each cell's terrain id, row by row. */
  readonly cells: Uint8Array;
  private readonly origin: Point;

  constructor(map: TerrainMap, catalog: Catalog) {
    check(map, catalog);
    this.grid = map.grid === GridShape.HEX ? "hex" : "square";
    this.movement = map.movement === Movement.CELLS ? "cells" : "free";
    this.steps = map.steps;
    this.width = map.width;
    this.height = map.height;
    this.cellSizeThousandths = map.cellSize;
    this.rowHeightThousandths =
      this.grid === "hex" ? Math.round((map.cellSize * 866_025) / 1e6) : map.cellSize;
    this.cells = map.cells;
    this.origin = { xThousandths: map.originX, yThousandths: map.originY };
    this.terrains = map.terrains.map(({ symbol, cost, blocks, effect }, id) => ({
      id,
      name: catalog.terrains[id].name,
      meta: catalog.terrains[id].meta,
      symbol,
      costThousandths: cost,
      blocks: { move: (blocks & 1) !== 0, sight: (blocks & 2) !== 0, projectile: (blocks & 4) !== 0 },
      effect: effect === undefined ? undefined : catalog.effects[effect].name,
    }));
  }

  contains({ column, row }: Cell): boolean {
    return column >= 0 && column < this.width && row >= 0 && row < this.height;
  }

  /** As the battle began. Everything outside the map is wall. */
  terrainAt(cell: Cell): Terrain {
    return this.terrains[this.contains(cell) ? this.cells[cell.row * this.width + cell.column] : WALL];
  }

  centre({ column, row }: Cell): Point {
    const shift = this.grid === "hex" && row & 1 ? 0.5 : 0;
    return {
      xThousandths: this.origin.xThousandths + (column + shift) * this.cellSizeThousandths,
      yThousandths: this.origin.yThousandths + row * this.rowHeightThousandths,
    };
  }

  /** It may be outside the map. A point on a border belongs to the later column and row. */
  cellAt({ xThousandths: x, yThousandths: y }: Point): Cell {
    const above = Math.floor((y - this.origin.yThousandths) / this.rowHeightThousandths);
    const [earlier, later] = [above, above + 1].map((row) => {
      const first = this.centre({ column: 0, row });
      const column = Math.floor((x - first.xThousandths) / this.cellSizeThousandths + 0.5);
      const across = x - first.xThousandths - column * this.cellSizeThousandths;
      return { cell: { column, row }, gap: across ** 2 + (y - first.yThousandths) ** 2 };
    });
    return (earlier.gap < later.gap ? earlier : later).cell;
  }
}
