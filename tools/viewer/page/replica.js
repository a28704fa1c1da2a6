/** @import { Stretch } from "./stretch.js" */
/** @import { Manifest, Point } from "./types.js" */
import { SIGHTING, sightingByViewId } from "./fog.js";
import { lowerBound } from "./search.js";
import { State } from "./state.js";
import { Strides } from "./strides.js";

/** For how many ticks the field still shows something that happened. */
export const AFTERGLOW_TICKS = 18;

const REMEMBERED = ["id", "x", "y"];

/** A copy of a column, in memory that is used again for the next. */
class Copy {
  #cells = new Int32Array();

  /** @param {Int32Array} column */
  take(column) {
    if (column.length > this.#cells.length) this.#cells = new Int32Array(column.length);
    this.#cells.set(column);
    return this.#cells.subarray(0, column.length);
  }
}

/** The state at one tick, and the little of its past that drawing needs. */
export class Replica {
  tick = -1;
  hash = "";
  /** Where each living unit stood a tick ago, by row; null if that is not known. */
  before = /** @type {{ x: Int32Array, y: Int32Array } | null} */ (null);
  /** @type {Map<number, { x: number, y: number, tick: number }>} Where the newly dead fell. */
  fallen = new Map();
  /** @type {Map<number, { from: Point, to: Point, tick: number }>} Each unit's teleport, if it is recent. */
  teleports = new Map();
  #old = REMEMBERED.map(() => new Copy());
  #beforeX = new Copy();
  #beforeY = new Copy();

  /** @param {Manifest} manifest @param {number} team Whose view it is, or 0. */
  constructor(manifest, team) {
    this.team = team;
    this.moveKind = manifest.names.event_kind.indexOf("move");
    this.teleportWay = manifest.names.way.indexOf("onto");
    this.state = new State(manifest.tables);
    this.strides = new Strides(manifest);
  }

  /** @param {Stretch} stretch @param {number} target One of its ticks. */
  moveTo(stretch, target) {
    const jumps = this.tick > target || this.tick < stretch.first - 1;
    const traces = [this.fallen, this.teleports];
    if (jumps) for (const each of traces) each.clear();
    for (let tick = jumps ? stretch.first : this.tick + 1; tick <= target; tick++) {
      const remembers = target - tick < AFTERGLOW_TICKS && this.tick === tick - 1;
      const units = this.state.table("units");
      const old = remembers ? this.#old.map((copy, i) => copy.take(units.column(REMEMBERED[i]))) : null;
      if (tick === stretch.first) this.state.clear();
      this.state.apply(stretch.deltas[tick - stretch.first]);
      this.tick = tick;
      this.before = old && this.#match(old);
      if (this.before) this.#noteTeleports(stretch, this.before);
      if (this.before) this.strides.take(this.state, tick, this.before);
      else this.strides.clear();
    }
    this.hash = stretch.hashes[target - stretch.first];
    for (const each of traces) {
      for (const [id, { tick }] of each) if (target - tick >= AFTERGLOW_TICKS) each.delete(id);
    }
    for (const id of this.fallen.keys()) if (this.state.table("units").find(id) >= 0) this.fallen.delete(id);
  }

  /**
   * A unit that teleports must not glide, so it counts as having stood where it now is.
   * @param {Stretch} stretch @param {{ x: Int32Array, y: Int32Array }} before
   */
  #noteTeleports({ events }, before) {
    const units = this.state.table("units");
    const end = lowerBound(events.tick, this.tick + 1);
    for (let event = lowerBound(events.tick, this.tick); event < end; event++) {
      if (events.kind[event] !== this.moveKind || events.subject[event] !== this.teleportWay) continue;
      const id = events.target[event];
      const row = units.find(id);
      if (row < 0 || this.teleports.get(id)?.tick === this.tick) continue;
      const to = { x: units.column("x")[row], y: units.column("y")[row] };
      this.teleports.set(id, { from: { x: before.x[row], y: before.y[row] }, to, tick: this.tick });
      [before.x[row], before.y[row]] = [to.x, to.y];
      this.strides.forget(id);
    }
  }

  /** @param {Int32Array[]} old The ids and positions of the tick before. */
  #match([oldIds, oldX, oldY]) {
    const units = this.state.table("units");
    const ids = units.column("id");
    const before = { x: this.#beforeX.take(units.column("x")), y: this.#beforeY.take(units.column("y")) };
    for (let old = 0, row = 0; old < oldIds.length; old++) {
      while (ids[row] < oldIds[old]) row++;
      if (ids[row] === oldIds[old]) {
        before.x[row] = oldX[old];
        before.y[row] = oldY[old];
      } else if (sightingByViewId(this.state, this.team, oldIds[old])?.status !== SIGHTING.outOfSight) {
        this.fallen.set(oldIds[old], { x: oldX[old], y: oldY[old], tick: this.tick });
      }
    }
    return before;
  }
}
