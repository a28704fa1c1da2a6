/** @import { Stretch } from "./stretch.js" */
/** @import { Columns, Command, Said } from "./types.js" */
/** @import { Words } from "./words.js" */
import { describeInput, inputKind } from "./order-sentences.js";
import { textOf } from "./phrases.js";
import { describeEvent } from "./sentences.js";

/** One call reads about this many sentences, so that the page goes on answering during a long search. */
const SENTENCES_AT_A_TIME = 20_000;

/** @typedef {{ ticks: Int32Array, rows: Int32Array }} Lines A row is one of the events, or `~i` for input `i`. */

/** @type {Lines} */
const NO_LINES = { ticks: new Int32Array(), rows: new Int32Array() };

/** @param {string} term */
export const isInstanceTerm = (term) => /^@\d+$/.test(term);

/** @param {string} term */
const isUnitTerm = (term) => /^#\d+$/.test(term);

/** @param {string} text */
export const termsOf = (text) => text.split(/\s+/).filter(Boolean);

/** @typedef {(events: Columns) => (row: number) => boolean} EventTest */

/**
 * "#7" is a unit, "@12" an effect instance, and any other term is part of a name. Names are matched once,
 * so that an event which has one costs only lookups.
 * @param {Words} words @param {string} term
 * @returns {EventTest}
 */
function eventTest(words, term) {
  const id = Number(term.slice(1));
  if (isUnitTerm(term))
    return ({ source, target }) =>
      (row) =>
        source[row] === id || target[row] === id;
  if (isInstanceTerm(term))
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

/** Picks the lines of the log that have every term, among their names or in the words that they show. */
export class LogFilter {
  /** @type {WeakMap<Stretch, Lines>} */
  #found = new WeakMap();
  #sentencesRead = 0;

  /**
   * @param {Words} words
   * @param {string} text
   * @param {string} kind The name of an event kind, "command", "say", or "" for all.
   */
  constructor(words, text, kind) {
    this.words = words;
    this.kind = kind;
    const isId = (/** @type {string} */ term) => isUnitTerm(term) || isInstanceTerm(term);
    // Ids come first, since they rule out most lines without a sentence being read.
    this.terms = termsOf(text.toLowerCase())
      .map((term) => ({ term, isId: isId(term), test: eventTest(words, term) }))
      .sort((a, b) => Number(b.isId) - Number(a.isId));
  }

  /**
   * Each stretch's lines in order. Until `isDone`, some stretches are left for the next call.
   * @param {Stretch[]} stretches
   */
  lines(stretches) {
    this.#sentencesRead = 0;
    for (const stretch of stretches) {
      if (!this.#found.has(stretch) && this.#sentencesRead < SENTENCES_AT_A_TIME)
        this.#found.set(stretch, this.#search(stretch));
    }
    const found = stretches.map((stretch) => this.#found.get(stretch) ?? NO_LINES);
    return { found, isDone: !found.includes(NO_LINES) };
  }

  /** @param {Stretch} stretch */
  #search({ events, inputs }) {
    const takesEvent = this.#testOf(events);
    const most = events.tick.length + inputs.length;
    const [ticks, rows] = [new Int32Array(most), new Int32Array(most)];
    let count = 0;
    for (let row = 0, input = 0; row + input < most;) {
      const isInput = input < inputs.length && !(events.tick[row] < inputs[input].tick);
      if (isInput ? this.#takesInput(inputs[input]) : takesEvent(row)) {
        ticks[count] = isInput ? inputs[input].tick : events.tick[row];
        rows[count++] = isInput ? ~input : row;
      }
      if (isInput) input++;
      else row++;
    }
    return { ticks: ticks.slice(0, count), rows: rows.slice(0, count) };
  }

  /** @param {Columns} events @returns {(row: number) => boolean} */
  #testOf(events) {
    const { words, terms } = this;
    const kind = words.eventKind(this.kind);
    const tests = terms.map(({ test }) => test(events));
    return (row) => {
      if (this.kind !== "" && events.kind[row] !== kind) return false;
      for (let i = 0, line = ""; i < tests.length; i++) {
        if (tests[i](row)) continue;
        if (terms[i].isId) return false;
        line ||= this.#read(events.tick[row], describeEvent(words, events, row));
        if (!line.includes(terms[i].term)) return false;
      }
      return true;
    };
  }

  /** @param {Command | Said} input */
  #takesInput(input) {
    const kind = inputKind(input);
    /** @param {number} unit */
    const names = (unit) =>
      "unit" in input && (input.unit === unit || input.target === unit || input.units.includes(unit));
    /** @param {{ term: string }} term */
    const has = ({ term }) =>
      isUnitTerm(term)
        ? names(Number(term.slice(1)))
        : `${kind} ${this.#read(input.tick, describeInput(this.words, input))}`.includes(term);
    return (this.kind === "" || this.kind === kind) && this.terms.every(has);
  }

  /** @param {number} tick @param {import("./phrases.js").Piece[]} sentence */
  #read(tick, sentence) {
    this.#sentencesRead++;
    return `${tick} ${textOf(sentence).toLowerCase()}`;
  }
}
