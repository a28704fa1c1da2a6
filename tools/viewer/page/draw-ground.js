/** @import { Scene } from "./scene.js" */
/** @import { TerrainMap } from "./terrain-map.js" */
/** @import { Point, WrittenPlace, Zone } from "./types.js" */
import { leftZones } from "./lives.js";
import { COLORS, FONT, effectColor } from "./palette.js";
import { isEverywhere, zoneNow } from "./zones.js";

/** A label keeps this far from the field's edges, where the chips and the legend are. */
const LABEL_MARGIN_PIXELS = 56;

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

/** A zone's box on screen. @param {Scene} scene @param {Zone} zone */
function boxOf({ camera, session }, { at, radius = 0, from, to }) {
  const corners = from && to ? [from, to].flatMap((corner) => pointsOfCorner(corner, session.map)) : [];
  const points = at ? [pointOf(at, session.map)] : corners;
  const [lefts, tops] = [points.map(({ x }) => camera.left(x)), points.map(({ y }) => camera.top(y))];
  const rim = at ? rimOf({ camera, session }, Math.abs(radius) * 1000) : 0;
  return {
    left: Math.min(...lefts) - rim,
    right: Math.max(...lefts) + rim,
    top: Math.min(...tops) - rim,
    bottom: Math.max(...tops) + rim,
  };
}

/** In pixels. On cells a circle takes in all of its outer cells. @param {Pick<Scene, "camera" | "session">} scene @param {number} radius */
const rimOf = ({ camera, session: { map } }, radius) =>
  (radius + (map?.isBoard ? map.layout.cellSize / 2 : 0)) * camera.scale;

/** @param {Scene} scene @param {Zone} zone */
const colorOf = ({ session }, { effect = "" }) => effectColor(session.manifest.names.effect.indexOf(effect));

/**
 * A zone is filled while it is there, and only dashed at other times. One that covers the whole field is a
 * frame around it.
 * @param {Scene} scene
 */
export function drawZones(scene) {
  const { pen, camera, session } = scene;
  let inset = 2;
  for (const zone of session.manifest.zones) {
    const { isActive } = zoneNow(session, zone);
    pen.fillStyle = pen.strokeStyle = colorOf(scene, zone);
    pen.setLineDash(isActive ? [] : [5, 4]);
    pen.globalAlpha = isActive ? 0.9 : 0.5;
    pen.lineWidth = isEverywhere(zone) ? 3 : 1.5;
    if (isEverywhere(zone)) {
      if (!isActive) continue;
      pen.strokeRect(inset, inset, camera.surface.width - 2 * inset, camera.surface.height - 2 * inset);
      inset = Math.min(inset + 3, 11);
      continue;
    }
    const { left, right, top, bottom } = boxOf(scene, zone);
    pen.beginPath();
    if (zone.at) scene.traceReach((left + right) / 2, (top + bottom) / 2, Math.abs(zone.radius ?? 0) * 1000);
    else pen.rect(left, top, right - left, bottom - top);
    pen.stroke();
    pen.globalAlpha = 0.14;
    if (isActive) pen.fill();
  }
}

/**
 * The names of all zones, to be drawn over the units. A name goes above its zone, or as near as is in sight.
 * @param {Scene} scene
 */
export function drawZoneLabels(scene) {
  const { pen, camera, session } = scene;
  const { width, height } = camera.surface;
  pen.font = `600 11px ${FONT}`;
  pen.textAlign = "center";
  pen.strokeStyle = COLORS.ground;
  pen.lineWidth = 4;
  pen.lineJoin = "round";
  /** @param {string} text @param {string} color @param {ReturnType<typeof boxOf>} box */
  const label = (text, color, { left, right, top, bottom }) => {
    if (right < 0 || left > width || bottom < 0 || top > height) return;
    const middle = (Math.max(left, 0) + Math.min(right, width)) / 2;
    const baseline = Math.max(top - 5, LABEL_MARGIN_PIXELS);
    pen.fillStyle = color;
    pen.strokeText(text, middle, baseline);
    pen.fillText(text, middle, baseline);
  };
  for (const zone of session.manifest.zones) {
    if (isEverywhere(zone)) continue;
    const { isActive, timing } = zoneNow(session, zone);
    const text = (zone.name ?? zone.effect ?? "") + (timing && `: ${timing}`);
    label(text, isActive ? colorOf(scene, zone) : COLORS.muted, boxOf(scene, zone));
  }
  for (const { effect, x, y, radius, terms } of scene.hasWords ? leftZones(session) : []) {
    const [left, top, rim] = [camera.left(x), camera.top(y), rimOf(scene, radius)];
    const box = { left: left - rim, right: left + rim, top: top - rim, bottom: top + rim };
    label(`${session.words.name("effect", effect)}: ${terms}`, effectColor(effect), box);
  }
}
