/** @import { Stretch } from "./stretch.js" */
/** @import { TerrainMap } from "./terrain-map.js" */
/** @import { DesyncReport, Manifest, Mark, Overview } from "./types.js" */
import { sightingByTrueId } from "./fog.js";
import { Library } from "./library.js";
import { Replica } from "./replica.js";
import { clamp } from "./search.js";
import { terrainColors } from "./terrain-colors.js";
import { Words } from "./words.js";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
/** A longer wait between frames, as in a hidden tab, is not made up for. */
const MAX_FRAME_MS = 250;

/** The playhead and the selection. Controls change them here, and panels draw what they find here. */
export class Session {
  /** The tick to show. The replica gets there once its stretch has loaded. */
  wanted = 0;
  /** How far the field has glided from the tick before to this one. */
  glide = 1;
  playing = false;
  speed = 1;
  /** Whether to keep up with a running match. */
  following = false;
  /** Whether anyone has chosen a tick, by a link or by hand. */
  touched = false;
  scrubbing = false;
  connected = true;
  /** The selected unit, or 0. */
  unit = 0;
  /** Counts how often a unit has been selected, even the same one again. */
  selections = 0;
  /** In a team's view: the true id of a unit to select once the team has seen it, or 0. */
  soughtUnit = 0;
  /** A tick that a link asked for and the recording does not have. */
  missingTick = /** @type {number | null} */ (null);
  /** @type {Mark[]} */
  marks = [];
  /** @type {Stretch[]} What is loaded around the playhead. It is replaced, never changed. */
  loaded = [];
  /** Counts changes, so that nothing is drawn twice. */
  version = 0;

  /**
   * @param {Manifest} manifest @param {Overview} overview @param {TerrainMap | null} map
   * @param {number} team Whose view to show, or 0 for everything. Every id but a mark's is then that view's.
   */
  constructor(manifest, overview, map, team) {
    this.team = team;
    this.manifest = manifest;
    this.overview = overview;
    this.map = map;
    this.terrainColors = map ? terrainColors(map.layout) : [];
    this.words = new Words(manifest, map, team);
    this.replica = new Replica(manifest, team);
    this.library = new Library(manifest, team, overview.first, (stretch) => {
      if (stretch) this.words.learnNewcomers(stretch);
      this.version++;
    });
    this.wanted = overview.first;
  }

  get tick() {
    return this.replica.tick;
  }

  get state() {
    return this.replica.state;
  }

  get traces() {
    return this.replica.traces;
  }

  /** Whether more ticks are expected. */
  get isGrowing() {
    return this.connected && (this.overview.status === "live" || this.overview.status === "reading");
  }

  /** Not while it only waits for a running match. */
  get isMoving() {
    return this.scrubbing || (this.playing && this.wanted < this.overview.last);
  }

  /** The ticks that `loaded` covers. */
  get loadedRange() {
    const { first, last } = this.overview;
    return { first: this.loaded[0]?.first ?? first, last: Math.min(this.loaded.at(-1)?.last ?? first, last) };
  }

