/** @import { Scene } from "./scene.js" */
import { propFlag, sideOf, sidesOf } from "./lives.js";
import { COLORS, FONT, effectColor, healthColor, teamColor } from "./palette.js";
import { lowerBound } from "./search.js";
import { ownerColumn } from "./seats.js";

const MAX_PIPS = 6;

/** @param {CanvasRenderingContext2D} pen @param {number} left @param {number} top @param {number} size */
function traceDiamond(pen, left, top, size) {
  pen.moveTo(left, top - size);
  pen.lineTo(left + size, top);
  pen.lineTo(left, top + size);
  pen.lineTo(left - size, top);
  pen.closePath();
}

/**
 * A unit has the colour of the side that it fights for, and a rim of its own team's if that is another. A prop is
 * square, and a unit in another form is a diamond.
 * @param {Scene} scene
 */
export function drawBodies(scene) {
  if (!scene.hasDetail) return;
  const { pen, units, left, top, session } = scene;
  const team = sidesOf(units);
  const [ids, ownTeam, flags, type, shield, blocked, owner] = [
    "id",
    "team",
    "flags",
    "type",
    "shield",
    "blocked",
    ownerColumn(session.state),
  ].map((name) => units.column(name));
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineWidth = 1.5;
  const prop = propFlag(session);
  for (const row of scene.visible) {
    const radius = scene.radius(row);
    const isProp = (flags[row] & prop) !== 0;
    const hasOtherForm = type[row] !== session.words.units[ids[row]]?.type;
    /** @param {number} size */
    const outline = (size) => {
      pen.beginPath();
      if (hasOtherForm) traceDiamond(pen, left[row], top[row], size * 1.15);
      else if (isProp) pen.rect(left[row] - size * 0.9, top[row] - size * 0.9, size * 1.8, size * 1.8);
      else pen.arc(left[row], top[row], size, 0, 2 * Math.PI);
    };
    // A dark edge parts a unit from its neighbours, and from a terrain of its own colour. With no graphics card,
    // a fill costs a fraction of a stroke.
    outline(radius + 1);
    pen.fillStyle = COLORS.ground;
    pen.fill();
    outline(radius);
    pen.fillStyle = teamColor(team[row]);
    pen.fill();
    if (team[row] !== ownTeam[row]) {
      pen.strokeStyle = teamColor(ownTeam[row]);
      pen.stroke();
    }
    const isNobodys = owner[row] === 0;
    if (isNobodys) {
      outline(radius * 0.75);
      pen.fillStyle = COLORS.ground;
      pen.fill();
    }
    if (shield[row] > 0) {
      outline(radius + 2);
      pen.strokeStyle = COLORS.shield;
      pen.stroke();
    }
    if (blocked[row] !== 0) {
      outline(radius + (shield[row] > 0 ? 4.5 : 2));
      pen.strokeStyle = COLORS.wounded;
      pen.setLineDash([3, 3]);
      pen.stroke();
      pen.setLineDash([]);
    }
    if (scene.hasWords) {
      const [initial = "", second = ""] = session.words.name("unit_type", type[row]);
      pen.fillStyle = isNobodys ? teamColor(team[row]) : COLORS.ground;
      pen.font = `600 ${Math.round(radius * (isNobodys ? 0.75 : 0.95))}px ${FONT}`;
      pen.fillText(initial.toUpperCase() + second, left[row], top[row] + 0.5);
    }
  }
}

/** @param {Scene} scene */
export function drawHealthBars(scene) {
  if (!scene.hasDetail) return;
  const { pen, units } = scene;
  const [hp, maxHp, shield] = ["base.hp", "value.max_hp", "shield"].map((name) => units.column(name));
  const height = scene.hasWords ? 4 : 2;
  for (const row of scene.visible) {
    // In a crowd, full bars would only hide the units.
    if (!scene.hasWords && hp[row] >= maxHp[row]) continue;
    const radius = scene.radius(row);
    const [left, top] = [scene.left[row] - radius, scene.top[row] - radius - height * 2];
    const pixels = (radius * 2) / Math.max(maxHp[row], hp[row] + shield[row], 1);
    pen.fillStyle = COLORS.rule;
    pen.fillRect(left, top, radius * 2, height);
    pen.fillStyle = healthColor(hp[row] / maxHp[row]);
    pen.fillRect(left, top, hp[row] * pixels, height);
    if (shield[row] <= 0) continue;
    pen.fillStyle = COLORS.shield;
    pen.fillRect(left + hp[row] * pixels, top, shield[row] * pixels, height);
  }
}

/**
 * A pip under the unit for each kind of effect that it holds.
 * @param {Scene} scene
 */
export function drawEffectPips(scene) {
  if (!scene.hasDetail) return;
  const effects = scene.session.state.table("effects");
  const [ids, holders, kinds] = [
    scene.units.column("id"),
    effects.column("holder"),
    effects.column("effect"),
  ];
  const side = scene.hasWords ? 4 : 2;
  for (const row of scene.visible) {
    const held = new Set(kinds.subarray(lowerBound(holders, ids[row]), lowerBound(holders, ids[row] + 1)));
    const shown = [...held].slice(0, MAX_PIPS);
    shown.forEach((effect, i) => {
      const left = scene.left[row] + (i - shown.length / 2) * (side + 1);
      scene.pen.fillStyle = effectColor(effect);
      scene.pen.fillRect(left, scene.top[row] + scene.radius(row) + side, side, side);
    });
  }
}

/**
 * A ring and a name for the selected unit, with its reach and a line to its target. The line is green
 * if the target is an ally that it follows.
 * @param {Scene} scene
 */
export function drawSelection(scene) {
  const { pen, units, session, camera } = scene;
  const place = scene.place(session.unit);
  if (!place) return;
  const row = units.find(session.unit);
  const radius = (row < 0 ? 500 * camera.closeness : scene.radius(row)) + 6;
  pen.strokeStyle = pen.fillStyle = COLORS.text;
  pen.lineWidth = 2;
  pen.beginPath();
  pen.arc(place.left, place.top, radius, 0, 2 * Math.PI);
  pen.stroke();

  const name = session.words.unit(session.unit);
  pen.font = `600 12px ${FONT}`;
  pen.textAlign = "center";
  pen.strokeStyle = COLORS.ground;
  pen.lineWidth = 4;
  pen.lineJoin = "round";
  pen.strokeText(name, place.left, place.top + radius + 16);
  pen.fillText(name, place.left, place.top + radius + 16);
  if (row < 0) return;

  pen.strokeStyle = COLORS.text;
  pen.lineWidth = 1;
  pen.globalAlpha = 0.25;
  pen.setLineDash([4, 4]);
  pen.beginPath();
  scene.traceReach(place.left, place.top, Math.max(units.column("value.range")[row], 0));
  pen.stroke();

  const targetId = units.column("target")[row];
  const target = scene.place(targetId);
  if (!target) return;
  if (sideOf(session, targetId) === sideOf(session, session.unit)) pen.strokeStyle = COLORS.health;
  pen.beginPath();
  pen.moveTo(place.left, place.top);
  pen.lineTo(target.left, target.top);
  pen.stroke();
}
