/** @import { Stretch } from "./stretch.js" */
/** @import { Columns } from "./types.js" */
/** @import { Words } from "./words.js" */
import { make } from "./dom.js";
import { describeCommand } from "./sentences.js";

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
   * @param {string} kind The name of an event kind, "command", or "" for all.
   */
  constructor(words, text, kind) {
    this.words = words;
    this.terms = text.toLowerCase().split(/\s+/).filter(Boolean);
    this.tests = this.terms.map((term) => eventTest(words, term));
    this.takesCommands = kind === "" || kind === "command";
    const wanted = words.eventKind(kind);
    if (kind !== "") this.tests.unshift((events) => (row) => events.kind[row] === wanted);
  }

  /**
   * A stretch's lines in order: a row of its events, or `~i` for its command `i`.
   * @param {Stretch} stretch
   */
  lines(stretch) {
    const found = this.#found.get(stretch) ?? this.#search(stretch);
    this.#found.set(stretch, found);
    return found;
  }

  /** @param {Stretch} stretch */
  #search({ events, commands }) {
    const tests = this.tests.map((test) => test(events));
    const most = events.tick.length + commands.length;
    const [ticks, rows] = [new Int32Array(most), new Int32Array(most)];
    let count = 0;
    for (let row = 0, command = 0; row + command < most;) {
      const isCommand = command < commands.length && !(events.tick[row] < commands[command].tick);
      let passes = !isCommand || this.#takes(commands[command]);
      for (let i = 0; passes && !isCommand && i < tests.length; i++) passes = tests[i](row);
      if (passes) {
        ticks[count] = isCommand ? commands[command].tick : events.tick[row];
        rows[count++] = isCommand ? ~command : row;
      }
      if (isCommand) command++;
      else row++;
    }
    return { ticks: ticks.slice(0, count), rows: rows.slice(0, count) };
  }

  /** @param {import("./types.js").Command} command */
  #takes(command) {
    const text = () => make("p", "command ", ...describeCommand(this.words, command)).textContent ?? "";
    /** @param {string} term */
    const has = (term) =>
      /^#\d+$/.test(term)
        ? [command.unit, command.target].includes(Number(term.slice(1)))
        : text().toLowerCase().includes(term);
    return this.takesCommands && this.terms.every(has);
  }
}
