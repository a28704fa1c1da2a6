import type { Camera } from "viewer/camera.js";
import { MapPicture } from "viewer/map-picture.js";
import { terrainColors } from "viewer/terrain-colors.js";
import type { Stage } from "viewer/types.js";
import { drawMeadow, drawScenery } from "./draw-scenery.js";

const FLOOR = "#4c6b42";
const WALL = "#7d8088";
const BEYOND = "#12170f";

/** What lies under the units. It is painted again only when the camera or the terrain changes. */
export class Ground {
  private readonly kept = document.createElement("canvas");
  private readonly picture?: MapPicture;
  private viewed = "";
  private changes?: unknown;

  constructor(
    private readonly stage: Stage,
    private readonly camera: Camera,
  ) {
    const { map } = stage;
    if (!map) return;
    const terrains = map.layout.terrains.map((each, id) => ({
      ...each,
      color: each.color || ([FLOOR, WALL][id] ?? ""),
    }));
    this.picture = new MapPicture(map, terrainColors({ ...map.layout, terrains }));
  }

  draw(): void {
    const { camera, kept } = this;
    const { pen, canvas, width, height } = camera.surface;
    if (canvas.width * canvas.height === 0) return;
    // A camera that glides never quite arrives, so what is under a pixel does not count.
    const viewed = [camera.left(0), camera.top(0), camera.scale * 1e5, canvas.width, canvas.height]
      .map(Math.round)
      .join();
    if (viewed === this.viewed && this.stage.map?.changes === this.changes)
      return pen.drawImage(kept, 0, 0, width, height);
    this.viewed = viewed;
    this.changes = this.stage.map?.changes;
    pen.save();
    this.paint();
    pen.restore();
    Object.assign(kept, { width: canvas.width, height: canvas.height });
    kept.getContext("2d", { alpha: false })!.drawImage(canvas, 0, 0);
  }

  private paint(): void {
    const { camera, picture, stage } = this;
    const { pen, width, height } = camera.surface;
    pen.fillStyle = picture ? BEYOND : FLOOR;
    pen.fillRect(0, 0, width, height);
    picture?.draw(camera);
    if (picture) return drawScenery(camera, picture.map, picture.colors);
    drawMeadow(camera);
    if (stage.team === 0) return;
    // On an open field the fog's layer only lights what is seen.
    pen.fillStyle = "rgb(0 0 0 / 50%)";
    pen.fillRect(0, 0, width, height);
  }
}
