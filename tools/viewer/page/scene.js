/** @import { Camera } from "./camera.js" */
/** @import { Stage } from "./types.js" */
/** @import { Columns } from "./types.js" */
import { corpseAt } from "./lives.js";
import { lowerBound } from "./search.js";

const MAX_DETAILED_UNITS = 1200;
const OFFSCREEN_PIXELS = 40;
/** In thousandths of a cell. It leaves room in the cell for a health bar. */
const BOARD_RADIUS = 340;

/** One frame of the field: where each unit is on screen, for all layers to share. */
export class Scene {
  /** @type {number[]} The rows of `units` that are in sight. */
  visible = [];

  /** @param {Stage} session @param {Camera} camera */
  constructor(session, camera) {
    this.session = session;
    this.camera = camera;
    this.pen = camera.surface.pen;
    this.units = session.state.table("units");
    this.left = new Float32Array(this.units.rows);
    this.top = new Float32Array(this.units.rows);
    this.radii = this.units.column("value.radius");

    const now = { x: this.units.column("x"), y: this.units.column("y") };
    const { glide, tick, traces } = session;
    const before = traces.before ?? now;
    const ids = this.units.column("id");
    const showsStrides = traces.strides.isNeeded && session.playing;
    for (let row = 0; row < this.units.rows; row++) {
      const striding = showsStrides ? traces.strides.placeOf(ids[row], tick, glide) : undefined;
      this.left[row] = camera.left(striding?.x ?? before.x[row] + (now.x[row] - before.x[row]) * glide);
      this.top[row] = camera.top(striding?.y ?? before.y[row] + (now.y[row] - before.y[row]) * glide);
      if (this.isInSight(this.left[row], this.top[row])) this.visible.push(row);
    }
    /** Whether there is room for bars and effects, and then for words. */
    this.hasDetail = camera.closeness >= 0.006 && this.visible.length <= MAX_DETAILED_UNITS;
    this.hasWords = camera.closeness >= 0.014 && this.visible.length <= 150;
    const corpses = { length: this.hasDetail ? session.state.table("corpses").rows : 0 };
    /** By id. From afar there are none. */
    this.corpses = new Map(
      Array.from(corpses, (_, row) => corpseAt(session, row)).map((each) => [each.id, each]),
    );
  }

  /** @param {number} left @param {number} top */
  isInSight(left, top) {
    const { width, height } = this.camera.surface;
    const margin = OFFSCREEN_PIXELS;
    return left > -margin && top > -margin && left < width + margin && top < height + margin;
  }

  /** In pixels. A unit with no body is drawn all the same. @param {number} row */
  radius(row) {
    if (this.session.map?.isBoard) return Math.max(BOARD_RADIUS * this.camera.closeness, 1);
    return Math.max(Math.max(this.radii[row], 300) * this.camera.scale, 1);
  }

  /**
   * Adds to the pen's path the edge of what lies within a distance of a place on screen. On cells a distance
   * counts steps, so the edge is a diamond, a square or a hexagon.
   * @param {number} left @param {number} top @param {number} distance
   */
  traceReach(left, top, distance) {
    const { pen, camera, session } = this;
    if (!session.map?.isBoard) return pen.arc(left, top, distance * camera.scale, 0, 2 * Math.PI);
    const { cellSize, steps } = session.map.layout;
    const sides = session.map.isHex ? 6 : 4;
    const turn = sides === 4 && steps === 8 ? Math.PI / 4 : 0;
    const reach = ((Math.floor(distance / cellSize) + 0.5) * cellSize * camera.scale) / Math.cos(turn);
    for (let corner = 0; corner < sides; corner++) {
      const angle = turn + (corner * 2 * Math.PI) / sides;
      pen.lineTo(left + reach * Math.cos(angle), top + reach * Math.sin(angle));
    }
    pen.closePath();
  }

  /**
   * Where a unit is on screen, or where it lies or has just fallen.
   * @param {number} id
   */
  place(id) {
    const row = this.units.find(id);
    if (row >= 0) return { left: this.left[row], top: this.top[row] };
    const fallen = this.corpses.get(id) ?? this.session.traces.fallen.get(id);
    return fallen && { left: this.camera.left(fallen.x), top: this.camera.top(fallen.y) };
  }

  /**
   * Visits the events of one kind in the last few ticks. `age` runs from 0 to 1 over those ticks.
   * @param {string} kindName
   * @param {number} ticks
   * @param {(events: Columns, row: number, age: number) => void} visit
   */
  recent(kindName, ticks, visit) {
    const { tick, glide, loaded, words } = this.session;
    const kind = words.eventKind(kindName);
    for (const { events, first, last } of loaded) {
      if (last <= tick - ticks || first > tick) continue;
      const end = lowerBound(events.tick, tick + 1);
      for (let row = lowerBound(events.tick, tick - ticks + 1); row < end; row++) {
        if (events.kind[row] === kind) visit(events, row, (tick - events.tick[row] + glide) / (ticks + 1));
      }
    }
  }
}
