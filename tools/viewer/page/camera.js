/** @import { Table } from "./state.js" */
/** @import { Surface } from "./surface.js" */
import { clamp } from "./search.js";

const MARGIN_PIXELS = 44;
const MAX_FITTED_SCALE = 0.05;

/** Maps the field, in thousandths with y up, to pixels. */
export class Camera {
  x = 0;
  y = 0;
  /** Pixels to a thousandth. */
  scale = 0.02;
  /** Until someone pans or zooms, it keeps all units in sight. */
  automatic = true;

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
  }

  /** @param {number} x */
  left(x) {
    return (x - this.x) * this.scale + this.surface.width / 2;
  }

  /** @param {number} y */
  top(y) {
    return (this.y - y) * this.scale + this.surface.height / 2;
  }

  /** @param {number} left @param {number} top */
  pointAt(left, top) {
    const { width, height } = this.surface;
    return { x: this.x + (left - width / 2) / this.scale, y: this.y - (top - height / 2) / this.scale };
  }

  /** @param {Table} units @param {number} share How much of the way to go, for a camera that glides. */
  fit(units, share) {
    if (units.rows === 0) return;
    const [[west, east], [south, north]] = ["x", "y"].map((name) => {
      const cells = units.column(name);
      let [low, high] = [cells[0], cells[0]];
      for (let row = 1; row < cells.length; row++) {
        if (cells[row] < low) low = cells[row];
        if (cells[row] > high) high = cells[row];
      }
      return [low - 500, high + 500];
    });
    const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * MARGIN_PIXELS, MARGIN_PIXELS);
    const { width, height } = this.surface;
    const scale = Math.min(room(width) / (east - west), room(height) / (north - south), MAX_FITTED_SCALE);
    this.x += ((west + east) / 2 - this.x) * share;
    this.y += ((south + north) / 2 - this.y) * share;
    this.scale += (scale - this.scale) * share;
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    this.x -= right / this.scale;
    this.y += down / this.scale;
    this.automatic = false;
  }

  /** @param {number} factor @param {number} left @param {number} top The pixel that stays put. */
  zoom(factor, left = this.surface.width / 2, top = this.surface.height / 2) {
    const { x, y } = this.pointAt(left, top);
    this.scale = clamp(this.scale * factor, 1e-7, 0.3);
    this.pan(left - this.left(x), top - this.top(y));
  }
}
