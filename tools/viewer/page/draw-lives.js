// What actions leave behind: zones, corpses, and the traces of teleports.

/** @import { Scene } from "./scene.js" */
import { leftZones } from "./lives.js";
import { COLORS, FONT, effectColor, teamColor } from "./palette.js";
import { AFTERGLOW_TICKS } from "./traces.js";

/**
 * Filled with its effect's colour, and rimmed with its team's.
 * @param {Scene} scene
 */
export function drawLeftZones(scene) {
  const { pen, camera, session } = scene;
  pen.lineWidth = 1.5;
  for (const { effect, team, x, y, radius } of leftZones(session)) {
    const [left, top] = [camera.left(x), camera.top(y)];
    pen.beginPath();
    scene.traceReach(left, top, Math.max(radius, 0));
    pen.fillStyle = effectColor(effect);
    pen.strokeStyle = teamColor(team);
    pen.globalAlpha = 0.16;
    pen.fill();
    pen.globalAlpha = 0.9;
    pen.stroke();
  }
}

/**
 * A cross for each corpse, and a fading one for a unit that has just fallen and left none. One that is to rise
 * has its countdown, and a dotted ring where it will.
 * @param {Scene} scene
 */
export function drawFallen(scene) {
  const { pen, camera, session } = scene;
  if (!scene.hasDetail) return;
  const arm = 350 * camera.closeness;
  /** @param {number} id @param {number} x @param {number} y */
  const cross = (id, x, y) => {
    pen.strokeStyle = pen.fillStyle = teamColor(session.words.teamOf(id));
    pen.lineWidth = Math.max(arm / 3, 1);
    pen.beginPath();
    for (const slope of [1, -1]) {
      pen.moveTo(camera.left(x) - arm, camera.top(y) - arm * slope);
      pen.lineTo(camera.left(x) + arm, camera.top(y) + arm * slope);
    }
    pen.stroke();
  };
  for (const [id, { x, y, tick }] of session.traces.fallen) {
    pen.globalAlpha = 1 - (session.tick - tick) / AFTERGLOW_TICKS;
    cross(id, x, y);
  }
  pen.font = `11px ${FONT}`;
  pen.textAlign = "center";
  for (const { id, x, y, rising } of scene.corpses.values()) {
    pen.globalAlpha = rising ? 1 : 0.55;
    cross(id, x, y);
    if (!rising) continue;
    if (scene.hasWords) pen.fillText(`rises ${rising.when}`, camera.left(x), camera.top(y) - arm * 1.7 - 5);
    pen.lineWidth = 1;
    pen.setLineDash([2, 3]);
    pen.beginPath();
    pen.arc(camera.left(rising.x), camera.top(rising.y), arm * 1.7, 0, 2 * Math.PI);
    pen.stroke();
    pen.setLineDash([]);
  }
}

/**
 * A ring where a unit vanished, and a dotted line to where it came out.
 * @param {Scene} scene
 */
export function drawTeleports({ pen, camera, session, hasDetail }) {
  if (!hasDetail) return;
  pen.strokeStyle = COLORS.magic;
  pen.lineWidth = 2;
  for (const { from, to, tick } of session.traces.teleports.values()) {
    pen.globalAlpha = 1 - (session.tick - tick) / AFTERGLOW_TICKS;
    pen.setLineDash([]);
    pen.beginPath();
    pen.arc(camera.left(from.x), camera.top(from.y), 400 * camera.closeness, 0, 2 * Math.PI);
    pen.stroke();
    pen.setLineDash([1, 6]);
    pen.lineCap = "round";
    pen.beginPath();
    pen.moveTo(camera.left(from.x), camera.top(from.y));
    pen.lineTo(camera.left(to.x), camera.top(to.y));
    pen.stroke();
  }
}
