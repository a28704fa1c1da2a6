/** @import { Stretch } from "./stretch.js" */
/** @import { Manifest } from "./types.js" */
import { State } from "./state.js";

/** For how many ticks the field still shows something that happened. */
export const AFTERGLOW_TICKS = 18;

/** The state at one tick, and the little of its past that drawing needs. */
export class Replica {
  tick = -1;
  hash = "";
  /** Where each living unit stood a tick ago, by row; null if that is not known. */
  before = /** @type {{ x: Int32Array, y: Int32Array } | null} */ (null);
  /** @type {Map<number, { x: number, y: number, tick: number }>} Where the newly dead fell. */
  fallen = new Map();

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.schemas = manifest.tables;
    this.state = new State(this.schemas);
  }

  /** @param {Stretch} stretch @param {number} target One of its ticks. */
  moveTo(stretch, target) {
    const jumps = this.tick > target || this.tick < stretch.first - 1;
    if (jumps) this.fallen.clear();
    for (let tick = jumps ? stretch.first : this.tick + 1; tick <= target; tick++) {
      const remembers = target - tick < AFTERGLOW_TICKS && this.tick === tick - 1;
      const units = this.state.table("units");
      const old = remembers ? ["id", "x", "y"].map((name) => units.column(name).slice()) : null;
      if (tick === stretch.first) this.state = new State(this.schemas);
      this.state.apply(stretch.deltas[tick - stretch.first]);
      this.tick = tick;
      this.before = old && this.#match(old);
    }
    this.hash = stretch.hashes[target - stretch.first];
    for (const [id, { tick }] of this.fallen) if (target - tick >= AFTERGLOW_TICKS) this.fallen.delete(id);
  }

  /** @param {Int32Array[]} old The ids and positions of the tick before. */
  #match([oldIds, oldX, oldY]) {
    const units = this.state.table("units");
    const ids = units.column("id");
    const before = { x: units.column("x").slice(), y: units.column("y").slice() };
    for (let old = 0, row = 0; old < oldIds.length; old++) {
      while (ids[row] < oldIds[old]) row++;
      if (ids[row] === oldIds[old]) {
        before.x[row] = oldX[old];
        before.y[row] = oldY[old];
      } else {
        this.fallen.set(oldIds[old], { x: oldX[old], y: oldY[old], tick: this.tick });
      }
    }
    return before;
  }
}
