/** @import { Session } from "./session.js" */
/** @import { Columns } from "./types.js" */
import { byId, effectLink, fill, find, make, meter, tinted, titled, unitLink } from "./dom.js";
import { COLORS, effectColor, teamColor } from "./palette.js";
import { lowerBound } from "./search.js";
import { amountText, roughAmountText } from "./words.js";

const MAX_BARS = 16;

/** @typedef {{ label: HTMLElement, color: string, amount: number }} Bar */

/** Sums by key, of which only the largest are drawn. */
class Totals {
  /** @type {Map<number, number>} */
  #sums = new Map();

  /** @param {number} key @param {number} amount */
  add(key, amount) {
    if (amount > 0) this.#sums.set(key, (this.#sums.get(key) ?? 0) + amount);
  }

  /** @param {(key: number) => Omit<Bar, "amount">} describe @returns {Bar[]} */
  bars(describe) {
    /** @type {[number, number][]} */
    const largest = [];
    this.#sums.forEach((amount, key) => {
      if (largest.length === MAX_BARS && amount <= largest[MAX_BARS - 1][1]) return;
      largest.splice(largest.findLastIndex(([, other]) => other >= amount) + 1, 0, [key, amount]);
      largest.splice(MAX_BARS);
    });
    return largest.map(([key, amount]) => ({ ...describe(key), amount }));
  }
}

/**
 * All damage that each row of the roster is credited with, in thousandths. It may not fit in 32 bits.
 * A team's view has no such totals, so there it is the sum of the hits that the team saw.
 * @param {Session} session
 */
function damageDealt(session) {
  const roster = session.state.table("roster");
  if (session.team) {
    const seen = new Float64Array(roster.rows);
    forEachCredit(session, (source, _, amount) => source > 0 && (seen[source - 1] += amount));
    return seen;
  }
  const millions = roster.column("dealt_millions");
  return new Float64Array(roster.column("dealt")).map((rest, row) => rest + millions[row] * 1e9);
}

/** @param {Session} session @param {number} id */
const unitBar = ({ words }, id) => ({
  label: words.viewer && !id ? make("span.muted", "unseen") : unitLink(words, id),
  color: teamColor(words.teamOf(id)),
});

/**
 * The hits that are loaded, up to the playhead.
 * @param {Session} session
 * @param {(events: Columns, row: number) => void} visit
 */
function forEachHit({ loaded, tick, words }, visit) {
  const damage = words.eventKind("damage");
  for (const { events } of loaded) {
    const { kind } = events;
    for (let row = 0, end = lowerBound(events.tick, tick + 1); row < end; row++) {
      if (kind[row] === damage) visit(events, row);
    }
  }
}

/**
 * Each source's part in those hits. The shares of a hit, if several sources have any, follow it.
 * @param {Session} session
 * @param {(source: number, target: number, amount: number) => unknown} visit
 */
function forEachCredit(session, visit) {
  const share = session.words.eventKind("share");
  forEachHit(session, ({ kind, source, target, amount }, hit) => {
    if (kind[hit + 1] !== share) visit(source[hit], target[hit], amount[hit]);
    for (let row = hit + 1; kind[row] === share; row++) visit(source[row], target[hit], amount[row]);
  });
}

/** @type {Record<string, (session: Session, totals: Totals) => Bar[]>} */
const GROUPINGS = {
  unit(session, totals) {
    const roster = session.state.table("roster");
    const ids = roster.column("id");
    damageDealt(session).forEach((amount, row) => totals.add(ids[row], amount));
    return totals.bars((id) => unitBar(session, id));
  },

  type(session, totals) {
    const { state, words, manifest } = session;
    const roster = state.table("roster");
    const [types, teams] = ["type", "team"].map((name) => roster.column(name));
    const typeCount = manifest.names.unit_type.length;
    damageDealt(session).forEach((amount, row) => totals.add(teams[row] * typeCount + types[row], amount));
    return totals.bars((key) => {
      const color = teamColor(Math.floor(key / typeCount));
      return { label: tinted(make("span.team", words.name("unit_type", key % typeCount)), color), color };
    });
  },

  // A hit that no effect dealt goes by its cause, under a negative key.
  effect(session, totals) {
    const { words } = session;
    forEachHit(session, ({ effect, cause, amount }, row) => {
      totals.add(effect[row] >= 0 ? effect[row] : ~cause[row], amount[row]);
    });
    return totals.bars((key) =>
      key < 0
        ? { label: make("span", words.name("cause", ~key)), color: COLORS.muted }
        : { label: effectLink(words, key, 0), color: effectColor(key) },
    );
  },

  taken(session, totals) {
    forEachCredit(session, (source, target, amount) => target === session.unit && totals.add(source, amount));
    return totals.bars((id) => unitBar(session, id));
  },
};

/** Who or what has dealt the most damage, up to the playhead. */
export class DamageChart {
  #grouping = find("damage-by", HTMLSelectElement);

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.#grouping.onchange = () => session.version++;
  }

  draw() {
    const { session } = this;
    const grouping = this.#grouping.value;
    const bars = GROUPINGS[grouping](session, new Totals());
    const rows = bars.map(({ label, color, amount }) => {
      const figure = titled(make("span.figure", roughAmountText(amount)), amountText(amount));
      return make("div.bar-row", label, meter(amount / bars[0].amount, color), figure);
    });
    // The roster has its totals from the start. Events are only of what is loaded.
    const since =
      session.team || grouping === "effect" || grouping === "taken" ? session.loadedRange.first : 0;
    const empty = grouping === "taken" && !session.unit ? "Select a unit." : "No damage yet.";
    fill(byId("damage-since"), since > 0 && `since tick ${since}`);
    fill(byId("damage"), ...rows, rows.length === 0 && make("p.empty", empty));
  }
}
