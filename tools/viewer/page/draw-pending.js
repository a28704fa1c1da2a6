// What is on its way: projectiles in flight and casts in progress.

/** @import { Scene } from "./scene.js" */
import { COLORS, FONT, teamColor } from "./palette.js";

const TAIL = 500;

/** @param {Scene} scene */
export function drawProjectiles(scene) {
  const { pen, camera, session } = scene;
  const table = session.state.table("projectiles");
  const [source, ability, x, y, goalX, goalY] = ["source", "ability", "x", "y", "goal_x", "goal_y"].map(
    (name) => table.column(name),
  );
  const tail = TAIL * camera.unitSize;
  pen.lineCap = "round";
  for (let row = 0; row < table.rows; row++) {
    const [left, top] = [camera.left(x[row]), camera.top(y[row])];
    if (!scene.isInSight(left, top)) continue;
    const isAttack = ability[row] < 0;
    const heading = Math.atan2(goalY[row] - y[row], goalX[row] - x[row]);
    pen.strokeStyle = isAttack ? teamColor(session.words.teamOf(source[row])) : COLORS.magic;
    pen.lineWidth = Math.max((isAttack ? 80 : 250) * camera.closeness, 1);
    pen.beginPath();
    pen.moveTo(camera.left(x[row] - Math.cos(heading) * tail), camera.top(y[row] - Math.sin(heading) * tail));
    pen.lineTo(left, top);
    pen.stroke();
  }
}

/**
 * A ring about the caster, and a dashed line to what it aims at.
 * @param {Scene} scene
 */
export function drawCastsInProgress(scene) {
  if (!scene.hasDetail) return;
  const { pen, camera, session, units } = scene;
  const table = session.state.table("casts");
  const [unit, ability, target, x, y] = ["unit", "ability", "target", "x", "y"].map((name) =>
    table.column(name),
  );
  pen.strokeStyle = pen.fillStyle = COLORS.magic;
  pen.font = `italic 11px ${FONT}`;
  pen.textAlign = "center";
  pen.setLineDash([2, 4]);
  for (let cast = 0; cast < table.rows; cast++) {
    if (ability[cast] < 0) continue;
    const row = units.find(unit[cast]);
    const [left, top] = [scene.left[row], scene.top[row]];
    const aim = scene.place(target[cast]) ?? { left: camera.left(x[cast]), top: camera.top(y[cast]) };
    pen.beginPath();
    pen.arc(left, top, scene.radius(row) + 7, 0, 2 * Math.PI);
    pen.moveTo(left, top);
    pen.lineTo(aim.left, aim.top);
    pen.stroke();
    const name = session.words.name("ability", ability[cast]);
    if (scene.hasWords) pen.fillText(`${name}…`, left, top - 500 * camera.closeness - 13);
  }
}
