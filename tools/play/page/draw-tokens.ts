// A unit is a shaded piece with its type's icon. Each look is painted once, since a thousand pictures cost far less
// than a thousand paths.

import { propFlag, sidesOf } from "viewer/lives.js";
import { COLORS, teamColor } from "viewer/palette.js";
import type { Scene } from "viewer/scene.js";
import type { Frame } from "./draw-hints.js";
import { type IconName, ICONS } from "./icons.js";

export const CHOSEN = "#ffe9a8";
const MAX_KEPT_SPRITES = 400;
const MAX_RADIUS_PIXELS = 400;
const ICON_PIXELS = 7;
const MAX_POINT_PIPS = 8;
const FLASH_TICKS = 5;

const sprites = new Map<number, HTMLCanvasElement>();

/** In the screen's own pixels. The picture is larger than the piece, for its shadow. */
function paintSprite(
  icon: IconName,
  team: number,
  radius: number,
  isProp: boolean,
  hasRim: boolean,
): HTMLCanvasElement {
  const size = 2 * Math.ceil(radius * 1.3 + 1);
  const sprite = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = sprite.getContext("2d")!;
  pen.setTransform(radius, 0, 0, radius, size / 2, size / 2);
  const fill = (style: string | CanvasGradient, y: number, reach: number) => {
    pen.fillStyle = style;
    pen.beginPath();
    pen.roundRect(-reach, y - reach, 2 * reach, 2 * reach, isProp ? reach / 4 : reach);
    pen.fill();
  };
  const gloss = pen.createLinearGradient(0, -1, 0, 1);
  gloss.addColorStop(0, "rgb(255 255 255 / 35%)");
  gloss.addColorStop(1, "rgb(0 0 0 / 30%)");
  fill("rgb(0 0 0 / 40%)", 0.2, 1.05);
  if (hasRim) fill(CHOSEN, 0, 1.25);
  fill(COLORS.ground, 0, 1.06);
  fill(teamColor(team), 0, 0.96);
  fill(gloss, 0, 0.96);
  if (radius < ICON_PIXELS) return sprite;

  fill("rgb(10 14 24 / 55%)", 0, 0.78);
  pen.transform(0.047, 0, 0, 0.047, -0.564, -0.564);
  pen.lineJoin = pen.lineCap = "round";
  pen.lineWidth = 2.2;
  pen.strokeStyle = "#fff";
  pen.stroke(new Path2D(ICONS[icon]));
  return sprite;
}

/** Gives a function that draws a row's piece. In a crowd a selected piece has a rim in place of a ring. */
export function tokenPainter(
  scene: Scene,
  { game }: Frame,
): (row: number, left: number, top: number) => void {
  const { pen, units, session } = scene;
  const [ids, types, flags, teams] = [
    units.column("id"),
    units.column("type"),
    units.column("flags"),
    sidesOf(units),
  ];
  const [prop, density] = [propFlag(session), devicePixelRatio];
  const rimmed = new Set(scene.hasWords ? [] : game.selection.units);
  if (sprites.size > MAX_KEPT_SPRITES) sprites.clear();
  return (row, left, top) => {
    const radius = Math.min(Math.round(scene.radius(row) * density), MAX_RADIUS_PIXELS);
    const [isProp, hasRim] = [(flags[row] & prop) !== 0, rimmed.has(ids[row])];
    const key = ((types[row] * 256 + teams[row]) * 512 + radius) * 4 + Number(isProp) * 2 + Number(hasRim);
    let sprite = sprites.get(key);
    if (!sprite)
      sprites.set(
        key,
        (sprite = paintSprite(game.book.unitTypes[types[row]].icon, teams[row], radius, isProp, hasRim)),
      );
    const size = sprite.width / density;
    pen.drawImage(sprite, Math.round(left - size / 2), Math.round(top - size / 2), size, size);
  };
}

function drawHalo(scene: Scene, row: number, color: string, gap: number): void {
  scene.pen.strokeStyle = color;
  scene.pen.beginPath();
  scene.pen.arc(scene.left[row], scene.top[row], scene.radius(row) + gap, 0, 2 * Math.PI);
  scene.pen.stroke();
}

export function drawTokens(scene: Scene, frame: Frame): void {
  if (!scene.hasDetail) return;
  const { pen, units } = scene;
  const { client } = frame.game;
  const [seats, points, shields, blocked] = ["seat", "base.ap", "shield", "blocked"].map((name) =>
    units.column(name),
  );
  const { isMyTurn } = client;
  const drawToken = tokenPainter(scene, frame);
  pen.lineWidth = 2;
  for (const row of scene.visible) {
    pen.globalAlpha = isMyTurn && seats[row] === client.seat && points[row] <= 0 ? 0.55 : 1;
    drawToken(row, scene.left[row], scene.top[row]);
    if (shields[row] > 0) drawHalo(scene, row, COLORS.shield, 3);
    else if (blocked[row] !== 0) drawHalo(scene, row, COLORS.wounded, 3);
  }
  if (!scene.hasWords) return;
  const struck = new Map<number, number>();
  scene.recent("damage", FLASH_TICKS, ({ target }, event, age) => struck.set(units.find(target[event]), age));
  struck.delete(-1);
  pen.fillStyle = "#fff";
  for (const [row, age] of struck) {
    pen.globalAlpha = 0.3 * (1 - age);
    pen.beginPath();
    pen.arc(scene.left[row], scene.top[row], scene.radius(row), 0, 2 * Math.PI);
    pen.fill();
  }
}

/** In the player's turn, a pip beside each of their units for each action point that it has left. */
export function drawActionPoints(scene: Scene, { game: { client } }: Frame): void {
  if (!scene.hasWords || !client.isMyTurn) return;
  const { pen, units } = scene;
  const [seats, points] = ["seat", "base.ap"].map((name) => units.column(name));
  pen.fillStyle = COLORS.wounded;
  pen.strokeStyle = COLORS.ground;
  for (const row of scene.visible) {
    const pips = seats[row] === client.seat ? Math.min(Math.floor(points[row] / 1000), MAX_POINT_PIPS) : 0;
    const reach = scene.radius(row);
    for (let pip = 0; pip < pips; pip++) {
      const angle = 0.7 - (pip * 7) / reach;
      pen.beginPath();
      pen.arc(
        scene.left[row] + reach * Math.cos(angle),
        scene.top[row] + reach * Math.sin(angle),
        3,
        0,
        2 * Math.PI,
      );
      pen.fill();
      pen.stroke();
    }
  }
}
