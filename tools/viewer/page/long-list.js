import { fill, make } from "./dom.js";
import { clamp } from "./search.js";

/** The height of a row that is not wrapped, as `.line` has it in the style sheet. */
const ROW_PIXELS = 22;
/** Browsers cap an element's height. Past this, a pixel of scrolling is worth more rows. */
const MAX_PIXELS = 8_000_000;
/** Of the room that rows in focus leave, this share goes above them. */
const SHARE_ABOVE = 0.7;

/** A scrolling list of any length, with only the rows in sight in the page. It scrolls by whole rows. */
export class LongList {
  #rows = make("div.rows");
  /** Rows are put here for a moment, to learn their heights. */
  #gauge = make("div.gauge");
  #spacer = make("div", this.#rows);
  #count = 0;
  #first = 0;
  /** The first row in sight when the list is scrolled to its end. */
  #lastFirst = 0;
  #scrollTop = 0;
  #height = 0;
  #wraps;
  /** @type {(index: number) => HTMLElement} */
  #makeRow = () => make("div");

  /** @param {HTMLElement} scroller @param {{ wraps?: boolean }} options Whether a row may take several lines. */
  constructor(scroller, { wraps = false } = {}) {
    this.scroller = scroller;
    this.#wraps = wraps;
    scroller.append(this.#gauge, this.#spacer);
    scroller.onscroll = () => {
      if (scroller.scrollTop === this.#scrollTop) return;
      this.#scrollTop = scroller.scrollTop;
      this.#first = Math.round(this.#scrollTop / this.#pixelsPerRow);
      this.#draw();
    };
    const measure = () => {
      this.#height = scroller.clientHeight;
      scroller.style.setProperty("--room", `${this.#height}px`);
      this.show(this.#count, this.#makeRow);
    };
    measure();
    new ResizeObserver(measure).observe(scroller);
  }

  get #pixelsPerRow() {
    return Math.min(ROW_PIXELS, MAX_PIXELS / this.#lastFirst);
  }

  /** No more rows than this can be wholly in sight. */
  get #most() {
    return Math.max(Math.floor(this.#height / ROW_PIXELS), 1);
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} makeRow
   * @param {{ start: number, end: number }} [focus] Rows to keep in sight: all if they fit, or else some.
   */
  show(count, makeRow, focus) {
    this.#count = count;
    this.#makeRow = makeRow;
    this.#lastFirst = count - this.#fit(count - 1, -1, this.#height).rows;
    this.#first = clamp(this.#first, 0, this.#lastFirst);
    if (focus) this.#first = clamp(this.#firstFor(Math.max(focus.start, 0), focus.end), 0, this.#lastFirst);
    this.#spacer.style.height = `calc(100% + ${Math.ceil(this.#lastFirst * this.#pixelsPerRow)}px)`;
    if (Math.round(this.#scrollTop / this.#pixelsPerRow) !== this.#first) {
      this.scroller.scrollTop = this.#first * this.#pixelsPerRow;
      this.#scrollTop = this.scroller.scrollTop;
    }
    this.#draw();
  }

  /** The row to begin with, so that these are in sight. @param {number} start @param {number} end */
  #firstFor(start, end) {
    const pastSight = this.#first + this.#fit(this.#first, 1, this.#height).rows;
    if (this.#first <= start && end <= pastSight) return this.#first;
    const { rows, pixels } = this.#fit(start, 1, this.#height, end - start);
    if (rows === end - start)
      return start - this.#fit(start - 1, -1, (this.#height - pixels) * SHARE_ABOVE).rows;
    return this.#first < end && start < pastSight ? this.#first : start;
  }

  /**
   * How many rows fit into some room, going up or down from one, and the pixels that they take.
   * @param {number} from @param {1 | -1} way @param {number} room @param {number} most
   */
  #fit(from, way, room, most = this.#most) {
    const length = clamp(way > 0 ? this.#count - from : from + 1, 0, Math.min(most, this.#most));
    let heights = Array.from({ length }, () => ROW_PIXELS);
    if (this.#wraps) {
      const rows = heights.map((_, i) => this.#makeRow(from + i * way));
      this.#gauge.append(...rows);
      heights = rows.map((row) => row.offsetHeight);
      this.#gauge.replaceChildren();
    }
    let [rows, pixels] = [0, 0];
    while (rows < length && pixels + heights[rows] <= room) pixels += heights[rows++];
    return { rows, pixels };
  }

  #draw() {
    const length = clamp(this.#count - this.#first, 0, this.#most + 1);
    fill(this.#rows, ...Array.from({ length }, (_, i) => this.#makeRow(this.#first + i)));
  }
}
