// In a team's view: the dark, and where it last saw each unit that it has lost.

/** @import { Scene } from "./scene.js" */
/** @import { TerrainMap } from "./terrain-map.js" */
import { lostUnits } from "./fog.js";
import { sidesOf } from "./lives.js";
import { FONT, teamColor } from "./palette.js";

const VEIL = "rgb(0 0 0 / 42%)";
const TINT = "rgb(150 180 225 / 10%)";
const CELLS_IN_A_WORD = 32;
/** Smaller hexes are drawn as bricks. */
const HEX_PIXELS = 9;
const HEX_CORNERS = [
  [0, -1],
  [1, -0.5],
  [1, 0.5],
  [0, 1],
  [-1, 0.5],
  [-1, -0.5],
];

/**
 * Adds a run of one row's cells to a path.
 * @param {Path2D} path @param {Scene} scene @param {TerrainMap} map
 * @param {number} row @param {number} first @param {number} count
 */
function traceRun(path, { camera }, map, row, first, count) {
  const [width, height] = [map.layout.cellSize * camera.scale, map.layout.rowHeight * camera.scale];
  const centre = map.centre({ column: first, row });
  const [left, top] = [camera.left(centre.x), camera.top(centre.y)];
  if (top < -height || top > camera.surface.height + height) return;
  if (left + count * width < 0 || left - width > camera.surface.width) return;
  if (!map.isHex || width < HEX_PIXELS)
    return path.rect(left - width / 2, top - height / 2, count * width, height);
  for (let i = 0; i < count; i++) {
    HEX_CORNERS.forEach(([across, down], corner) =>
      path[corner === 0 ? "moveTo" : "lineTo"](
        left + (i + across / 2) * width,
        top + down * map.halfHeight * camera.scale,
      ),
    );
  }
}

/** The cells whose bits are set in a column of `seen_cells`. @param {Scene} scene @param {TerrainMap} map @param {string} name */
function traceCells(scene, map, name) {
  const table = scene.session.state.table("seen_cells");
  const [rows, words, masks] = ["row", "word", name].map((each) => table.column(each));
  const path = new Path2D();
  for (let i = 0; i < table.rows; i++) {
    for (let bit = 0, count = 0; bit <= CELLS_IN_A_WORD; bit++) {
      if (bit < CELLS_IN_A_WORD && (masks[i] >>> bit) & 1) count++;
      else if (count > 0) {
        traceRun(path, scene, map, rows[i], words[i] * CELLS_IN_A_WORD + bit - count, count);
        count = 0;
      }
    }
  }
  return path;
}

/** The circles of the team's vision. @param {Scene} scene */
function traceVision({ session, units, camera, left, top }) {
  const [sides, visions] = [sidesOf(units), units.column("value.vision")];
  const path = new Path2D();
  for (let row = 0; row < units.rows; row++) {
    if (sides[row] !== session.team) continue;
    const radius = Math.max(visions[row], 0) * camera.scale;
    path.moveTo(left[row] + radius, top[row]);
    path.arc(left[row], top[row], radius, 0, 2 * Math.PI);
  }
  return path;
}

/** @param {Scene} scene @param {boolean} isGroundDark If it is, what the team knows is lit as well. */
export function drawFog(scene, isGroundDark = true) {
  const { pen, camera, session } = scene;
  const { map, team } = session;
  if (!team) return;
  const { width, height } = camera.surface;

  for (const known of map
    ? ["ever", "now"].map((name) => traceCells(scene, map, name))
    : [traceVision(scene)]) {
    pen.fillStyle = TINT;
    if (isGroundDark) pen.fill(known);
    if (!map) return;
    known.rect(0, 0, width, height);
    pen.fillStyle = VEIL;
    pen.fill(known, "evenodd");
  }
}

/** @param {Scene} scene */
export function drawLastSeen(scene) {
  const { pen, camera, session } = scene;
  const radius = Math.max(400 * camera.closeness, scene.hasWords ? 11 : 2);
  pen.font = `11px ${FONT}`;
  pen.textAlign = "center";
  pen.setLineDash([3, 3]);
  for (const { viewId, x, y } of lostUnits(session)) {
    const [left, top] = [camera.left(x), camera.top(y)];
    if (!scene.isInSight(left, top)) continue;
    pen.strokeStyle = pen.fillStyle = teamColor(session.words.teamOf(viewId));
    pen.lineWidth = viewId === session.unit ? 3 : 1;
    pen.beginPath();
    pen.arc(left, top, radius, 0, 2 * Math.PI);
    pen.stroke();
    if (scene.hasWords) pen.fillText(`${viewId}?`, left, top + 4);
  }
}
