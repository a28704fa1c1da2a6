// What is on its way: projectiles in flight and casts in progress.

/** @import { Scene } from "./scene.js" */
import { hasSecrets } from "./fog.js";
import { castTimeLeft, sideOf } from "./lives.js";
import { COLORS, FONT, teamColor } from "./palette.js";

const TAIL = 500;

/**
 * One in straight flight also has a faint lane, as wide as itself, for the rest of its way.
 * @param {Scene} scene
 */
export function drawProjectiles(scene) {
  const { pen, camera, session } = scene;
  const table = session.state.table("projectiles");
  const [source, ability, x, y, goalX, goalY] = ["source", "ability", "x", "y", "goal_x", "goal_y"].map(
    (name) => table.column(name),
  );
  const tail = TAIL * camera.unitSize;
  const widths = new Map(session.manifest.straightFlights.map((each) => [each.ability, each.width * 1000]));
  pen.lineCap = "round";
  for (let row = 0; row < table.rows; row++) {
    const [left, top] = [camera.left(x[row]), camera.top(y[row])];
    if (!scene.isInSight(left, top)) continue;
    const isAttack = ability[row] < 0;
    // A view does not say where an enemy's is bound, so that is a dot.
    const isGoalHidden = hasSecrets(session, source[row]);
    const length = isGoalHidden ? 1 : tail;
    const heading = Math.atan2(goalY[row] - y[row], goalX[row] - x[row]);
    pen.strokeStyle = isAttack ? teamColor(sideOf(session, source[row])) : COLORS.magic;
    const width =
      isAttack || isGoalHidden ? undefined : widths.get(session.words.name("ability", ability[row]));
    if (width !== undefined) {
      pen.globalAlpha = 0.15;
      pen.lineWidth = Math.max(width * camera.scale, 2);
      pen.beginPath();
      pen.moveTo(left, top);
      pen.lineTo(camera.left(goalX[row]), camera.top(goalY[row]));
      pen.stroke();
      pen.globalAlpha = 1;
    }
    pen.lineWidth = Math.max((isAttack && !isGoalHidden ? 80 : 250) * camera.closeness, 1);
    pen.beginPath();
    pen.moveTo(
      camera.left(x[row] - Math.cos(heading) * length),
      camera.top(y[row] - Math.sin(heading) * length),
    );
    pen.lineTo(left, top);
    pen.stroke();
  }
}

/**
 * A ring about the caster, and a line to what it aims at: dotted for a cast time, and solid for a channel.
 * @param {Scene} scene
 */
export function drawCastsInProgress(scene) {
  if (!scene.hasDetail) return;
  const { pen, camera, session, units } = scene;
  const table = session.state.table("casts");
  const [unit, ability, target, x, y, nextPulse] = [
    "unit",
    "ability",
    "target",
    "x",
    "y",
    "next_pulse_at",
  ].map((name) => table.column(name));
  pen.strokeStyle = pen.fillStyle = COLORS.magic;
  pen.font = `italic 11px ${FONT}`;
  pen.textAlign = "center";
  for (let cast = 0; cast < table.rows; cast++) {
    if (ability[cast] < 0) continue;
    const row = units.find(unit[cast]);
    const [left, top] = [scene.left[row], scene.top[row]];
    const aim = hasSecrets(session, unit[cast])
      ? { left, top }
      : (scene.place(target[cast]) ?? { left: camera.left(x[cast]), top: camera.top(y[cast]) });
    const isChannel = nextPulse[cast] !== 0;
    pen.setLineDash(isChannel ? [] : [2, 4]);
    pen.lineWidth = isChannel ? 3 : 1;
    pen.beginPath();
    pen.arc(left, top, scene.radius(row) + 7, 0, 2 * Math.PI);
    pen.moveTo(left, top);
    pen.lineTo(aim.left, aim.top);
    pen.stroke();
    const name = session.words.name("ability", ability[cast]);
    const rest = isChannel ? ` ${castTimeLeft(session, cast)}` : "…";
    if (scene.hasWords) pen.fillText(name + rest, left, top - 500 * camera.closeness - 13);
  }
}
