/** @import { State } from "./state.js" */
/** @import { Columns, MatchManifest, Point } from "./types.js" */
import { SIGHTING, sightingByViewId } from "./fog.js";
import { lowerBound } from "./search.js";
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

/** The little of a state's past that drawing needs. */
export class Traces {
  /** Where each living unit stood a tick ago, by row; null if that is not known. */
  before = /** @type {{ x: Int32Array, y: Int32Array } | null} */ (null);
  /** @type {Map<number, { x: number, y: number, tick: number }>} Where the newly dead fell. */
  fallen = new Map();
  /** @type {Map<number, { from: Point, to: Point, tick: number }>} Each unit's teleport, if it is recent. */
  teleports = new Map();
  #copies = REMEMBERED.map(() => new Copy());
  /** @type {Int32Array[] | null} */
  #old = null;
  #beforeX = new Copy();
  #beforeY = new Copy();

  /** @param {MatchManifest} manifest @param {State} state @param {number} team Whose view it is, or 0. */
  constructor(manifest, state, team) {
    this.state = state;
    this.team = team;
    this.moveKind = manifest.names.event_kind.indexOf("move");
    this.teleportWay = manifest.names.way.indexOf("onto");
    this.strides = new Strides(manifest);
  }

  clear() {
    this.fallen.clear();
    this.teleports.clear();
  }

  /** Call this before the state goes on to its next tick. Without it, that tick leaves no traces. */
  remember() {
    const units = this.state.table("units");
    this.#old = this.#copies.map((copy, i) => copy.take(units.column(REMEMBERED[i])));
  }

  /** Call this once the state has changed. @param {number} tick @param {Columns} events Among them the tick's. */
  take(tick, events) {
    this.before = this.#old && this.#match(this.#old, tick);
    this.#old = null;
    if (!this.before) return this.strides.clear();
    this.#noteTeleports(tick, events, this.before);
    this.strides.take(this.state, tick, this.before);
  }

  /** Forgets what is too old to be shown on this tick. @param {number} now */
  fade(now) {
    for (const each of [this.fallen, this.teleports]) {
      for (const [id, { tick }] of each) if (now - tick >= AFTERGLOW_TICKS) each.delete(id);
    }
    for (const id of this.fallen.keys()) if (this.state.table("units").find(id) >= 0) this.fallen.delete(id);
  }

  /**
   * A unit that teleports must not glide, so it counts as having stood where it now is.
   * @param {number} tick @param {Columns} events @param {{ x: Int32Array, y: Int32Array }} before
   */
  #noteTeleports(tick, events, before) {
    const units = this.state.table("units");
    const end = lowerBound(events.tick, tick + 1);
    for (let event = lowerBound(events.tick, tick); event < end; event++) {
      if (events.kind[event] !== this.moveKind || events.subject[event] !== this.teleportWay) continue;
      const id = events.target[event];
      const row = units.find(id);
      if (row < 0 || this.teleports.get(id)?.tick === tick) continue;
      const to = { x: units.column("x")[row], y: units.column("y")[row] };
      this.teleports.set(id, { from: { x: before.x[row], y: before.y[row] }, to, tick });
      [before.x[row], before.y[row]] = [to.x, to.y];
      this.strides.forget(id);
    }
  }

  /** @param {Int32Array[]} old The ids and positions of the tick before. @param {number} tick */
  #match([oldIds, oldX, oldY], tick) {
    const units = this.state.table("units");
    const ids = units.column("id");
    const before = { x: this.#beforeX.take(units.column("x")), y: this.#beforeY.take(units.column("y")) };
    for (let old = 0, row = 0; old < oldIds.length; old++) {
      while (ids[row] < oldIds[old]) row++;
      if (ids[row] === oldIds[old]) {
        before.x[row] = oldX[old];
        before.y[row] = oldY[old];
      } else if (sightingByViewId(this.state, this.team, oldIds[old])?.status !== SIGHTING.outOfSight) {
        this.fallen.set(oldIds[old], { x: oldX[old], y: oldY[old], tick });
      }
    }
    return before;
  }
}
