/** @import { Session } from "./session.js" */
/** @import { Words } from "./words.js" */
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
 * A part of the damage: the unit at its other end, or 0 for none, and the effect that dealt it. A hit that no
 * effect dealt has `~cause` there.
 * @typedef {(unit: number, means: number, amount: number) => void} Visit
 */

/**
 * Each source's part in the hits that are loaded, up to the playhead. The shares of a hit, if several sources have
 * any, follow it.
 * @param {Session} session
 * @param {(source: number, target: number, means: number, amount: number) => unknown} visit
 */
function forEachCredit({ loaded, tick, words }, visit) {
  const [damage, share] = [words.eventKind("damage"), words.eventKind("share")];
  for (const { events } of loaded) {
    const { kind, source, target, effect, cause, amount } = events;
    for (let hit = 0, end = lowerBound(events.tick, tick + 1); hit < end; hit++) {
      if (kind[hit] !== damage) continue;
      const means = effect[hit] >= 0 ? effect[hit] : ~cause[hit];
      if (kind[hit + 1] !== share) visit(source[hit], target[hit], means, amount[hit]);
      for (let row = hit + 1; kind[row] === share; row++) visit(source[row], target[hit], means, amount[row]);
    }
  }
}

/** @type {Record<string, (session: Session, visit: Visit) => void>} */
const SCOPES = {
  all: (session, visit) => forEachCredit(session, (source, _, means, amount) => visit(source, means, amount)),
  taken: (session, visit) =>
    forEachCredit(
      session,
      (source, target, means, amount) => target === session.unit && visit(source, means, amount),
    ),
  dealt: (session, visit) =>
    forEachCredit(
      session,
      (source, target, means, amount) => source === session.unit && visit(target, means, amount),
    ),
};

/**
 * All damage by units, from the roster, which has it from the start whatever is loaded. It does not say by which
 * means, and neither a team's view nor a battle that has forgotten units has it.
 * @param {Session} session @param {Visit} visit
 */
function forEachTotal({ state }, visit) {
  const [ids, dealt, millions] = ["id", "dealt", "dealt_millions"].map((name) =>
    state.table("roster").column(name),
  );
  ids.forEach((id, row) => visit(id, -1, dealt[row] + millions[row] * 1e9));
}

/** Whether a zone or a terrain gives any effect, and so the events may have damage that the roster lacks. @param {Session} session */
const hasGround = ({ manifest: { zones, map } }) =>
  zones.length > 0 || map?.terrains.some(({ effect }) => effect >= 0);

/** Damage with no unit behind it goes by its effect, under a negative key. @param {number} means */
const groundKey = (means) => ~Math.max(means + 1, 0);

/** @param {Words} words @param {number} key */
function groundBar(words, key) {
  const effect = ~key - 1;
  return { label: make("span", words.giver(effect)), color: effect < 0 ? COLORS.muted : effectColor(effect) };
}

/**
 * @typedef {object} Grouping
 * @property {(words: Words, unit: number, means: number) => number} key
 * @property {(words: Words, key: number) => Omit<Bar, "amount">} describe
 */

/** @type {Record<string, Grouping>} */
const GROUPINGS = {
  unit: {
    key: (_, unit, means) => unit || groundKey(means),
    describe: (words, id) =>
      id < 0 ? groundBar(words, id) : { label: unitLink(words, id), color: teamColor(words.teamOf(id)) },
  },
  type: {
    key: (words, unit, means) =>
      unit
        ? words.teamOf(unit) * words.manifest.names.unit_type.length + (words.units[unit]?.type ?? 0)
        : groundKey(means),
    describe(words, key) {
      if (key < 0) return groundBar(words, key);
      const types = words.manifest.names.unit_type.length;
      const color = teamColor(Math.floor(key / types));
      return { label: tinted(make("span.team", words.name("unit_type", key % types)), color), color };
    },
  },
  effect: {
    key: (_words, _unit, means) => means,
    describe: (words, means) =>
      means < 0
        ? { label: make("span", words.name("cause", ~means)), color: COLORS.muted }
        : { label: effectLink(words, means, 0), color: effectColor(means) },
  },
};

/** Who or what has dealt the most damage up to the playhead: to the selected unit, or else in the whole battle. */
export class DamageChart {
  #scope = find("damage-of", HTMLSelectElement);
  #grouping = find("damage-by", HTMLSelectElement);
  #unit = 0;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.#scope.onchange = this.#grouping.onchange = () => session.version++;
  }

  /** The list of scopes is the chart's title, so it names the unit. */
  #followSelection() {
    const { unit, words } = this.session;
    const [all, taken, dealt] = this.#scope.options;
    if (unit !== this.#unit && (unit === 0 || all.selected)) this.#scope.value = unit ? "taken" : "all";
    this.#unit = unit;
    this.#scope.disabled = unit === 0;
    fill(taken, `Damage to ${words.unit(unit)}`);
    fill(dealt, `Damage by ${words.unit(unit)}`);
  }

  draw() {
    this.#followSelection();
    const { session } = this;
    const { words, loadedRange } = session;
    const [scope, grouping] = [this.#scope.value, this.#grouping.value];
    const { key, describe } = GROUPINGS[grouping];
    const totals = new Totals();
    /** @type {Visit} */
    const add = (unit, means, amount) => totals.add(key(words, unit, means), amount);
    const listsAll = !session.team && session.state.table("forgotten").rows === 0;
    const usesRoster = scope === "all" && grouping !== "effect" && listsAll;
    if (usesRoster) forEachTotal(session, add);
    if (!usesRoster) SCOPES[scope](session, add);
    else if (loadedRange.first === 0 && hasGround(session))
      SCOPES.all(session, (unit, means, amount) => unit === 0 && add(unit, means, amount));

    const bars = totals.bars((each) => describe(words, each));
    const rows = bars.map(({ label, color, amount }) => {
      const figure = titled(make("span.figure", roughAmountText(amount)), amountText(amount));
      return make("div.bar-row", label, meter(amount / bars[0].amount, color), figure);
    });
    const note = usesRoster ? "Only what units dealt." : `Since tick ${loadedRange.first}.`;
    fill(
      byId("damage"),
      loadedRange.first > 0 && make("p.note", note),
      ...rows,
      rows.length === 0 && make("p.empty", "No damage yet."),
    );
  }
}
