/** @import { Table } from "./state.js" */
/** @import { Cell, MapLayout, Point } from "./types.js" */

const WALL = 1;

/** Where a map's cells lie, and their terrain on the tick that is shown. Lengths are in thousandths. */
export class TerrainMap {
  /** @type {Map<number, number>} The terrain of each changed cell, by index. It is replaced, never changed. */
  changes = new Map();
  /** @type {Int32Array[]} */
  #changeColumns = [];

  /** @param {MapLayout} layout @param {Uint8Array} cells As the battle began, row by row. */
  constructor(layout, cells) {
    this.layout = layout;
    this.cells = cells;
    this.isHex = layout.grid === "hex";
    /** Whether units stand on cells. */
    this.isBoard = layout.movement === "cells";
    const { origin, width, height, cellSize, rowHeight } = layout;
    /** From a cell's centre to its top. */
    this.halfHeight = this.isHex ? (rowHeight * 2) / 3 : cellSize / 2;
    const shift = this.isHex && height > 1 ? cellSize / 2 : 0;
    this.bounds = {
      low: { x: origin.x - cellSize / 2, y: origin.y - this.halfHeight },
      high: {
        x: origin.x + (width - 0.5) * cellSize + shift,
        y: origin.y + (height - 1) * rowHeight + this.halfHeight,
      },
    };
  }

  /** @param {Cell} cell */
  contains({ column, row }) {
    return column >= 0 && column < this.layout.width && row >= 0 && row < this.layout.height;
  }

  /** @param {Cell} cell @returns {Point} */
  centre({ column, row }) {
    const { origin, cellSize, rowHeight } = this.layout;
    const shift = this.isHex && row & 1 ? cellSize / 2 : 0;
    return { x: origin.x + column * cellSize + shift, y: origin.y + row * rowHeight };
  }

  /**
   * The cell may be outside the map. A point on a border belongs to the cell that lies ahead for a team with
   * this facing, and then to the later row.
   * @param {Point} point
   * @returns {Cell}
   */
  cellAt({ x, y }, facing = 1) {
    const { origin, cellSize, rowHeight } = this.layout;
    const above = Math.floor((y - origin.y) / rowHeight);
    const [earlier, later] = [above, above + 1].map((row) => {
      const across = x - this.centre({ column: 0, row }).x + cellSize / 2 - (facing < 0 ? 1 : 0);
      const cell = { column: Math.floor(across / cellSize), row };
      const centre = this.centre(cell);
      return { cell, gap: (centre.x - x) ** 2 + (centre.y - y) ** 2 };
    });
    return (earlier.gap < later.gap ? earlier : later).cell;
  }

  /** @param {Cell} cell */
  terrainAt(cell) {
    if (!this.contains(cell)) return WALL;
    const index = cell.row * this.layout.width + cell.column;
    return this.changes.get(index) ?? this.cells[index];
  }

  /** @param {Table} table The `terrain_changes` of the tick to show. */
  takeChanges(table) {
    const now = ["row", "column", "terrain"].map((name) => table.column(name));
    const isKnown = (/** @type {Int32Array} */ cells, /** @type {number} */ i) =>
      cells.length === this.#changeColumns[i]?.length &&
      this.#changeColumns[i].every((cell, at) => cell === cells[at]);
    if (now.every(isKnown)) return;
    this.#changeColumns = now.map((cells) => cells.slice());
    const [rows, columns, terrains] = now;
    this.changes = new Map();
    for (let i = 0; i < table.rows; i++) {
      if (this.contains({ column: columns[i], row: rows[i] }) && this.layout.terrains[terrains[i]])
        this.changes.set(rows[i] * this.layout.width + columns[i], terrains[i]);
    }
  }
}
