/** @import { Stretch } from "./stretch.js" */
/** @import { Columns, Command, Said } from "./types.js" */
/** @import { Words } from "./words.js" */
import { make } from "./dom.js";
import { describeInput, inputKind } from "./order-sentences.js";

/** @typedef {(events: Columns) => (row: number) => boolean} EventTest */

/**
 * "#7" is a unit, "@12" an effect instance, and any other term is part of a name. Names are matched once,
 * so that a million events cost only lookups.
 * @param {Words} words @param {string} term
 * @returns {EventTest}
 */
function eventTest(words, term) {
  const id = Number(term.slice(1));
  if (/^#\d+$/.test(term))
    return ({ source, target }) =>
      (row) =>
        source[row] === id || target[row] === id;
  if (/^@\d+$/.test(term))
    return ({ uid }) =>
      (row) =>
        uid[row] === id;
  /** @param {string | undefined} list */
  const hits = (list) =>
    (list ? words.manifest.names[list] : []).map((name) => name.toLowerCase().includes(term));
  const [kinds, causes, effects, types] = ["event_kind", "cause", "effect", "unit_type"].map(hits);
  const subjects = words.subjectLists.map(hits);
  const units = words.units.map(({ type }) => types[type]);
  return ({ kind, cause, effect, subject, source, target }) =>
    (row) =>
      kinds[kind[row]] ||
      causes[cause[row]] ||
      (effect[row] >= 0 && effects[effect[row]]) ||
      subjects[kind[row]]?.[subject[row]] ||
      units[source[row]] ||
      units[target[row]];
}

/** Picks the lines of the log that have every term. */
export class LogFilter {
  /** @type {WeakMap<Stretch, { ticks: Int32Array, rows: Int32Array }>} */
  #found = new WeakMap();

  /**
   * @param {Words} words
   * @param {string} text
   * @param {string} kind The name of an event kind, "command", "say", or "" for all.
   */
  constructor(words, text, kind) {
    this.words = words;
    this.terms = text.toLowerCase().split(/\s+/).filter(Boolean);
    this.tests = this.terms.map((term) => eventTest(words, term));
    this.kind = kind;
    const wanted = words.eventKind(kind);
    if (kind !== "") this.tests.unshift((events) => (row) => events.kind[row] === wanted);
  }

  /**
   * A stretch's lines in order: a row of its events, or `~i` for its input `i`.
   * @param {Stretch} stretch
   */
  lines(stretch) {
    const found = this.#found.get(stretch) ?? this.#search(stretch);
    this.#found.set(stretch, found);
    return found;
  }

  /** @param {Stretch} stretch */
  #search({ events, inputs }) {
    const tests = this.tests.map((test) => test(events));
    const most = events.tick.length + inputs.length;
    const [ticks, rows] = [new Int32Array(most), new Int32Array(most)];
    let count = 0;
    for (let row = 0, input = 0; row + input < most;) {
      const isInput = input < inputs.length && !(events.tick[row] < inputs[input].tick);
      let passes = !isInput || this.#takes(inputs[input]);
      for (let i = 0; passes && !isInput && i < tests.length; i++) passes = tests[i](row);
      if (passes) {
        ticks[count] = isInput ? inputs[input].tick : events.tick[row];
        rows[count++] = isInput ? ~input : row;
      }
      if (isInput) input++;
      else row++;
    }
    return { ticks: ticks.slice(0, count), rows: rows.slice(0, count) };
  }

  /** @param {Command | Said} input */
  #takes(input) {
    const kind = inputKind(input);
    const text = () => make("p", `${kind} `, ...describeInput(this.words, input)).textContent ?? "";
    /** @param {number} unit */
    const names = (unit) =>
      "unit" in input && (input.unit === unit || input.target === unit || input.units.includes(unit));
    /** @param {string} term */
    const has = (term) =>
      /^#\d+$/.test(term) ? names(Number(term.slice(1))) : text().toLowerCase().includes(term);
    return (this.kind === "" || this.kind === kind) && this.terms.every(has);
  }
}
