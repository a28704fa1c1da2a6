// What the player can do, drawn on the field. The cells and the targets are the server's own answer.

import { COLORS, FONT, teamColor } from "viewer/palette.js";
import type { Scene } from "viewer/scene.js";
import type { Cell, Point } from "viewer/types.js";
import { CHOSEN, tokenPainter } from "./draw-tokens.js";
import type { Game } from "./game.js";
import type { Hover } from "./pointer.js";
import { numberText } from "./words.js";

const MOVE = "#58b0ff";

const MARK_MS = 450;
const MAX_ZONE_CELLS = 4000;

/** What the game's own layers read besides the scene. */
export interface Frame {
  game: Game;
  hover?: Hover;
  nowMs: number;
}

/** Fills the pen's path faintly, and outlines it. */
function shade({ pen }: Scene, color: string, fill: number, line = 0.8): void {
  pen.fillStyle = pen.strokeStyle = color;
  pen.globalAlpha = fill;
  if (fill > 0) pen.fill();
  pen.globalAlpha = line;
  pen.stroke();
  pen.globalAlpha = 1;
}

function traceCells({ pen, camera, session: { map } }: Scene, cells: readonly Cell[]): void {
  pen.beginPath();
  if (!map) return;
  const [across, down] = [(map.layout.cellSize / 2) * camera.scale - 2, map.halfHeight * camera.scale - 2];
  for (const cell of cells) {
    const { x, y } = map.centre(cell);
    const [left, top] = [camera.left(x), camera.top(y)];
    if (!map.isHex) {
      pen.roundRect(left - across, top - down, 2 * across, 2 * down, 3);
      continue;
    }
    pen.moveTo(left, top - down);
    [1, 1, 0, -1, -1].forEach((side, i) =>
      pen.lineTo(left + side * across, top + [-0.5, 0.5, 1, 0.5, -0.5][i] * down),
    );
    pen.closePath();
  }
}

function traceReach(scene: Scene, { x, y }: Point, distance: number): void {
  scene.pen.beginPath();
  scene.traceReach(scene.camera.left(x), scene.camera.top(y), Math.max(distance, 0));
}

/** Where the one selected unit is drawn, and its row. */
function leadOf(scene: Scene, { selection }: Game) {
  const row = scene.units.find(selection.lead);
  return row < 0 ? undefined : { row, ...scene.camera.pointAt(scene.left[row], scene.top[row]) };
}

export function drawDeploymentZone(scene: Scene, { game }: Frame): void {
  if (!game.deployment || !game.isPlacing) return;
  const { pen, camera, session } = scene;
  const { minX, minY, maxX, maxY } = game.deployment;
  const { map } = session;
  if (map?.isBoard && map.cells.length <= MAX_ZONE_CELLS) {
    const { width, terrains } = map.layout;
    const cells = Array.from(map.cells, (_, i) => ({ column: i % width, row: Math.floor(i / width) })).filter(
      (cell) => {
        const { x, y } = map.centre(cell);
        return (
          x >= minX && x <= maxX && y >= minY && y <= maxY && !(terrains[map.terrainAt(cell)].blocks & 1)
        );
      },
    );
    traceCells(scene, cells);
  } else {
    pen.beginPath();
    pen.rect(
      camera.left(minX),
      camera.top(minY),
      camera.left(maxX) - camera.left(minX),
      camera.top(maxY) - camera.top(minY),
    );
  }
  shade(scene, teamColor(game.client.team), 0.22);
}

/** Where the selected unit can go in this turn, and how far it strikes. */
export function drawReach(scene: Scene, { game, hover }: Frame): void {
  const { selection, orders } = game;
  const lead = leadOf(scene, game);
  if (!lead || selection.units.length > 1 || game.deployment || typeof orders.aim === "object") return;
  const move = orders.aim ? undefined : selection.options?.move;
  if (move?.distance) traceReach(scene, lead, move.distance);
  else traceCells(scene, move?.cells ?? []);
  shade(scene, MOVE, 0.33, 0.7);

  // The range is shown from where the unit would stand.
  const from = move && hover?.spot.unit === 0 && orders.isOffered(hover.spot) ? hover.spot : lead;
  if (from !== lead && scene.session.map?.isBoard) {
    traceCells(scene, [scene.session.map.cellAt(from)]);
    shade(scene, "#fff", 0.25, 1);
  }
  scene.pen.setLineDash([6, 5]);
  scene.pen.lineWidth = 1.5;
  traceReach(scene, from, scene.units.column("value.range")[lead.row]);
  shade(scene, COLORS.danger, 0, 0.75);
}

