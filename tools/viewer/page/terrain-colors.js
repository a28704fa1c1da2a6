/** @import { MapLayout } from "./types.js" */
import { COLORS, terrainColor } from "./palette.js";

/**
 * Each terrain's colour as "#rrggbb": its `meta.color` if that is a CSS colour, or else one of ours.
 * @param {MapLayout} layout
 */
export function terrainColors({ terrains }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  return terrains.map(({ color }, terrain) => {
    pen.fillStyle = COLORS.ground;
    pen.fillRect(0, 0, 1, 1);
    // A canvas keeps its last colour when it is given text that is none.
    pen.fillStyle = terrainColor(terrain);
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
    return `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
  });
}
