// Events in words. A kind with no sentence here is shown by its fields.

/** @import { Piece } from "./phrases.js" */
/** @import { Columns } from "./types.js" */
/** @import { Words } from "./words.js" */
import { describeOrder } from "./order-sentences.js";
import { effectPhrase, styled, unitPhrase } from "./phrases.js";
import { amountText, countText } from "./words.js";

/**
 * @typedef {object} Parts
 * @property {Piece} source
 * @property {Piece} target
 * @property {Piece} effect
 * @property {string} subject
 * @property {string} amount
 * @property {(field: string) => number} cell
 * @property {Words} words
 */

/** @param {string[]} notes */
const aside = (...notes) => notes.length > 0 && styled("span.muted", ` (${notes.join(", ")})`);

/** The stages of a hit or a heal that changed it. @param {Parts["cell"]} cell */
function stages(cell) {
  const shown = [
    cell("raw") !== cell("amount") && "raw",
    cell("reacted") !== cell("raw") && "reacted",
    cell("absorbed") !== 0 && "absorbed",
  ];
  return aside(...shown.flatMap((field) => (field ? [`${field} ${amountText(cell(field))}`] : [])));
}

/** @param {Piece} effect */
const by = (effect) => (effect ? [" by ", effect] : []);

/** The zone or the terrain behind an effect that no unit gave. @param {Parts} p */
function ground({ cell, words }) {
  const name = cell("source") === 0 && words.ground(cell("effect"));
  return name ? ` from ${name}` : false;
}

/** @param {Parts} p */
function wait({ words, cell, amount }) {
  const { cooldown, recharge } = words.manifest.facts?.abilities[cell("subject")] ?? {};
  return cooldown?.inTurns || recharge?.inTurns ? countText(Number(amount), "turn") : `${amount} s`;
}

/** @param {Parts} p */
const point = (p) => p.words.place({ x: p.cell("raw"), y: p.cell("reacted") });

/** @param {Parts} p */
function aim(p) {
  if (p.cell("target")) return [" on ", p.target];
  if (p.words.hidesAimOf(p.cell("source"))) return [aside("aim hidden")];
  return [` at ${p.words.knowsAimedPoints ? point(p) : "a point"}`];
}

/** @param {Parts} p */
function move(p) {
  if (p.words.viewer && !(p.cell("source") && p.cell("amount")))
    return [p.target, " is moved", ...by(p.effect)];
  const anchor = p.cell("source") ? p.source : point(p);
  if (p.subject === "onto") return [p.target, " teleports to ", anchor, ...by(p.effect)];
  const way = p.subject === "away" ? "away from" : p.subject;
  return [p.target, ` is moved ${way} `, anchor, ...by(p.effect), aside(p.amount)];
}

/** @param {Parts} p */
function death(p) {
  if (p.subject === "dismissed") return [p.target, " is dismissed"];
  return p.cell("source") ? [p.target, " is killed by ", p.source] : [p.target, " dies"];
}

/** @param {Parts} p */
function order({ source, subject, cell, words }) {
  const amount = cell("amount") / 1000;
  if (subject === "end_turn")
    return ["The computer ", styled("b", "ends the turn"), amount > 0 && ` of ${words.sender(amount)}`];
  const given = {
    kind: cell("subject"),
    target: cell("target"),
    subject: amount,
    x: cell("raw"),
    y: cell("reacted"),
  };
  return [source, " decides: ", ...describeOrder(words, given)];
}

/** @type {Record<string, (other: Piece) => Piece[]>} What the computer expects of a choice, by its motive. */
const HOPES = {
  finish: (other) => [" expects to kill ", other],
  harm: (other) => [" expects to hurt or hinder ", other],
  help: (other) => [" expects to heal or strengthen ", other],
  advance: (other) => [" can do nothing from where it is, and closes in on ", other],
  withdraw: () => [" is safer there"],
};

/** @type {Record<string, string>} What an override has a unit do, by its motive. */
const DUTIES = { retreat: "retreat", guard: "guard its place", follow: "follow its lane", use: "use that" };

/** @param {Parts} p */
function motive(p) {
  if (Object.hasOwn(DUTIES, p.subject))
    return [p.source, ` is told to ${DUTIES[p.subject]} by rule ${p.amount} of its conduct`];
  if (!Object.hasOwn(HOPES, p.subject)) return anyKind(p);
  const [gain, danger, nextBest] = ["raw", "reacted", "absorbed"].map((field) => amountText(p.cell(field)));
  return [
    p.source,
    ...HOPES[p.subject](p.cell("target") ? p.target : "others"),
    aside(`score ${p.amount}`, `gain ${gain}`, `danger ${danger}`, `next best ${nextBest}`),
  ];
}

