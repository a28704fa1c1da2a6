/** @import { Scene } from "./scene.js" */
/** @import { TerrainMap } from "./terrain-map.js" */
/** @import { Point, WrittenPlace } from "./types.js" */
import { COLORS, FONT, effectColor } from "./palette.js";

/** A map has its cells instead. @param {Scene} scene */
export function drawGrid({ pen, camera, session }) {
  if (session.map) return;
  const { width, height } = camera.surface;
  const least = 36 / camera.scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
  const corner = camera.pointAt(0, height);
  pen.fillStyle = COLORS.grid;
  for (let x = Math.ceil(corner.x / step) * step; camera.left(x) < width; x += step) {
    pen.fillRect(Math.round(camera.left(x)), 0, 1, height);
  }
  for (let y = Math.ceil(corner.y / step) * step; camera.top(y) > 0; y += step) {
    pen.fillRect(0, Math.round(camera.top(y)), width, 1);
  }
  pen.fillStyle = COLORS.muted;
  pen.font = `11px ${FONT}`;
  pen.fillRect(14, height - 14, step * camera.scale, 1);
  pen.fillText(String(step / 1000), 14, height - 19);
}

/** @param {WrittenPlace} place @param {TerrainMap | null} map @returns {Point} */
function pointOf(place, map) {
  if (Array.isArray(place)) return { x: place[0] * 1000, y: place[1] * 1000 };
  return map?.centre({ column: place.cell[0], row: place.cell[1] }) ?? { x: 0, y: 0 };
}

/**
 * A rectangle with a cell for a corner takes in all of that cell and, on hexes, its column in every row.
 * @param {WrittenPlace} corner @param {TerrainMap | null} map
 */
function pointsOfCorner(corner, map) {
  const { x, y } = pointOf(corner, map);
  if (Array.isArray(corner) || !map) return [{ x, y }];
  const { cellSize, rowHeight } = map.layout;
  return [-0.5, 0.5].map((side, row) => ({
    x: map.centre({ column: corner.cell[0], row }).x + side * cellSize,
    y: y + side * rowHeight,
  }));
}

/** @param {Scene} scene */
export function drawZones(scene) {
  const { pen, camera, session } = scene;
  pen.font = `11px ${FONT}`;
  pen.textAlign = "center";
  pen.setLineDash([5, 4]);
  for (const { name, effect = "", at, radius = 0, from, to } of session.manifest.zones) {
    const corners = from && to ? [from, to].flatMap((corner) => pointsOfCorner(corner, session.map)) : [];
    const points = at ? [pointOf(at, session.map)] : corners;
    if (points.length === 0) continue;
    const [lefts, tops] = [points.map(({ x }) => camera.left(x)), points.map(({ y }) => camera.top(y))];
    const [left, right, top] = [Math.min(...lefts), Math.max(...lefts), Math.min(...tops)];
    const reach = Math.abs(radius) * 1000;
    pen.beginPath();
    if (at) scene.traceReach(left, top, reach);
    else pen.rect(left, top, right - left, Math.max(...tops) - top);
    pen.fillStyle = pen.strokeStyle = effectColor(session.manifest.names.effect.indexOf(effect));
    pen.globalAlpha = 0.06;
    pen.fill();
    pen.globalAlpha = 0.6;
    pen.stroke();
    pen.fillText(name ?? effect, (left + right) / 2, top - reach * camera.scale + 14);
  }
}