  /** @param {Overview} overview */
  takeOverview(overview) {
    const lastBefore = this.overview.last;
    this.overview = overview;
    /** @type {Mark[]} */
    const desyncs = overview.desyncs.reports
      .filter(({ tick }) => tick >= overview.first && tick <= overview.last)
      .map((report) => ({ kind: "desync", tick: report.tick, unit: this.#unitIn(report), count: 1 }));
    this.marks = [...desyncs, ...overview.marks].sort((a, b) => a.tick - b.tick);
    if (overview.status === "live" && !this.touched) this.goLive();
    // Ticks come in bursts. Each is played through, unless the next overtakes it by far.
    if (
      this.following &&
      overview.last > lastBefore &&
      lastBefore - this.wanted > 2 * this.manifest.tickRate
    ) {
      this.wanted = lastBefore;
    }
    this.version++;
  }

  /** @param {DesyncReport} report */
  #unitIn({ view, cells: [cell] }) {
    // A mark has a true id, which only the state of the report's tick could give for a view's.
    if (view) return 0;
    const key = this.manifest.tables.find(({ name }) => name === cell?.table)?.columns[0];
    return key?.type === "COLUMN_TYPE_UNIT" && Array.isArray(cell.row) ? Number(cell.row[0]) || 0 : 0;
  }

  /** @param {number} tick */
  seek(tick) {
    this.openAt(clamp(Math.round(tick), this.overview.first, this.overview.last));
  }

  /**
   * Goes to a tick that may lie past what has been read so far.
   * @param {number} tick
   */
  openAt(tick) {
    this.wanted = tick;
    this.glide = 1;
    this.following = false;
    this.touched = true;
    this.missingTick = null;
    this.version++;
  }

  /** @param {number} ticks */
  step(ticks) {
    this.setPlaying(false);
    this.seek(this.wanted + ticks);
  }

  /** @param {1 | -1} direction */
  stepToMark(direction) {
    const beyond = this.marks.filter((mark) => (mark.tick - this.wanted) * direction > 0);
    const tick = beyond.at(direction > 0 ? 0 : -1)?.tick;
    const mark = beyond.find((each) => each.tick === tick);
    if (mark) this.showMark(mark);
  }

  /** @param {Mark} mark */
  showMark({ tick, unit }) {
    this.setPlaying(false);
    this.seek(tick);
    if (unit) this.selectByTrueId(unit);
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    if (playing && this.wanted >= this.overview.last && !this.isGrowing) this.seek(this.overview.first);
    this.playing = playing;
    this.following &&= playing;
    this.touched = true;
    this.glide = 1;
    this.version++;
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.version++;
  }

  goLive() {
    if (!this.isGrowing) return;
    this.seek(this.overview.last);
    this.speed = 1;
    this.playing = this.following = true;
  }

  /** @param {number} unit */
  select(unit) {
    this.unit = unit;
    this.soughtUnit = 0;
    this.selections++;
    this.version++;
  }

  /** @param {number} id */
  selectByTrueId(id) {
    this.select(this.team ? 0 : id);
    if (this.team) this.soughtUnit = id;
  }

  /** The selected unit's id in the whole battle, or 0. */
  get trueUnit() {
    return this.team ? (this.words.units[this.unit]?.trueId ?? this.soughtUnit) : this.unit;
  }

  /**
   * Moves on by one frame.
   * @param {number} elapsedMs
   */
  advance(elapsedMs) {
    const { first, last, status } = this.overview;
    if (this.wanted < first || (this.wanted > last && status !== "reading")) {
      const asked = this.wanted;
      this.seek(asked);
      this.missingTick = asked;
    }
    if (this.playing && !this.scrubbing && this.wanted === this.tick) this.#play(elapsedMs);
    if (this.connected) this.library.tend(this.wanted, this.overview, this.isMoving);

    const stretch = this.library.stretchWith(this.wanted);
    if (stretch && this.wanted !== this.tick) {
      this.replica.moveTo(stretch, this.wanted);
      this.words.learnRoster(this.state);
      this.map?.takeChanges(this.state.table("terrain_changes"));
      this.version++;
    }
    const sought = this.soughtUnit && sightingByTrueId(this.state, this.team, this.soughtUnit);
    if (sought) this.select(sought.viewId);
    const loaded = stretch ? this.library.around(this.wanted, this.overview) : this.loaded;
    if (loaded.length !== this.loaded.length || loaded.some((each, i) => each !== this.loaded[i])) {
      this.loaded = loaded;
      this.version++;
    }
  }

  /** @param {number} elapsedMs */
  #play(elapsedMs) {
    const glide =
      this.glide + (Math.min(elapsedMs, MAX_FRAME_MS) / 1000) * this.manifest.tickRate * this.speed;
    const ticks = Math.max(Math.ceil(glide) - 1, 0);
    if (this.wanted + ticks > this.overview.last) {
      this.wanted = this.overview.last;
      this.glide = 1;
      if (!this.isGrowing) this.setPlaying(false);
    } else {
      this.wanted += ticks;
      this.glide = glide - ticks;
    }
  }
}