/** @type {Record<string, (parts: Parts) => Piece[]>} */
const SENTENCES = {
  attack: (p) => [p.source, " attacks ", p.target],
  cast: (p) => [p.source, " casts ", styled("b", p.subject), ...aim(p)],
  cast_start: (p) => [p.source, " begins to cast ", styled("b", p.subject), ...aim(p)],
  interrupt: (p) => [
    p.target,
    " stops casting ",
    styled("b", p.subject),
    ...by(p.cell("source") !== 0 && p.source),
    aside(p.words.name("interruption", Number(p.amount))),
  ],
  move,
  survive: (p) => [p.target, " survives with ", styled("b.help", p.amount), " hp"],
  damage: (p) => [
    ...(p.cell("source") ? [p.source, " hits ", p.target, " for "] : [p.target, " takes "]),
    styled("b.harm", p.amount),
    ` ${p.subject}`,
    ...by(p.effect),
    ground(p),
    stages(p.cell),
  ],
  heal: (p) => [
    ...(p.cell("source") ? [p.source, " heals ", p.target, " for "] : [p.target, " regains "]),
    styled("b.help", p.amount),
    ...by(p.effect),
    ground(p),
    stages(p.cell),
  ],
  share: (p) => [
    p.cell("source") ? p.source : p.words.giver(p.cell("effect")),
    " is credited ",
    styled("b", p.amount),
    " of that on ",
    p.target,
  ],
  change: (p) => [
    p.target,
    ` has ${p.subject} changed by `,
    styled("b", p.amount),
    ...by(p.effect),
    ground(p),
  ],
  apply: (p) => [
    ...(p.cell("source") ? [p.source, " puts ", p.effect, " on ", p.target] : [p.target, " gets ", p.effect]),
    ground(p),
    aside(p.subject, `×${p.amount}`),
  ],
  remove: (p) => [p.target, " loses ", p.effect, aside(p.subject)],
  lose_stacks: (p) => [p.effect, " on ", p.target, ` is down to ×${p.amount}`],
  suppress: (p) => [p.effect, " on ", p.target, " is suppressed", aside(p.subject)],
  resume: (p) => [p.effect, " on ", p.target, " resumes"],
  death,
  rise: (p) => [
    p.target,
    " rises with ",
    styled("b.help", p.amount),
    " hp",
    ...(p.cell("source") && p.cell("source") !== p.cell("target") ? [", raised by ", p.source] : []),
  ],
  transform: (p) =>
    p.cell("subject") === p.words.units[p.cell("target")]?.type
      ? [p.target, " has its own form again"]
      : [p.target, " takes the form of ", styled("b", p.subject)],
  convert: (p) => [p.target, " now fights for ", styled("b", `team ${p.subject}`)],
  zone: (p) => [
    p.source,
    " leaves a zone of ",
    p.effect,
    ` at ${point(p)}`,
    aside(`radius ${p.amount}`, p.subject),
  ],
  channel: (p) => [p.source, " channels ", styled("b", p.subject), ...aim(p)],
  cooldown: (p) => [
    p.source,
    " sets the wait of ",
    p.target,
    " for ",
    styled("b", p.subject),
    ` to ${wait(p)}`,
    ...by(p.effect),
  ],
  copy: (p) => [
    p.effect,
    ` is ${p.subject === "1" ? "transferred" : "copied"} from `,
    p.source,
    " to ",
    p.target,
  ],
  summon: (p) => [p.source, " summons ", p.target],
  arrive: (p) => [p.target, " arrives"],
  order,
  motive,
  turn: (p) => ["The turn of ", p.cell("target") ? p.target : `team ${p.subject}`, " begins"],
  limit: (p) => [
    p.target,
    p.subject === "amount" ? " has an amount held at the highest number" : ` is at the limit of ${p.subject}`,
    ...by(p.effect),
  ],
  miss: (p) => [p.target, " evades the attack of ", p.source, ...by(p.effect)],
  terrain: (p) => [
    ...(p.cell("source")
      ? [p.source, ` turns ${countText(Number(p.amount), "cell")}`]
      : [`${countText(Number(p.amount), "cell")} ${p.amount === "1" ? "turns" : "turn"}`]),
    " into ",
    styled("b", p.subject),
    ...(p.cell("target") && p.cell("target") !== p.cell("source") ? [" at ", p.target] : []),
    ...by(p.effect),
  ],
};

/** @param {Parts} p */
const anyKind = (p) => [
  p.source,
  " → ",
  p.target,
  ...by(p.effect),
  aside(`subject ${p.subject}`, `amount ${p.amount}`),
];

/** @param {Words} words @param {Columns} events @param {number} row */
export function describeEvent(words, events, row) {
  const cell = (/** @type {string} */ field) => events[field][row];
  const party = (/** @type {number} */ id) =>
    words.viewer && !id ? styled("span.muted", "someone unseen") : unitPhrase(words, id);
  const list = words.subjectLists[cell("kind")];
  return (SENTENCES[words.name("event_kind", cell("kind"))] ?? anyKind)({
    source: party(cell("source")),
    target: party(cell("target")),
    effect: cell("effect") >= 0 && effectPhrase(words, cell("effect"), cell("uid")),
    subject: list ? words.name(list, cell("subject")) : String(cell("subject")),
    amount: amountText(cell("amount")),
    cell,
    words,
  });
}
