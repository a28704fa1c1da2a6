/** @import { Scene } from "./scene.js" */
import { facingOf } from "./lives.js";
import { COLORS } from "./palette.js";
import { pathOf } from "./path.js";
import { cellsBetween } from "./steps.js";

/**
 * The selected unit's path, with a ring where it leads or, in turns, where it began.
 * @param {Scene} scene
 */
export function drawPath(scene) {
  const { pen, camera, session } = scene;
  const { state, manifest, unit, map } = session;
  const route = pathOf(state, manifest, unit);
  const path = map?.isBoard ? cellsBetween(map, facingOf(session, unit), route) : route;
  const corners = path.map(({ x, y }) => ({ left: camera.left(x), top: camera.top(y) }));
  if (corners.length === 0) return;
  const row = scene.units.find(unit);
  const near = { left: scene.left[row], top: scene.top[row] };
  if (manifest.turns) corners.reverse();
  else corners.splice(0, map?.isBoard ? 0 : 1, near);
  // It lies over a crowd, but not over its own unit.
  pen.beginPath();
  pen.rect(0, 0, camera.surface.width, camera.surface.height);
  pen.moveTo(near.left, near.top);
  pen.arc(near.left, near.top, scene.radius(row), 0, 2 * Math.PI);
  pen.clip("evenodd");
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
