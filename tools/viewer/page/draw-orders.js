// Who owns each unit, whose turn it is, who has just come, and what units have yet to do.

/** @import { Scene } from "./scene.js" */
import { hasPoint } from "./order-sentences.js";
import { COLORS, FONT, teamColor } from "./palette.js";
import { AFTERGLOW_TICKS } from "./traces.js";
import { activeUnit, ordersOf, ownerColumn } from "./seats.js";

/**
 * The owner's seat beside each unit, where a team's number would not tell it.
 * @param {Scene} scene
 */
export function drawOwners(scene) {
  const { pen, session } = scene;
  if (!scene.hasWords || session.words.seatsAreTeams) return;
  const owners = scene.units.column(ownerColumn(session.state));
  pen.font = `700 9px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const row of scene.visible) {
    if (owners[row] === 0) continue;
    const [left, top] = [scene.left[row] + scene.radius(row), scene.top[row] + scene.radius(row) * 0.7];
    pen.beginPath();
    pen.arc(left, top, 6, 0, 2 * Math.PI);
    pen.fillStyle = COLORS.text;
    pen.fill();
    pen.fillStyle = COLORS.ground;
    pen.fillText(String(owners[row]), left, top + 0.5);
  }
}

/**
 * A pointer above the unit whose turn it is by initiative.
 * @param {Scene} scene
 */
export function drawActiveUnit(scene) {
  const { pen } = scene;
  const row = scene.units.find(activeUnit(scene.session.state));
  if (row < 0) return;
  const [left, tip] = [scene.left[row], scene.top[row] - scene.radius(row) - 10];
  pen.beginPath();
  pen.moveTo(left, tip);
  pen.lineTo(left - 7, tip - 10);
  pen.lineTo(left + 7, tip - 10);
  pen.fillStyle = COLORS.wounded;
  pen.fill();
}

/**
 * A ring that closes on each unit of a later spawn, and on each that rises from the dead.
 * @param {Scene} scene
 */
export function drawArrivals(scene) {
  if (!scene.hasDetail) return;
  const { pen, session } = scene;
  pen.lineWidth = 2;
  for (const kind of ["arrive", "rise"])
    scene.recent(kind, AFTERGLOW_TICKS, ({ target }, event, age) => {
      const row = scene.units.find(target[event]);
      if (row < 0) return;
      pen.globalAlpha = 1 - age;
      pen.strokeStyle = teamColor(session.words.teamOf(target[event]));
      pen.beginPath();
      pen.arc(scene.left[row], scene.top[row], scene.radius(row) * (2.2 - age), 0, 2 * Math.PI);
      pen.stroke();
    });
}

/** @param {Scene} scene @param {number} row */
function drawQueue(scene, row) {
  const { pen, camera, session, units } = scene;
  const { words, state } = session;
  let from = { left: scene.left[row], top: scene.top[row] };
  const at = (/** @type {number} */ x, /** @type {number} */ y) => ({
    left: camera.left(x),
    top: camera.top(y),
  });
  const orders = ordersOf(state, units.column("id")[row]);
  // A queue that has not begun waits for the unit's present move, and so starts where that ends.
  if (orders[0]?.stage === 0 && words.name("order", units.column("order")[row]) === "move")
    orders.unshift({
      ...orders[0],
      kind: 0,
      target: 0,
      x: units.column("order_x")[row],
      y: units.column("order_y")[row],
    });
  for (const { kind, target, x, y } of orders) {
    const name = words.name("command_kind", kind);
    const to = hasPoint(name) ? at(x, y) : scene.place(target);
    if (!to) continue;
    const color = name.startsWith("cast") ? COLORS.magic : COLORS.health;
    pen.strokeStyle = pen.fillStyle = name.startsWith("attack") ? COLORS.danger : color;
    pen.beginPath();
    pen.moveTo(from.left, from.top);
    pen.lineTo(to.left, to.top);
    pen.stroke();
    pen.fillRect(to.left - 3, to.top - 3, 6, 6);
    if (!name.startsWith("cast")) from = to;
  }
}

/**
 * A dashed line through each unit's queue: red where it will fight, and green where it will only walk. In a crowd
 * only the selected unit has one.
 * @param {Scene} scene
 */
export function drawQueues(scene) {
  const { pen, session, units } = scene;
  if (session.state.table("orders").rows === 0) return;
  const selected = units.find(session.unit);
  pen.setLineDash([5, 4]);
  pen.globalAlpha = 0.4;
  for (const row of scene.hasWords ? scene.visible : []) if (row !== selected) drawQueue(scene, row);
  pen.globalAlpha = 1;
  pen.lineWidth = 1.5;
  if (selected >= 0) drawQueue(scene, selected);
}
