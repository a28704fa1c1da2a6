/** @import { Session } from "./session.js" */
/** @import { Stretch } from "./stretch.js" */
/** @import { Words } from "./words.js" */
import { byId, effectLink, fill, linked, make, tinted, titled } from "./dom.js";
import { coverageText } from "./log.js";
import { LongList } from "./long-list.js";
import { effectColor } from "./palette.js";
import { EFFECT_FLAGS, countText } from "./words.js";

/** With more than this, the timeline is of one unit at a time. */
const MAX_SPANS_OF_ALL = 20_000;

/**
 * @typedef {{ first: number, last: number, stacks: number, flags: number, source: number }} Span
 * @typedef {{ uid: number, effect: number, holder: number, spans: Span[] }} Instance
 */

/**
 * Adds the instances that came and went within one tick. No state holds them, so only events tell of them.
 * @param {Map<number, Instance>} instances
 * @param {Words} words
 * @param {Stretch} stretch
 * @param {number} unit 0 for all.
 */
function addShortLived(instances, words, { events }, unit) {
  const { kind, uid, effect, target, source, tick, amount } = events;
  const apply = words.eventKind("apply");
  for (let row = kind.indexOf(apply); row >= 0; row = kind.indexOf(apply, row + 1)) {
    if (uid[row] === 0 || instances.has(uid[row]) || (unit !== 0 && target[row] !== unit)) continue;
    const span = {
      first: tick[row],
      last: tick[row],
      stacks: amount[row] / 1000,
      flags: 0,
      source: source[row],
    };
    instances.set(uid[row], { uid: uid[row], effect: effect[row], holder: target[row], spans: [span] });
  }
}

/**
 * @param {Words} words
 * @param {Stretch[]} stretches
 * @param {number} unit 0 for all.
 * @returns {Instance[]} By unique id, which is also by age.
 */
function gatherInstances(words, stretches, unit) {
  /** @type {Map<number, Instance>} */
  const instances = new Map();
  for (const { spans } of stretches) {
    const { holder, uid, effect, source, first, last, stacks, flags } = spans;
    for (let row = 0; row < uid.length; row++) {
      if (unit !== 0 && holder[row] !== unit) continue;
      let instance = instances.get(uid[row]);
      instance ??= {
        uid: uid[row],
        effect: effect[row],
        holder: holder[row],
        spans: [],
      };
      instances.set(uid[row], instance);
      // A span is cut in two where a stretch ends.
      const before = instance.spans.at(-1);
      if (before?.stacks === stacks[row] && before.flags === flags[row] && before.source === source[row])
        before.last = last[row];
      else
        instance.spans.push({
          first: first[row],
          last: last[row],
          stacks: stacks[row],
          flags: flags[row],
          source: source[row],
        });
    }
  }
  for (const stretch of stretches) addShortLived(instances, words, stretch, unit);
  return [...instances.values()].sort((a, b) => a.uid - b.uid);
}

/** A row for each effect instance, with a bar over the ticks on which it was held. */
export class Timeline {
  #list = new LongList(byId("timeline"));
  /** @type {{ loaded: Stretch[], unit: number, isTooMany: boolean, instances: Instance[] }} */
  #gathered = { loaded: [], unit: 0, isTooMany: false, instances: [] };
  #newest = -1;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  draw() {
    const { session } = this;
    const { loaded, unit, tick, words } = session;
    if (loaded !== this.#gathered.loaded || unit !== this.#gathered.unit) {
      const isTooMany =
        !unit && loaded.reduce((sum, { spans }) => sum + spans.uid.length, 0) > MAX_SPANS_OF_ALL;
      this.#gathered = {
        loaded,
        unit,
        isTooMany,
        instances: isTooMany ? [] : gatherInstances(words, loaded, unit),
      };
      this.#newest = -1;
    }
    const { instances, isTooMany } = this.#gathered;
    const whose = unit ? ` on ${words.unit(unit)}` : "";
    fill(
      byId("timeline-count"),
      !isTooMany && countText(instances.length, "instance") + whose + coverageText(session),
    );
    fill(byId("timeline-empty"), isTooMany ? "Select a unit to see its effects." : "No effects.");
    byId("timeline-empty").hidden = instances.length > 0;
    const { first, last } = session.loadedRange;
    fill(byId("timeline-axis"), make("span", String(first)), make("span", String(last)));
    byId("timeline").style.setProperty("--now", this.#share(tick + 0.5 - first));

    const newest = instances.findLastIndex(({ spans }) => spans[0].first <= tick);
    const focus = newest === this.#newest ? undefined : { start: newest, end: newest + 1 };
    this.#newest = newest;
    this.#list.show(instances.length, (index) => this.#row(instances[index]), focus);
  }

  /** @param {number} ticks */
  #share(ticks) {
    const { first, last } = this.session.loadedRange;
    return `${((ticks / (last - first + 1)) * 100).toFixed(3)}%`;
  }

  /** @param {Instance} instance */
  #row({ uid, effect, holder, spans }) {
    const { words, tick, loadedRange } = this.session;
    const bars = spans.map(({ first, last, stacks, flags, source }) => {
      const giver = source ? words.unit(source) : words.ground(effect);
      const whose = `on ${words.unit(holder)}${giver && `, from ${giver}`}`;
      const isSuppressed = (flags & EFFECT_FLAGS.suppressed) !== 0;
      const bar = make(isSuppressed ? "span.span.suppressed" : "span.span", stacks > 1 && String(stacks));
      bar.style.left = this.#share(first - loadedRange.first);
      bar.style.width = this.#share(last - first + 1);
      titled(bar, `Ticks ${first}–${last}: ×${stacks}${isSuppressed ? ", suppressed" : ""}, ${whose}`);
      return linked(linked(bar, "tick", first), "unit", holder);
    });
    const isHeld = spans.some(({ first, last }) => first <= tick && tick <= last);
    const lane = tinted(make("span.lane", ...bars), effectColor(effect));
    return make(isHeld ? "div.line.held" : "div.line", effectLink(words, effect, uid), lane);
  }
}
