/** @import { Session } from "./session.js" */
/** @import { Stretch } from "./stretch.js" */
import { byId, fill, find, linked, make, titled } from "./dom.js";
import { LogFilter, isInstanceTerm, termsOf } from "./log-filter.js";
import { LongList } from "./long-list.js";
import { describeInput, inputKind } from "./order-sentences.js";
import { nodesOf } from "./phrases.js";
import { lowerBound } from "./search.js";
import { describeEvent } from "./sentences.js";
import { countText } from "./words.js";

/**
 * Says which ticks a panel covers, if not all.
 * @param {Session} session
 */
export function coverageText({ loadedRange: { first, last }, overview }) {
  return first === overview.first && last === overview.last ? "" : ` in ticks ${first}–${last}`;
}

/** The combat log: every event, command and message around the playhead. */
export class Log {
  #text = find("log-text", HTMLInputElement);
  #kind = find("log-kind", HTMLSelectElement);
  #ownOnly = find("log-own", HTMLInputElement);
  #list = new LongList(byId("log"), { wraps: true });
  #selections = 0;
  #filterKey = "";
  /** What the list last scrolled to. It is left alone until that changes. */
  #focusKey = "";

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.filter = new LogFilter(session.words, "", "");
    this.#kind.append(
      ...["command", "say", ...session.manifest.names.event_kind].map((kind) => new Option(kind)),
    );
    for (const control of [this.#text, this.#kind, this.#ownOnly]) control.oninput = () => session.version++;
  }

  /** @param {number} uid */
  showInstance(uid) {
    this.#followSelection();
    this.#text.value = `@${uid}`;
    this.#kind.value = "";
    this.session.version++;
  }

  /** A unit that has just been selected takes the place of an instance in the filter. */
  #followSelection() {
    if (this.#selections === this.session.selections) return;
    this.#selections = this.session.selections;
    this.#ownOnly.checked = true;
    const terms = termsOf(this.#text.value);
    if (terms.some(isInstanceTerm))
      this.#text.value = terms.filter((term) => !isInstanceTerm(term)).join(" ");
  }

  draw() {
    const { session } = this;
    const { words, unit, tick, loaded } = session;
    this.#followSelection();
    // An instance's lines are all shown, whichever units they are about.
    const canNarrow = unit !== 0 && !termsOf(this.#text.value).some(isInstanceTerm);
    byId("log-own-label").hidden = !canNarrow;
    const text = `${this.#text.value} ${canNarrow && this.#ownOnly.checked ? `#${unit}` : ""}`.trim();
    const key = JSON.stringify([text, this.#kind.value, text && words.units.length]);
    if (key !== this.#filterKey) this.filter = new LogFilter(words, text, this.#kind.value);
    this.#filterKey = key;

    const { found, isDone } = this.filter.lines(loaded);
    if (!isDone) requestAnimationFrame(() => session.version++);
    const linesBefore = (/** @type {number} */ limit) =>
      found.reduce((sum, { ticks }) => sum + lowerBound(ticks, limit), 0);
    const count = linesBefore(session.overview.last + 1);
    const [start, end] = [linesBefore(tick), linesBefore(tick + 1)];
    const focusKey = `${key} ${start} ${end}`;
    const focus = focusKey === this.#focusKey ? undefined : { start: Math.min(start, end - 1), end };
    this.#focusKey = focusKey;

    fill(byId("log-count"), countText(count, "line") + (isDone ? coverageText(session) : " so far"));
    byId("log-empty").hidden = count > 0 || !isDone;
    /** @param {number} index */
    const makeRow = (index) => {
      let part = 0;
      for (; index >= found[part].rows.length; part++) index -= found[part].rows.length;
      return this.#line(loaded[part], found[part].rows[index], found[part].ticks[index]);
    };
    this.#list.show(count, makeRow, focus);
  }

  /** @param {Stretch} stretch @param {number} row @param {number} tick */
  #line({ events, inputs }, row, tick) {
    const { words, tick: now } = this.session;
    const kind = row < 0 ? inputKind(inputs[~row]) : words.name("event_kind", events.kind[row]);
    const text = make(
      "span.text",
      ...nodesOf(row < 0 ? describeInput(words, inputs[~row]) : describeEvent(words, events, row)),
    );
    const cause =
      row >= 0 && events.cause[row] !== 0 ? `Cause: ${words.name("cause", events.cause[row])}` : "";
    const when = tick === now ? "now" : tick < now ? "past" : "future";
    const line = make(
      `div.line.${when}`,
      make("span.tick", String(tick)),
      make("span.kind", kind),
      titled(text, cause),
    );
    line.dataset.kind = kind;
    return linked(line, "tick", tick);
  }
}
