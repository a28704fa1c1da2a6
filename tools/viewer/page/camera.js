/** @import { Surface } from "./surface.js" */
/** @import { TerrainMap } from "./terrain-map.js" */
/** @import { Point } from "./types.js" */
import { clamp } from "./search.js";

/** Maps the field, in thousandths, to pixels. y is up on an open field, and down on a map, as in its file. */
export class Camera {
  x = 0;
  y = 0;
  /** Pixels to a thousandth. */
  scale = 0.02;
  /** Until someone pans or zooms, it keeps the map, or else all units, in sight. */
  automatic = true;
  /** How `fit` frames what it is given. */
  marginPixels = 44;
  maxFittedScale = 0.05;

  /** @param {Surface} surface @param {TerrainMap | null} map */
  constructor(surface, map) {
    this.surface = surface;
    this.down = map ? 1 : -1;
    /** The length that a unit is taken to fill, in wholes. */
    this.unitSize = map?.isBoard ? map.layout.cellSize / 1000 : 1;
  }

  /** The scale at which a unit of size 1 would look as large as units do now. */
  get closeness() {
    return this.scale * this.unitSize;
  }

  /** @param {number} x */
  left(x) {
    return (x - this.x) * this.scale + this.surface.width / 2;
  }

  /** @param {number} y */
  top(y) {
    return (y - this.y) * this.down * this.scale + this.surface.height / 2;
  }

  /** @param {number} left @param {number} top */
  pointAt(left, top) {
    const { width, height } = this.surface;
    return {
      x: this.x + (left - width / 2) / this.scale,
      y: this.y + ((top - height / 2) * this.down) / this.scale,
    };
  }

  /**
   * @param {{ low: Point, high: Point }} bounds
   * @param {number} share How much of the way to go, for a camera that glides.
   */
  fit({ low, high }, share) {
    const room = (/** @type {number} */ pixels) =>
      Math.max(pixels - 2 * this.marginPixels, this.marginPixels);
    const { width, height } = this.surface;
    const scale = Math.min(
      room(width) / (high.x - low.x),
      room(height) / (high.y - low.y),
      this.maxFittedScale / this.unitSize,
    );
    this.x += ((low.x + high.x) / 2 - this.x) * share;
    this.y += ((low.y + high.y) / 2 - this.y) * share;
    this.scale += (scale - this.scale) * share;
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= (down * this.down) / this.scale;
    this.automatic = false;
  }

  /** @param {number} factor @param {number} left @param {number} top The pixel that stays put. */
  zoom(factor, left = this.surface.width / 2, top = this.surface.height / 2) {
    const { x, y } = this.pointAt(left, top);
    this.scale = clamp(this.scale * factor, 1e-7, 0.3 / this.unitSize);
    this.pan(left - this.left(x), top - this.top(y));
  }
}
