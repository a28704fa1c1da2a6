/** @import { Session } from "./session.js" */
/** @import { Mark } from "./types.js" */
import { byId, find } from "./dom.js";
import { COLORS, MARK_COLORS, teamColor } from "./palette.js";
import { Surface } from "./surface.js";

const INSET = 8;
/** Marks stand above the track, and a click there snaps to one. */
const TRACK_TOP = 24;
const SNAP_PIXELS = 6;
/** The top and the height of each kind's lane. */
const LANES = { command: [2, 7], refusal: [2, 7], death: [11, 10], desync: [0, 36] };

/** The bar of the whole recording, with its marks. */
export class Scrubber {
  /** What the canvas shows. The playhead is an element above it. */
  #drawn = /** @type {unknown[]} */ ([]);

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const canvas = find("scrubber", HTMLCanvasElement);
    this.surface = new Surface(canvas, () => session.version++);
    canvas.onpointerdown = (event) => {
      const mark = this.#markAt(event);
      if (mark) return session.showMark(mark);
      canvas.setPointerCapture(event.pointerId);
      session.scrubbing = true;
      session.seek(this.#tickAt(event.offsetX));
    };
    canvas.onpointermove = (event) => {
      const tick = Math.round(this.#tickAt(event.offsetX));
      if (session.scrubbing) session.seek(tick);
      const mark = this.#markAt(event);
      canvas.title = mark ? this.#describe(mark) : `Tick ${tick}`;
    };
    canvas.onlostpointercapture = () => (session.scrubbing = false);
  }

  /** @param {number} tick */
  #left(tick) {
    const { first, last } = this.session.overview;
    return INSET + ((tick - first) / Math.max(last - first, 1)) * (this.surface.width - 2 * INSET);
  }

  /** @param {number} left */
  #tickAt(left) {
    const { first, last } = this.session.overview;
    return first + ((left - INSET) / (this.surface.width - 2 * INSET)) * (last - first);
  }

  /** @param {MouseEvent} event */
  #markAt({ offsetX, offsetY }) {
    if (offsetY >= TRACK_TOP - 2) return undefined;
    /** @param {Mark} mark */
    const gap = (mark) => Math.abs(this.#left(mark.tick) - offsetX) - (mark.kind === "desync" ? 3 : 0);
    /** @param {Mark} mark */
    const isInLane = ({ kind }) =>
      offsetY >= LANES[kind][0] - 2 && offsetY <= LANES[kind][0] + LANES[kind][1] + 1;
    return this.session.marks
      .filter((mark) => isInLane(mark) && gap(mark) < SNAP_PIXELS)
      .sort((a, b) => gap(a) - gap(b))[0];
  }

  /** @param {Mark} mark */
  #describe({ kind, tick, unit, count }) {
    const what = kind === "refusal" ? "refused command" : kind;
    const more = count > 1 ? `, and ${count - 1} more` : "";
    const name = this.session.team ? `true #${unit}` : this.session.words.unit(unit);
    return `Tick ${tick}: ${what}${unit ? ` of ${name}` : ""}${more}`;
  }

  draw() {
    const { session, surface } = this;
    const { first, last } = session.overview;
    byId("playhead").style.transform = `translateX(${this.#left(Math.min(session.wanted, last))}px)`;
    surface.canvas.ariaValueNow = String(session.wanted);
    const shown = [session.marks, session.loaded, session.words.units.length, surface.width];
    if (shown.every((each, i) => each === this.#drawn[i])) return;
    this.#drawn = shown;
    Object.assign(surface.canvas, { ariaValueMin: String(first), ariaValueMax: String(last) });

    const pen = surface.begin();
    const loaded = session.loadedRange;
    pen.fillStyle = COLORS.rule;
    pen.fillRect(INSET, TRACK_TOP, surface.width - 2 * INSET, 6);
    pen.fillStyle = "#4b5b75";
    pen.fillRect(this.#left(loaded.first), TRACK_TOP, this.#left(loaded.last) - this.#left(loaded.first), 6);
    for (const [kind, [top, height]] of Object.entries(LANES)) {
      for (const mark of session.marks.filter((each) => each.kind === kind)) {
        const isOneDeath = kind === "death" && mark.count === 1;
        pen.fillStyle =
          isOneDeath && !session.team ? teamColor(session.words.teamOf(mark.unit)) : MARK_COLORS[mark.kind];
        const left = Math.round(this.#left(mark.tick));
        pen.fillRect(left - 1, top, 2, height);
        if (kind === "desync") pen.fillRect(left - 4, top, 8, 8);
      }
    }
  }
}
