// Commands, queued orders and what seats said, in words.

/** @import { Piece } from "./phrases.js" */
/** @import { Command, Said } from "./types.js" */
/** @import { Words } from "./words.js" */
import { styled, unitPhrase } from "./phrases.js";
import { countText } from "./words.js";

const MAX_MEMBERS_NAMED = 3;

/** @type {Record<string, string>} The list that names a command's subject, by its kind. */
const COMMAND_SUBJECTS = {
  cast: "ability",
  cast_at: "ability",
  consume: "item",
  equip: "item",
  unequip: "item",
  drop: "item",
  apply: "effect",
  custom: "command",
};

/** @type {Record<string, string>} What a command whose subject is a seat says of that seat. */
const SEAT_NEWS = {
  concede: "concedes",
  stand_in: "is stood in for by the computer",
  hand_back: "is its player's again",
};

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Whether a kind of command is aimed at its point. @param {string} name */
export const hasPoint = (name) => ["move", "attack_move", "cast_at"].includes(name);

/**
 * @param {Words} words
 * @param {Pick<Command, "kind" | "target" | "subject" | "x" | "y">} order
 * @returns {Piece[]}
 */
export function describeOrder(words, { kind, target, subject, x, y }) {
  const name = words.name("command_kind", kind);
  const list = COMMAND_SUBJECTS[name];
  return [
    styled("b", list ? `${name} ${words.name(list, subject)}` : name),
    hasPoint(name) && ` to ${words.place({ x, y })}`,
    ...(target ? [" on ", unitPhrase(words, target)] : []),
  ];
}

/** @param {Words} words @param {number[]} units @returns {Piece[]} */
function describeMembers(words, units) {
  const more = units.length - MAX_MEMBERS_NAMED;
  return [
    ...units
      .slice(0, MAX_MEMBERS_NAMED)
      .flatMap((unit, i) => [i === 0 ? " orders " : ", ", unitPhrase(words, unit)]),
    more > 0 && ` and ${countText(more, "more unit")}`,
  ];
}

/** @param {Words} words @param {Command} command @returns {Piece[]} */
function describeCommand(words, command) {
  const { kind, sender, unit, units, queue, subject, verdict } = command;
  const news = SEAT_NEWS[words.name("command_kind", kind)];
  if (news && verdict === 0) return [`${capitalised(words.sender(subject))} `, styled("b", news)];
  return [
    sender ? capitalised(words.sender(sender)) : "The scenario",
    ...describeMembers(words, unit ? [unit, ...units] : units),
    queue ? ": then " : ": ",
    ...describeOrder(words, command),
    verdict !== 0 && styled("b.warn", ` refused: ${words.name("verdict", verdict)}`),
  ];
}

/** Its kind of line in the log. @param {Command | Said} input */
export const inputKind = (input) => ("text" in input ? "say" : "command");

/** @param {Words} words @param {Command | Said} input @returns {Piece[]} */
export function describeInput(words, input) {
  if (!("text" in input)) return describeCommand(words, input);
  // A message may hold marks that turn the direction of writing, which must end with it.
  return [
    `${capitalised(words.sender(input.seat))} says to ${input.toAll ? "all" : "its team"}: `,
    styled("bdi", input.text),
  ];
}
