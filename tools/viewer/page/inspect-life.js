// The inspector's lines on what a unit has become, and on its corpse.

/** @import { Child } from "./dom.js" */
/** @import { Session } from "./session.js" */
import { effectLink, make, pair, unitLink } from "./dom.js";
import { hasSecrets } from "./fog.js";
import {
  NEVER,
  castTimeLeft,
  corpseAt,
  formOf,
  leftZones,
  propFlag,
  sideOf,
  timeLeft,
  turnsOfTeam,
} from "./lives.js";
import { turnsEnded } from "./seats.js";
import { amountText } from "./words.js";

/** @param {Session} session @param {string} name @param {string} column */
function cellOfUnit({ state, unit }, name, column) {
  const table = state.table(name);
  return /** @type {number | undefined} */ (table.column(column)[table.find(unit)]);
}

/** @param {Session} session @returns {Child} */
function summonerPair(session) {
  const summoner = cellOfUnit(session, "roster", "summoner") ?? 0;
  return summoner !== 0 && pair("summoned by", unitLink(session.words, summoner));
}

/** @param {Session} session @returns {Child} */
function castPair(session) {
  const { words, state, unit } = session;
  const cell = (/** @type {string} */ column) => cellOfUnit(session, "casts", column) ?? -1;
  if (cell("ability") < 0) return false;
  const aim = cell("target")
    ? ["on ", unitLink(words, cell("target"))]
    : [`at ${words.place({ x: cell("x"), y: cell("y") })}`];
  const entry = pair(cell("next_pulse_at") ? "channels" : "casts", words.name("ability", cell("ability")));
  const end = `${castTimeLeft(session, state.table("casts").find(unit))} left`;
  entry.append(make("dd.note", ...(hasSecrets(session, unit) ? ["aim hidden"] : aim), `, ${end}`));
  return entry;
}

/** For a living unit. @param {Session} session @returns {Child[]} */
export function lifePairs(session) {
  const { state, words, unit } = session;
  const [team, side, form] = [words.teamOf(unit), sideOf(session, unit), formOf(session, unit)];
  const endsAt = cellOfUnit(session, "lives", "ends_at") ?? NEVER;
  const turns = cellOfUnit(session, "lives", "in_turns") ? turnsEnded(state, unit, team) : null;
  return [
    side !== team && pair("fights for", `team ${side}`),
    form !== words.units[unit]?.type && pair("form", words.name("unit_type", form)),
    ((cellOfUnit(session, "units", "flags") ?? 0) & propFlag(session)) !== 0 && pair("is", "a prop"),
    summonerPair(session),
    endsAt !== NEVER && pair("time left", timeLeft(session, endsAt, turns)),
    castPair(session),
  ];
}

/** For a dead unit. @param {Session} session @returns {Child[]} */
export function corpsePairs(session) {
  const { state, words, unit, manifest, tick } = session;
  const row = state.table("corpses").find(unit);
  if (row < 0) return [summonerPair(session)];
  const { rising, rotsAt, ...place } = corpseAt(session, row);
  const turns = manifest.facts?.corpseTime.inTurns ? turnsOfTeam(state, words.teamOf(unit)) : null;
  const isRotting = rotsAt !== NEVER && rotsAt > (turns ?? tick);
  return [
    summonerPair(session),
    pair("corpse at", words.place(place)),
    isRotting && !rising && pair("gone", `in ${timeLeft(session, rotsAt, turns)}`),
    ...(rising
      ? [
          pair("rises", rising.when),
          pair("at", words.place(rising)),
          pair("with", `${amountText(rising.hp)} hp`),
          pair("raised by", unitLink(words, rising.by)),
        ]
      : []),
  ];
}

/** The zones that the unit has left, living or dead. @param {Session} session */
export function zonePairs(session) {
  const { words, unit } = session;
  return leftZones(session)
    .filter(({ source }) => source === unit)
    .map((zone) => {
      const entry = pair(effectLink(words, zone.effect, 0), zone.terms);
      entry.append(make("dd.note", `at ${words.place(zone)}, radius ${amountText(zone.radius)}`));
      return entry;
    });
}
