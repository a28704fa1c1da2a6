// A map may have four million cells, so it is kept as an image with a pixel for each, and the view of that is
// drawn again only when the camera or the terrain changes.

/** @import { Camera } from "./camera.js" */
/** @import { TerrainMap } from "./terrain-map.js" */
import { COLORS, pixelOf } from "./palette.js";
import { clamp } from "./search.js";

/** Smaller cells have no outline, and smaller hexes are drawn as bricks. */
const OUTLINED_PIXELS = 9;

function newPen() {
  return /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
}

/** The map as the camera sees it. */
export class MapPicture {
  #sheet = newPen();
  #view = newPen();
  /** @type {Map<number, number>} */
  #painted = new Map();
  #viewed = "";

  /** @param {TerrainMap} map @param {string[]} colors By terrain. */
  constructor(map, colors) {
    this.map = map;
    this.colors = colors;
    /** A hex takes two pixels, so that odd rows can be shifted by half of one. */
    this.cellPixels = map.isHex ? 2 : 1;
    const { width, height } = map.layout;
    const image = new ImageData(width * this.cellPixels + this.cellPixels - 1, height);
    const pixels = new Uint32Array(image.data.buffer);
    const opaque = Uint32Array.from(colors, (color) => pixelOf(color) | (255 << 24));
    for (let row = 0; row < height; row++) {
      const start = row * image.width + this.#shift(row);
      for (let at = 0; at < width * this.cellPixels; at++)
        pixels[start + at] = opaque[map.cells[row * width + (at >> (this.cellPixels - 1))]];
    }
    Object.assign(this.#sheet.canvas, { width: image.width, height });
    this.#sheet.putImageData(image, 0, 0);
  }

  /** @param {Camera} camera */
  draw(camera) {
    const { pen, canvas, width, height } = camera.surface;
    if (canvas.width * canvas.height === 0) return;
    const viewed = [camera.x, camera.y, camera.scale, canvas.width, canvas.height].join();
    if (viewed !== this.#viewed || this.#painted !== this.map.changes) {
      this.#paintChanges();
      this.#viewed = viewed;
      Object.assign(this.#view.canvas, { width: canvas.width, height: canvas.height });
      this.#view.setTransform(pen.getTransform());
      const isOutlined = this.map.layout.cellSize * camera.scale >= OUTLINED_PIXELS;
      if (isOutlined && this.map.isHex) this.#drawHexes(camera);
      else this.#drawSheet(camera);
      if (isOutlined && !this.map.isHex) this.#drawLines(camera);
    }
    pen.drawImage(this.#view.canvas, 0, 0, width, height);
  }

  /** @param {number} row */
  #shift(row) {
    return this.map.isHex ? row & 1 : 0;
  }

  #paintChanges() {
    const { changes, cells, layout } = this.map;
    if (changes === this.#painted) return;
    for (const index of [...this.#painted.keys(), ...changes.keys()]) {
      if (changes.get(index) === this.#painted.get(index)) continue;
      const [column, row] = [index % layout.width, Math.floor(index / layout.width)];
      this.#sheet.fillStyle = this.colors[changes.get(index) ?? cells[index]];
      this.#sheet.fillRect(column * this.cellPixels + this.#shift(row), row, this.cellPixels, 1);
    }
    this.#painted = changes;
  }

  /** The first cell in sight, and the one past the last. @param {Camera} camera */
  #cellsInSight(camera) {
    const { width, height } = this.map.layout;
    const corners = [camera.pointAt(0, 0), camera.pointAt(camera.surface.width, camera.surface.height)];
    return corners.map((corner, i) => {
      const { column, row } = this.map.cellAt(corner);
      const spare = i === 0 ? -1 : 2;
      return { column: clamp(column + spare, 0, width), row: clamp(row + spare, 0, height) };
    });
  }

  /** @param {Camera} camera */
  #drawSheet(camera) {
    const { origin, cellSize, rowHeight } = this.map.layout;
    const { width, height } = this.#sheet.canvas;
    // From afar, cells are blended, so that a thin wall fades and does not break up.
    this.#view.imageSmoothingEnabled = cellSize * camera.scale * devicePixelRatio < 1.5;
    this.#view.imageSmoothingQuality = "medium";
    this.#view.drawImage(
      this.#sheet.canvas,
      camera.left(origin.x - cellSize / 2),
      camera.top(origin.y - rowHeight / 2),
      (width / this.cellPixels) * cellSize * camera.scale,
      height * rowHeight * camera.scale,
    );
  }

  /** @param {Camera} camera */
  #drawLines(camera) {
    const [first, end] = this.#cellsInSight(camera);
    const { low } = this.map.bounds;
    const { cellSize } = this.map.layout;
    const left = (/** @type {number} */ column) => Math.round(camera.left(low.x + column * cellSize));
    const top = (/** @type {number} */ row) => Math.round(camera.top(low.y + row * cellSize));
    const pen = this.#view;
    pen.fillStyle = COLORS.ground;
    pen.globalAlpha = this.map.isBoard ? 0.7 : 0.3;
    for (let column = first.column; column < end.column; column++)
      pen.fillRect(left(column), top(first.row), 1, top(end.row) - top(first.row));
    for (let row = first.row; row < end.row; row++)
      pen.fillRect(left(first.column), top(row), left(end.column) - left(first.column), 1);
  }

  /** Each is a little small, which leaves a line between neighbours. @param {Camera} camera */
  #drawHexes(camera) {
    const [first, end] = this.#cellsInSight(camera);
    const across = (this.map.layout.cellSize / 2) * camera.scale - 0.4;
    const down = this.map.halfHeight * camera.scale - 0.5;
    const pen = this.#view;
    for (let row = first.row; row < end.row; row++) {
      for (let column = first.column; column < end.column; column++) {
        const { x, y } = this.map.centre({ column, row });
        const [left, top] = [camera.left(x), camera.top(y)];
        pen.fillStyle = this.colors[this.map.terrainAt({ column, row })];
        pen.beginPath();
        pen.moveTo(left, top - down);
        pen.lineTo(left + across, top - down / 2);
        pen.lineTo(left + across, top + down / 2);
        pen.lineTo(left, top + down);
        pen.lineTo(left - across, top + down / 2);
        pen.lineTo(left - across, top - down / 2);
        pen.fill();
      }
    }
  }
}
