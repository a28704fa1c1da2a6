// From afar a unit is a square, dimmer the more it is hurt. Ten thousand calls to a canvas cost several
// frames on a machine with no graphics card, so the squares are written as pixels and drawn as one image.

/** @import { Scene } from "./scene.js" */
import { sidesOf } from "./lives.js";
import { COLORS, pixelOf, teamColor } from "./palette.js";

/** A smaller square has no pixel to spare for an edge. */
const MIN_EDGED_PIXELS = 3;
const EDGE = pixelOf(COLORS.ground) | (255 << 24);

const sheet = document.createElement("canvas");
const sheetPen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
let image = new ImageData(1, 1);

/** @param {Scene} scene */
export function drawSpecks(scene) {
  const { width, height } = scene.camera.surface;
  if (scene.hasDetail || width * height === 0) return;
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(sheet, { width, height });
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const team = sidesOf(scene.units);
  const [hp, maxHp] = ["base.hp", "value.max_hp"].map((name) => scene.units.column(name));
  /** @type {number[]} */
  const colors = [];
  /** @param {number} left @param {number} top @param {number} side @param {number} pixel */
  const square = (left, top, side, pixel) => {
    for (let y = Math.max(top, 0); y < Math.min(top + side, height); y++) {
      for (let x = Math.max(left, 0); x < Math.min(left + side, width); x++) pixels[y * width + x] = pixel;
    }
  };
  for (const row of scene.visible) {
    const opacity = 100 + 155 * Math.min(hp[row] / maxHp[row] || 0, 1);
    const pixel = (colors[team[row]] ??= pixelOf(teamColor(team[row]))) | (opacity << 24);
    const side = Math.round(scene.radius(row) * 1.7);
    const left = Math.round(scene.left[row] - side / 2);
    const top = Math.round(scene.top[row] - side / 2);
    if (side >= MIN_EDGED_PIXELS) square(left - 1, top - 1, side + 2, EDGE);
    square(left, top, side, pixel);
  }
  sheetPen.putImageData(image, 0, 0);
  scene.pen.imageSmoothingEnabled = false;
  scene.pen.drawImage(sheet, 0, 0);
}
