/** @import { Manifest, Overview } from "./types.js" */
import { request } from "./source.js";
import { Stretch } from "./stretch.js";

const MAX_MEMORY_BYTES = 192 * 2 ** 20;
const MAX_STRETCHES = 256;
const RETRY_MS = 500;
/** While playing, loading further ahead would only compete with drawing. */
const STRETCHES_AHEAD = 3;

/** Loads stretches, nearest to the playhead first, and keeps as many as a fixed amount of memory holds. */
export class Library {
  /** @type {Map<number, Stretch>} */
  #held = new Map();
  /** @type {Set<number>} */
  #loading = new Set();
  #retryAt = 0;
  #largestBytes = 1;
  /** Why the last load failed. */
  error = "";

  /**
   * @param {Manifest} manifest
   * @param {number} team Whose view to load, or 0 for everything.
   * @param {number} firstTick
   * @param {(stretch: Stretch | null) => void} onLoad Null is a failure.
   */
  constructor(manifest, team, firstTick, onLoad) {
    this.folder = team ? `team/${team}/stretch` : "stretch";
    this.manifest = manifest;
    this.firstTick = firstTick;
    this.onLoad = onLoad;
  }

  /** @param {number} tick */
  #indexOf(tick) {
    return Math.floor((tick - this.firstTick) / this.manifest.stretchTicks);
  }

  /** @param {number} tick */
  stretchWith(tick) {
    const stretch = this.#held.get(this.#indexOf(tick));
    return stretch && tick <= stretch.last ? stretch : null;
  }

  /**
   * The unbroken run of loaded stretches around a tick, which the log and the timeline cover.
   * @param {number} tick
   * @param {Overview} overview
   */
  around(tick, overview) {
    let index = this.#indexOf(tick);
    while (this.#held.has(index - 1)) index--;
    const run = [];
    for (let stretch; (stretch = this.#held.get(index++)) && stretch.first <= overview.last;)
      run.push(stretch);
    return run;
  }

  /**
   * Starts the next load, if one is due.
   * @param {number} tick
   * @param {Overview} overview
   * @param {boolean} isMoving
   */
  tend(tick, overview, isMoving) {
    if (performance.now() < this.#retryAt) return;
    const here = this.#indexOf(tick);
    const last = this.#indexOf(overview.last);
    const room = Math.max(3, Math.min(MAX_STRETCHES, Math.floor(MAX_MEMORY_BYTES / this.#largestBytes)));
    const low = Math.max(0, Math.min(here - Math.floor(room / 2), last - room + 1));
    const high = Math.min(last, low + room - 1);
    for (const index of this.#held.keys()) if (index < low || index >= low + room) this.#held.delete(index);

    /** @param {number} index */
    const lacks = (index) => {
      const due = Math.min(overview.last, this.firstTick + (index + 1) * this.manifest.stretchTicks - 1);
      return (this.#held.get(index)?.last ?? -1) < due && !this.#loading.has(index);
    };
    if (here <= last && lacks(here) && this.#loading.size < 2) this.#load(here);
    if (this.#loading.size > 0) return;
    // The program reads forwards more cheaply than it seeks, so what lies behind is loaded from its far end.
    const wanted = [];
    for (let index = here + 1; index <= Math.min(high, isMoving ? here + STRETCHES_AHEAD : high); index++) {
      wanted.push(index);
    }
    if (!isMoving && here > low) wanted.unshift(here - 1);
    for (let index = low; !isMoving && index < here; index++) wanted.push(index);
    const next = wanted.find(lacks);
    if (next !== undefined) this.#load(next);
  }

  /** @param {number} index */
  async #load(index) {
    this.#loading.add(index);
    let stretch = null;
    try {
      const bytes = await (await request(`${this.folder}/${index}`)).arrayBuffer();
      stretch = new Stretch(new Uint8Array(bytes), this.manifest);
      if (stretch.last === this.#held.get(index)?.last) this.#retryAt = performance.now() + RETRY_MS;
      this.#held.set(index, stretch);
      this.#largestBytes = Math.max(this.#largestBytes, stretch.memoryBytes);
      this.error = "";
    } catch (error) {
      this.#retryAt = performance.now() + RETRY_MS;
      this.error = error instanceof Error ? error.message : String(error);
    }
    this.#loading.delete(index);
    this.onLoad(stretch);
  }
}
