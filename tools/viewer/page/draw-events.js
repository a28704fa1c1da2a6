// What the state does not hold is drawn from the events of the last few ticks. It depends on nothing but
// the tick, so a paused or scrubbed picture is the one that playing shows.

/** @import { Scene } from "./scene.js" */
import { formOf, sideOf } from "./lives.js";
import { COLORS, FONT, teamColor } from "./palette.js";
import { AFTERGLOW_TICKS } from "./traces.js";
import { roughAmountText } from "./words.js";

const MIN_TRACER_PIXELS = 8;
const AMOUNT_STYLES = [
  { kind: "damage", sign: "−", color: COLORS.danger, side: 1 },
  { kind: "heal", sign: "+", color: COLORS.health, side: -1 },
];

/**
 * A streak from the attacker to its target. The hit has landed already, so the tail runs after the head.
 * @param {Scene} scene
 */
export function drawAttacks(scene) {
  const { pen, session } = scene;
  pen.lineWidth = scene.hasWords ? 2 : 1;
  pen.globalAlpha = 0.8;
  scene.recent("attack", scene.hasDetail ? 7 : 2, (events, row, age) => {
    if (session.words.shoots(formOf(session, events.source[row]))) return;
    const [from, to] = [scene.place(events.source[row]), scene.place(events.target[row])];
    if (!from || !to || !(scene.isInSight(from.left, from.top) || scene.isInSight(to.left, to.top))) return;
    if (Math.hypot(to.left - from.left, to.top - from.top) < MIN_TRACER_PIXELS) return;
    pen.strokeStyle = teamColor(sideOf(session, events.source[row]));
    pen.beginPath();
    pen.moveTo(from.left + (to.left - from.left) * age, from.top + (to.top - from.top) * age);
    pen.lineTo(to.left, to.top);
    pen.stroke();
  });
}

/** @param {Scene} scene */
export function drawCasts(scene) {
  const { pen, session, camera } = scene;
  pen.strokeStyle = pen.fillStyle = COLORS.magic;
  pen.lineWidth = scene.hasWords ? 2 : 1;
  pen.font = `italic 11px ${FONT}`;
  pen.textAlign = "center";
  /** @type {Map<number, { left: number, top: number, ability: string, age: number }>} Each caster's latest. */
  const labels = new Map();
  scene.recent("cast", scene.hasDetail ? AFTERGLOW_TICKS : 2, (events, row, age) => {
    const from = scene.place(events.source[row]);
    const point = { left: camera.left(events.raw[row]), top: camera.top(events.reacted[row]) };
    const isAtPoint =
      events.target[row] === 0 &&
      session.words.knowsAimedPoints &&
      !session.words.hidesAimOf(events.source[row]);
    const to = isAtPoint ? point : (scene.place(events.target[row]) ?? from);
    if (!from || !to) return;
    pen.globalAlpha = 1 - age;
    pen.beginPath();
    pen.moveTo(from.left, from.top);
    const bend = { left: (to.top - from.top) / 6, top: (from.left - to.left) / 6 };
    pen.quadraticCurveTo(
      (from.left + to.left) / 2 + bend.left,
      (from.top + to.top) / 2 + bend.top,
      to.left,
      to.top,
    );
    pen.stroke();
    pen.beginPath();
    pen.arc(to.left, to.top, (600 + 700 * age) * camera.closeness, 0, 2 * Math.PI);
    pen.stroke();
    const ability = session.words.name("ability", events.subject[row]);
    labels.set(events.source[row], { ...from, ability, age });
  });
  const casts = session.state.table("casts");
  for (const [id, { left, top, ability, age }] of scene.hasWords ? labels : []) {
    // A cast in progress has a label of its own in that place.
    if (casts.column("ability")[casts.find(id)] >= 0) continue;
    pen.globalAlpha = 1 - age;
    pen.fillText(ability, left, top - 500 * camera.closeness - 13);
  }
}

/**
 * The word "miss", rising above each unit that has just evaded an attack.
 * @param {Scene} scene
 */
export function drawMisses(scene) {
  if (!scene.hasWords) return;
  const { pen, camera } = scene;
  /** @type {Map<number, number>} The age of each unit's latest miss, so that words do not pile up. */
  const ages = new Map();
  scene.recent("miss", AFTERGLOW_TICKS, ({ target }, row, age) => ages.set(target[row], age));
  pen.font = `italic 600 11px ${FONT}`;
  pen.textAlign = "center";
  pen.fillStyle = COLORS.text;
  for (const [id, age] of ages) {
    const place = scene.place(id);
    if (!place || !scene.isInSight(place.left, place.top)) continue;
    pen.globalAlpha = 1 - age * age;
    pen.fillText("miss", place.left, place.top - 500 * camera.closeness - 13 - age * 16);
  }
}

/**
 * Beside each unit, the sum of what it has just lost, and of what it has regained.
 * @param {Scene} scene @param {number} gap From the unit's centre, in thousandths of its size.
 */
export function drawAmounts(scene, fontPixels = 11, gap = 500) {
  if (!scene.hasWords) return;
  const { pen, camera } = scene;
  pen.font = `600 ${fontPixels}px ${FONT}`;
  pen.strokeStyle = COLORS.ground;
  pen.lineWidth = 3;
  pen.lineJoin = "round";
  const ids = scene.units.column("id");
  const inSight = new Set([...scene.visible.map((row) => ids[row]), ...scene.session.traces.fallen.keys()]);
  for (const { kind, sign, color, side } of AMOUNT_STYLES) {
    /** @type {Map<number, { sum: number, age: number }>} */
    const byUnit = new Map();
    scene.recent(kind, AFTERGLOW_TICKS, ({ target, amount }, row, age) => {
      if (!inSight.has(target[row])) return;
      byUnit.set(target[row], { sum: (byUnit.get(target[row])?.sum ?? 0) + amount[row], age });
    });
    pen.fillStyle = color;
    pen.textAlign = side > 0 ? "left" : "right";
    for (const [id, { sum, age }] of byUnit) {
      const place = sum >= 500 && scene.place(id);
      if (!place || !scene.isInSight(place.left, place.top)) continue;
      const text = sign + roughAmountText(Math.round(sum / 1000) * 1000);
      const [left, top] = [place.left + side * (gap * camera.closeness + 3), place.top - age * 16];
      pen.globalAlpha = 1 - age * age;
      pen.strokeText(text, left, top);
      pen.fillText(text, left, top);
    }
  }
}
