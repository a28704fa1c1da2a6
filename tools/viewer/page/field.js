/** @import { Session } from "./session.js" */
import { fieldBounds } from "./bounds.js";
import { Camera } from "./camera.js";
import { byId, find } from "./dom.js";
import { drawAmounts, drawAttacks, drawCasts, drawMisses } from "./draw-events.js";
import { drawFog, drawLastSeen } from "./draw-fog.js";
import { drawGrid, drawZoneLabels, drawZones } from "./draw-ground.js";
import { drawFallen, drawLeftZones, drawTeleports } from "./draw-lives.js";
import { drawActiveUnit, drawArrivals, drawOwners, drawQueues } from "./draw-orders.js";
import { drawPath } from "./draw-path.js";
import { drawCastsInProgress, drawProjectiles } from "./draw-pending.js";
import { drawSpecks } from "./draw-specks.js";
import { drawBodies, drawEffectPips, drawHealthBars, drawSelection } from "./draw-units.js";
import { lostUnits } from "./fog.js";
import { MapPicture } from "./map-picture.js";
import { Scene } from "./scene.js";
import { Surface } from "./surface.js";
import { amountText, cellText } from "./words.js";

/** From the bottom up. To draw another table, add a layer that reads `scene.session.state.table(name)`. */
const LAYERS = [
  drawGrid,
  drawFog,
  drawZones,
  drawLastSeen,
  drawLeftZones,
  drawFallen,
  drawTeleports,
  drawAttacks,
  drawCasts,
  drawCastsInProgress,
  drawQueues,
  drawArrivals,
  drawSpecks,
  drawBodies,
  drawPath,
  drawProjectiles,
  drawHealthBars,
  drawEffectPips,
  drawZoneLabels,
  drawSelection,
  drawOwners,
  drawActiveUnit,
  drawAmounts,
  drawMisses,
];

const CLICK_SLACK_PIXELS = 5;
const CLOSE_SCALE = 0.02;

/** The battlefield: draws it, and takes panning, zooming and picking. */
export class Field {
  /** @type {Scene | null} */
  #scene = null;
  #drawn = { version: -1, glide: -1 };
  /** Whether the camera stays on the selected unit. */
  #tracks = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const canvas = find("field", HTMLCanvasElement);
    this.camera = new Camera(new Surface(canvas, () => session.version++), session.map);
    this.mapPicture = session.map && new MapPicture(session.map, session.terrainColors);
    this.#takePointer(canvas);
    byId("fit").onclick = () => this.fit();
    byId("track").onclick = () => this.track();
  }

  fit() {
    this.camera.automatic = true;
    this.#tracks = false;
    this.#scene = null;
    this.session.version++;
  }

  track() {
    if (!this.session.unit) return;
    this.camera.automatic = false;
    this.camera.scale = Math.max(this.camera.scale, CLOSE_SCALE / this.camera.unitSize);
    this.#tracks = true;
    this.session.version++;
  }

  /** @param {number} factor @param {number} [left] @param {number} [top] */
  zoom(factor, left, top) {
    this.camera.zoom(factor, left, top);
    this.session.version++;
  }

  draw() {
    const { session, camera } = this;
    // From afar, a step between two ticks is less than a pixel.
    const glide = this.#scene?.hasDetail ? session.glide : 1;
    if (session.version === this.#drawn.version && glide === this.#drawn.glide) return;
    this.#drawn = { version: session.version, glide };

    this.#aim();
    const pen = camera.surface.begin();
    this.mapPicture?.draw(camera);
    this.#scene = new Scene(session, camera);
    for (const layer of LAYERS) {
      pen.save();
      layer(this.#scene);
      pen.restore();
    }
  }

  #aim() {
    const { session, camera } = this;
    const units = session.state.table("units");
    const row = this.#tracks ? units.find(session.unit) : -1;
    const share = session.playing && !session.scrubbing && this.#scene?.left.length ? 0.03 : 1;
    if (camera.automatic) {
      const bounds = fieldBounds(session);
      if (bounds) camera.fit(bounds, session.map ? 1 : share);
    } else if (row >= 0) {
      camera.x += (units.column("x")[row] - camera.x) * Math.min(share * 4, 1);
      camera.y += (units.column("y")[row] - camera.y) * Math.min(share * 4, 1);
    }
  }

  /** The unit under the pointer, or else the corpse or the mark of a lost one, or 0. @param {MouseEvent} event */
  #unitAt({ offsetX, offsetY }) {
    const scene = this.#scene;
    if (!scene) return 0;
    const ids = scene.units.column("id");
    let nearest = { id: 0, gap: CLICK_SLACK_PIXELS };
    /** @param {number} id @param {number} left @param {number} top @param {number} radius */
    const consider = (id, left, top, radius) => {
      const gap = Math.hypot(left - offsetX, top - offsetY) - radius;
      if (gap < nearest.gap) nearest = { id, gap };
    };
    for (const row of scene.visible)
      consider(ids[row] ?? 0, scene.left[row], scene.top[row], scene.radius(row));
    const { camera } = this;
    for (const { id, x, y } of nearest.id ? [] : scene.corpses.values())
      consider(id, camera.left(x), camera.top(y), 400 * camera.closeness);
    for (const { viewId, x, y } of nearest.id ? [] : lostUnits(this.session))
      consider(viewId, camera.left(x), camera.top(y), 400 * camera.closeness);
    return nearest.id;
  }

  /** @param {number} id */
  #tooltipOf(id) {
    const units = this.session.state.table("units");
    const hp = units.column("base.hp")[units.find(id)];
    const absence = lostUnits(this.session).some(({ viewId }) => viewId === id) ? "last seen here" : "dead";
    return `${this.session.words.unit(id)}: ${hp === undefined ? absence : `${amountText(hp)} hp`}`;
  }

  /** The cell under the pointer and its terrain, or nothing. @param {MouseEvent} event */
  #groundAt({ offsetX, offsetY }) {
    const { map, words } = this.session;
    const cell = map?.cellAt(this.camera.pointAt(offsetX, offsetY));
    if (!cell || !map?.contains(cell)) return "";
    return `cell ${cellText(cell)}: ${words.name("terrain", map.terrainAt(cell))}`;
  }

  /** @param {HTMLCanvasElement} canvas */
  #takePointer(canvas) {
    const { session } = this;
    /** @type {{ left: number, top: number, pans: boolean } | null} */
    let drag = null;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      drag = { left: event.offsetX, top: event.offsetY, pans: false };
    };
    canvas.onpointermove = (event) => {
      if (!drag) {
        const id = this.#unitAt(event);
        canvas.style.cursor = id ? "pointer" : "";
        canvas.title = id ? this.#tooltipOf(id) : this.#groundAt(event);
        return;
      }
      const [right, down] = [event.offsetX - drag.left, event.offsetY - drag.top];
      if (!drag.pans && Math.hypot(right, down) < CLICK_SLACK_PIXELS) return;
      drag = { left: event.offsetX, top: event.offsetY, pans: true };
      this.#tracks = false;
      this.camera.pan(right, down);
      session.version++;
    };
    canvas.onpointerup = (event) => {
      if (drag && !drag.pans) session.select(this.#unitAt(event));
    };
    canvas.onlostpointercapture = () => (drag = null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
      this.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    };
  }
}
