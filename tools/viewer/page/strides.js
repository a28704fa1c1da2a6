// On cells, and in turns, a unit is at its next place in one tick. While the recording plays, it is drawn on its
// way there for a few ticks afterwards.

/** @import { State } from "./state.js" */
/** @import { MatchManifest, Point } from "./types.js" */
import { along, pathOf } from "./path.js";

const LONGEST_SECONDS = 0.4;

export class Strides {
  /** @type {Map<number, { path: Point[], tick: number, ticks: number }>} By unit. */
  #latest = new Map();

  /** @param {MatchManifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    this.isNeeded = manifest.map !== null && (manifest.turns || manifest.map.movement === "cells");
  }

  clear() {
    this.#latest.clear();
  }

  /** @param {number} id */
  forget(id) {
    this.#latest.delete(id);
  }

  /** @param {State} state @param {number} tick @param {{ x: Int32Array, y: Int32Array }} before By row. */
  take(state, tick, before) {
    if (!this.isNeeded) return;
    const { turns, tickRate } = this.manifest;
    for (const [id, stride] of this.#latest) if (tick >= stride.tick + stride.ticks) this.#latest.delete(id);
    const units = state.table("units");
    const [ids, x, y, speed] = ["id", "x", "y", "value.move_speed"].map((name) => units.column(name));
    for (let row = 0; row < units.rows; row++) {
      if (x[row] === before.x[row] && y[row] === before.y[row]) continue;
      const from = this.placeOf(ids[row], tick, 0) ?? { x: before.x[row], y: before.y[row] };
      const to = { x: x[row], y: y[row] };
      const walked = turns ? pathOf(state, this.manifest, ids[row]) : [];
      // A unit that was pushed or thrown still has the path of its last move.
      const didWalk = walked.at(-1)?.x === to.x && walked.at(-1)?.y === to.y;
      const walkSeconds = Math.hypot(to.x - before.x[row], to.y - before.y[row]) / Math.max(speed[row], 1);
      const ticks = Math.max(Math.min(turns ? Infinity : walkSeconds, LONGEST_SECONDS) * tickRate, 1);
      this.#latest.set(ids[row], { path: didWalk ? walked : [from, to], tick, ticks });
    }
  }

  /**
   * Where to draw a unit that is still on its way.
   * @param {number} id @param {number} tick @param {number} glide
   */
  placeOf(id, tick, glide) {
    const stride = this.#latest.get(id);
    return stride && along(stride.path, (tick - stride.tick + glide) / stride.ticks);
  }
}
