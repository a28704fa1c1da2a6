import { fill, make } from "./dom.js";
import { clamp } from "./search.js";

/** As `.line` has it in the style sheet. */
const ROW_PIXELS = 22;
/** Browsers cap an element's height. Past this, a pixel of scrolling is worth more rows. */
const MAX_PIXELS = 8_000_000;

/** A scrolling list of any length, with only the rows in sight in the page. */
export class LongList {
  #rows = make("div.rows");
  #spacer = make("div", this.#rows);
  #count = 0;
  #first = 0;
  #scrollTop = 0;
  #fitting = 1;
  /** @type {(index: number) => HTMLElement} */
  #makeRow = () => make("div");

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.scroller = scroller;
    scroller.append(this.#spacer);
    scroller.onscroll = () => {
      if (scroller.scrollTop === this.#scrollTop) return;
      this.#scrollTop = scroller.scrollTop;
      this.#first = Math.round(this.#scrollTop / this.#pixelsPerRow);
      this.#draw();
    };
    const measure = () => {
      this.#fitting = Math.max(Math.floor(scroller.clientHeight / ROW_PIXELS), 1);
      this.#rows.style.height = `${scroller.clientHeight}px`;
      this.show(this.#count, this.#makeRow);
    };
    measure();
    new ResizeObserver(measure).observe(scroller);
  }

  get #hidden() {
    return Math.max(this.#count - this.#fitting, 0);
  }

  get #pixelsPerRow() {
    return Math.min(ROW_PIXELS, MAX_PIXELS / this.#hidden);
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} makeRow
   * @param {{ start: number, end: number }} [focus] Rows to keep in sight: all if they fit, or else some.
   */
  show(count, makeRow, focus) {
    this.#count = count;
    this.#makeRow = makeRow;
    if (focus && !this.#hasInSight(focus)) {
      const spare = Math.max(this.#fitting - (focus.end - focus.start), 0);
      this.#first = focus.start - Math.ceil(spare * 0.7);
    }
    this.#first = clamp(this.#first, 0, this.#hidden);
    this.#spacer.style.height = `calc(100% + ${Math.ceil(this.#hidden * this.#pixelsPerRow)}px)`;
    if (Math.round(this.#scrollTop / this.#pixelsPerRow) !== this.#first) {
      this.scroller.scrollTop = this.#first * this.#pixelsPerRow;
      this.#scrollTop = this.scroller.scrollTop;
    }
    this.#draw();
  }

  /** @param {{ start: number, end: number }} focus */
  #hasInSight({ start, end }) {
    const inSight = Math.min(end, this.#first + this.#fitting) - Math.max(start, this.#first);
    return inSight >= (end - start > this.#fitting ? 1 : end - start);
  }

  #draw() {
    const length = clamp(this.#count - this.#first, 0, this.#fitting + 1);
    fill(this.#rows, ...Array.from({ length }, (_, i) => this.#makeRow(this.#first + i)));
  }
}
