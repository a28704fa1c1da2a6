/** @import { Stretch } from "./stretch.js" */
/** @import { Manifest } from "./types.js" */
import { State } from "./state.js";
import { AFTERGLOW_TICKS, Traces } from "./traces.js";

/** A recording's state at one tick. */
export class Replica {
  tick = -1;
  hash = "";

  /** @param {Manifest} manifest @param {number} team Whose view it is, or 0. */
  constructor(manifest, team) {
    this.state = new State(manifest.tables);
    this.traces = new Traces(manifest, this.state, team);
  }

  /** @param {Stretch} stretch @param {number} target One of its ticks. */
  moveTo(stretch, target) {
    const jumps = this.tick > target || this.tick < stretch.first - 1;
    if (jumps) this.traces.clear();
    for (let tick = jumps ? stretch.first : this.tick + 1; tick <= target; tick++) {
      if (target - tick < AFTERGLOW_TICKS && this.tick === tick - 1) this.traces.remember();
      if (tick === stretch.first) this.state.clear();
      this.state.apply(stretch.deltas[tick - stretch.first]);
      this.tick = tick;
      this.traces.take(tick, stretch.events);
    }
    this.hash = stretch.hashes[target - stretch.first];
    this.traces.fade(target);
  }
}
