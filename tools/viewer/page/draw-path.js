/** @import { Scene } from "./scene.js" */
import { COLORS } from "./palette.js";
import { pathOf } from "./path.js";

/**
 * The selected unit's path, with a ring where it leads or, in turns, where it began.
 * @param {Scene} scene
 */
export function drawPath(scene) {
  const { pen, camera, session } = scene;
  const { state, manifest, unit } = session;
  const corners = pathOf(state, manifest, unit).map(({ x, y }) => ({
    left: camera.left(x),
    top: camera.top(y),
  }));
  if (corners.length === 0) return;
  if (manifest.turns) corners.reverse();
  else corners[0] = scene.place(unit) ?? corners[0];
  const far = corners[corners.length - 1];
  pen.beginPath();
  for (const { left, top } of corners) pen.lineTo(left, top);
  pen.moveTo(far.left + 4, far.top);
  pen.arc(far.left, far.top, 4, 0, 2 * Math.PI);
  pen.lineJoin = pen.lineCap = "round";
  // The dark edge keeps it apart from any terrain, and from a crowd.
  pen.strokeStyle = COLORS.ground;
  pen.lineWidth = 4.5;
  pen.stroke();
  pen.strokeStyle = COLORS.text;
  pen.lineWidth = 2;
  pen.stroke();
}
