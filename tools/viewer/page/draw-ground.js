/** @import { Scene } from "./scene.js" */
import { COLORS, FONT, effectColor } from "./palette.js";

/** @param {Scene} scene */
export function drawGrid({ pen, camera }) {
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

/** @param {Scene} scene */
export function drawZones({ pen, camera, session }) {
  pen.font = `11px ${FONT}`;
  pen.textAlign = "center";
  pen.setLineDash([5, 4]);
  for (const { name, effect = "", at, radius = 0, from = at, to = at } of session.manifest.zones) {
    if (!from || !to) continue;
    const [left, right] = [from[0], to[0]].map((x) => camera.left(x * 1000));
    const [top, bottom] = [from[1], to[1]].map((y) => camera.top(y * 1000));
    const reach = Math.abs(radius) * 1000 * camera.scale;
    pen.beginPath();
    if (at) pen.arc(left, top, reach, 0, 2 * Math.PI);
    else pen.rect(left, top, right - left, bottom - top);
    pen.fillStyle = pen.strokeStyle = effectColor(session.manifest.names.effect.indexOf(effect));
    pen.globalAlpha = 0.06;
    pen.fill();
    pen.globalAlpha = 0.6;
    pen.stroke();
    pen.fillText(name ?? effect, (left + right) / 2, Math.min(top, bottom) - reach + 14);
  }
}
