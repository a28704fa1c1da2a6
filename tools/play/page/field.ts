import { fieldBounds } from "viewer/bounds.js";
import { Camera } from "viewer/camera.js";
import { find } from "viewer/dom.js";
import { drawAmounts, drawAttacks, drawCasts, drawMisses } from "viewer/draw-events.js";
import { drawFog, drawLastSeen } from "viewer/draw-fog.js";
import { drawZoneLabels, drawZones } from "viewer/draw-ground.js";
import { drawFallen, drawLeftZones, drawTeleports } from "viewer/draw-lives.js";
import { drawActiveUnit, drawArrivals, drawQueues } from "viewer/draw-orders.js";
import { drawPath } from "viewer/draw-path.js";
import { drawCastsInProgress, drawProjectiles } from "viewer/draw-pending.js";
import { drawSpecks } from "viewer/draw-specks.js";
import { drawEffectPips, drawHealthBars } from "viewer/draw-units.js";
import { Scene } from "viewer/scene.js";
import { Surface } from "viewer/surface.js";
import type { Point } from "viewer/types.js";
import {
  corpseRadius,
  drawAim,
  drawDeploymentZone,
  drawGesture,
  drawMark,
  drawReach,
  drawRings,
  type Frame,
} from "./draw-hints.js";
import { drawActionPoints, drawTokens } from "./draw-tokens.js";
import type { Game } from "./game.js";
import { Ground } from "./ground.js";
import type { Spot } from "./orders.js";
import type { Hover, Pixel } from "./pointer.js";

const CLICK_SLACK_PIXELS = 5;
/** On an open field the camera leaves this much room around the armies, in thousandths. */
const OPEN_FIELD_MARGIN = 2500;

/** From the bottom up. Most are the viewer's, and read only the scene. */
const LAYERS: ((scene: Scene, frame: Frame) => void)[] = [
  (scene, { game }) => game.client.state && drawFog(scene, !game.stage.map),
  drawDeploymentZone,
  drawZones,
  drawReach,
  drawLastSeen,
  drawLeftZones,
  drawFallen,
  drawTeleports,
  drawAim,
  drawMark,
  drawQueues,
  drawPath,
  drawRings,
  drawArrivals,
  drawSpecks,
  drawTokens,
  drawAttacks,
  drawCasts,
  drawCastsInProgress,
  drawProjectiles,
  (scene, { game }) => game.client.state && drawHealthBars(scene),
  drawEffectPips,
  drawZoneLabels,
  drawActionPoints,
  drawActiveUnit,
  (scene) => drawAmounts(scene, scene.camera.closeness > 0.035 ? 17 : 12, 0),
  drawMisses,
  drawGesture,
];

/** On a board the game's pieces fill more of their cells than the viewer's do. */
class GameScene extends Scene {
  override radius(row: number): number {
    return super.radius(row) * (this.session.map?.isBoard ? 1.15 : 1);
  }
}

/** The battlefield: draws it, and says what lies where on the screen. */
export class Field {
  readonly camera: Camera;
  private readonly ground: Ground;
  /** It only grows, so that the camera does not wander while the player aims. */
  private bounds?: { low: Point; high: Point };

  constructor(private readonly game: Game) {
    const canvas = find("field", HTMLCanvasElement);
    // The ground covers it, so the browser need not blend it with the page.
    canvas.getContext("2d", { alpha: false });
    this.camera = new Camera(new Surface(canvas, () => {}), game.stage.map);
    this.camera.marginPixels = 14;
    this.camera.maxFittedScale = game.stage.map ? 0.09 : 0.055;
    this.ground = new Ground(game.stage, this.camera);
  }

  draw(hover: Hover | undefined, nowMs: number): void {
    const { game, camera } = this;
    if (camera.automatic) this.fit();
    const pen = camera.surface.begin();
    this.ground.draw();
    const scene = new GameScene(game.stage, camera);
    for (const layer of LAYERS) {
      pen.save();
      layer(scene, { game, hover, nowMs });
      pen.restore();
    }
    const isTarget =
      hover && (game.orders.aim ?? (game.orders.isEnemy(hover.spot.unit) && game.selection.lead));
    camera.surface.canvas.style.cursor = isTarget ? "crosshair" : hover?.spot.unit ? "pointer" : "";
  }

  /** Where units stand on cells, the whole cell counts as its unit. */
  spotAt({ left, top }: Pixel): Spot {
    const { camera } = this;
    const { map } = this.game.stage;
    const exact = camera.pointAt(left, top);
    const { x, y } = map?.isBoard ? map.centre(map.cellAt(exact)) : exact;
    const spot = { x: Math.round(x), y: Math.round(y), unit: 0 };
    const now = new GameScene(this.game.stage, camera);
    const [ids, xs, ys] = ["id", "x", "y"].map((name) => now.units.column(name));
    let least = map?.isBoard ? 0 : CLICK_SLACK_PIXELS;
    for (const row of now.visible) {
      const gap = Math.hypot(now.left[row] - left, now.top[row] - top) - now.radius(row);
      if (gap < least) [least, spot.unit] = [gap, ids[row]];
      else if (map?.isBoard && spot.unit === 0 && xs[row] === spot.x && ys[row] === spot.y)
        spot.unit = ids[row];
    }
    const corpse = this.game.orders.offeredCorpses.find(
      (dead) =>
        Math.hypot(camera.left(dead.xThousandths) - left, camera.top(dead.yThousandths) - top) <
        corpseRadius(camera) + CLICK_SLACK_PIXELS,
    );
    return { ...spot, corpse: corpse?.unit };
  }

  unitsIn(corner: Pixel, opposite: Pixel): number[] {
    const scene = new GameScene(this.game.stage, this.camera);
    const ids = scene.units.column("id");
    const isBetween = (at: number, a: number, b: number) => (at - a) * (at - b) <= 0;
    return scene.visible
      .filter((row) => isBetween(scene.left[row], corner.left, opposite.left))
      .filter((row) => isBetween(scene.top[row], corner.top, opposite.top))
      .map((row) => ids[row]);
  }

  private fit(): void {
    const { stage, deployment } = this.game;
    if (stage.map) return this.camera.fit(stage.map.bounds, 1);
    const needed = deployment?.units.length
      ? { low: { x: deployment.minX, y: deployment.minY }, high: { x: deployment.maxX, y: deployment.maxY } }
      : fieldBounds(stage);
    if (!needed) return;
    const isFirst = !this.bounds;
    const { low, high } = (this.bounds ??= {
      low: { x: Infinity, y: Infinity },
      high: { x: -Infinity, y: -Infinity },
    });
    for (const axis of ["x", "y"] as const) {
      if (needed.low[axis] < low[axis]) low[axis] = needed.low[axis] - OPEN_FIELD_MARGIN;
      if (needed.high[axis] > high[axis]) high[axis] = needed.high[axis] + OPEN_FIELD_MARGIN;
    }
    this.camera.fit(this.bounds, isFirst ? 1 : 0.15);
  }
}