/** How far the ability that is being aimed reaches, and what it would cover. */
export function drawAim(scene: Scene, { game, hover }: Frame): void {
  const { aim } = game.orders;
  const lead = leadOf(scene, game);
  if (typeof aim !== "object" || !lead) return;
  const { pen, camera } = scene;
  const cells = game.selection.options?.abilities.find(({ ability }) => ability === aim.id)?.cells ?? [];
  if (cells.length === 0 && aim.rangeThousandths !== undefined) traceReach(scene, lead, aim.rangeThousandths);
  else traceCells(scene, cells);
  shade(scene, COLORS.magic, 0.14);
  if (!hover) return;

  if (aim.straightWidthThousandths !== undefined) {
    const heading = Math.atan2(hover.spot.y - lead.y, hover.spot.x - lead.x);
    const length = aim.rangeThousandths ?? 0;
    pen.lineWidth = Math.max(aim.straightWidthThousandths * camera.scale, 3);
    pen.beginPath();
    pen.moveTo(camera.left(lead.x), camera.top(lead.y));
    pen.lineTo(
      camera.left(lead.x + length * Math.cos(heading)),
      camera.top(lead.y + length * Math.sin(heading)),
    );
    shade(scene, COLORS.magic, 0, 0.55);
  } else if (aim.areaThousandths > 0) {
    traceReach(scene, hover.spot, aim.areaThousandths);
    shade(scene, COLORS.magic, 0.3, 1);
  }
}

/** A ring that closes where the last order went. */
export function drawMark(scene: Scene, { game, nowMs }: Frame): void {
  const { mark } = game.orders;
  const age = mark ? Math.max(nowMs - mark.atMs, 0) / MARK_MS : 1;
  if (!mark || age >= 1) return;
  scene.pen.lineWidth = 3;
  scene.pen.beginPath();
  scene.pen.arc(scene.camera.left(mark.x), scene.camera.top(mark.y), 22 - 16 * age, 0, 2 * Math.PI);
  shade(scene, mark.isHostile ? COLORS.danger : COLORS.health, 0, 1 - age);
}

/** In pixels. It takes in the cross that marks a corpse. */
export const corpseRadius = (camera: Scene["camera"]) => 500 * camera.closeness;

function drawRingsAbout(scene: Scene, units: readonly number[], color: string, gap: number): void {
  scene.pen.beginPath();
  for (const unit of units) {
    const row = scene.units.find(unit);
    if (row < 0) continue;
    const radius = scene.radius(row) * 1.06 + gap;
    scene.pen.moveTo(scene.left[row] + radius, scene.top[row]);
    scene.pen.arc(scene.left[row], scene.top[row], radius, 0, 2 * Math.PI);
  }
  shade(scene, color, 0, 1);
}

/** Rings about the selected units, and pulsing ones about those that a click would strike or cast on. */
export function drawRings(scene: Scene, { game, hover, nowMs }: Frame): void {
  const { selection, orders, hasTurns } = game;
  const { aim } = orders;
  scene.pen.lineWidth = scene.hasWords ? 2.5 : 1;
  drawRingsAbout(scene, [selection.inspected, hover?.spot.unit ?? 0], "#fff", 2);
  if (scene.hasWords || !scene.hasDetail)
    drawRingsAbout(scene, selection.units, CHOSEN, scene.hasWords ? 3 : 1);
  const pulse = 4 + 1.5 * Math.sin(nowMs / 160);
  if (typeof aim === "object" && aim.aim === "unit") {
    drawRingsAbout(scene, orders.offeredTargets, COLORS.magic, pulse);
    const { pen, camera } = scene;
    for (const dead of orders.offeredCorpses) {
      pen.beginPath();
      pen.arc(
        camera.left(dead.xThousandths),
        camera.top(dead.yThousandths),
        corpseRadius(camera) + pulse,
        0,
        2 * Math.PI,
      );
      shade(scene, COLORS.magic, 0, 1);
    }
  } else if (hasTurns && typeof aim !== "object" && selection.units.length === 1) {
    drawRingsAbout(scene, selection.options?.attack?.targets ?? [], COLORS.danger, pulse);
  }
}

/** The box that is being drawn, the unit that is being carried, or the cost of the move under the pointer. */
export function drawGesture(scene: Scene, frame: Frame): void {
  const { game, hover } = frame;
  const { pen, camera } = scene;
  if (hover?.boxFrom) {
    pen.beginPath();
    pen.rect(hover.left, hover.top, hover.boxFrom.left - hover.left, hover.boxFrom.top - hover.top);
    shade(scene, CHOSEN, 0.12);
  } else if (hover?.carried) {
    pen.globalAlpha = 0.8;
    tokenPainter(scene, frame)(
      scene.units.find(hover.carried),
      camera.left(hover.spot.x),
      camera.top(hover.spot.y),
    );
  } else if (hover?.spot.unit === 0 && !game.orders.aim && game.selection.units.length === 1) {
    const cost = game.orders.costOfMove(hover.spot);
    if (cost === undefined) return;
    Object.assign(pen, {
      font: `700 13px ${FONT}`,
      textAlign: "center",
      textBaseline: "middle",
      lineWidth: 3,
    });
    Object.assign(pen, { fillStyle: "#fff", strokeStyle: COLORS.ground, lineJoin: "round" });
    for (const write of ["strokeText", "fillText"] as const)
      pen[write](`${numberText(cost)} AP`, camera.left(hover.spot.x), camera.top(hover.spot.y));
  }
}
