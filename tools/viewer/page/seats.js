// A recording from before there were seats has a human's seat for each team, which is numbered as the team and
// owns all of its units.

/** @import { State } from "./state.js" */
/** @import { Manifest } from "./types.js" */
import { positionsOf } from "./search.js";

/** @param {State} state */
const hasSeats = (state) => state.table("seats").positions.has("id");

/** The column of `units` and of `roster` that has a unit's owner, or 0 for nobody. @param {State} state */
export const ownerColumn = (state) => (hasSeats(state) ? "seat" : "team");

/** `player` is a position in the names of players, of which the first is a human. @param {State} state */
export function seatsOf(state) {
  const table = state.table(hasSeats(state) ? "seats" : "teams");
  const [ids, teams, players, conceded, ended] = [
    "id",
    hasSeats(state) ? "team" : "id",
    "player",
    "conceded",
    "ended_turn",
  ].map((name) => table.column(name));
  return Array.from(ids, (id, row) => ({
    id,
    team: teams[row],
    player: players[row],
    hasConceded: conceded[row] !== 0,
    hasEndedTurn: ended[row] !== 0,
  }));
}

/** The unit whose turn it is by initiative, or 0. @param {State} state */
export function activeUnit(state) {
  const clock = state.table("clock");
  return clock.column("ending")[0] === 0 ? clock.column("active_unit")[0] : 0;
}

/**
 * Which of its turns the active team is playing, from 1. By initiative it is the round.
 * @param {State} state @param {Manifest} manifest
 */
export function turnNumber(state, { facts }) {
  const teams = state.table("teams");
  const active = state.table("clock").column("active_team")[0];
  const ended = teams.column("turns_ended")[teams.find(active)] ?? 0;
  if (!facts?.turnEndsWithEnemy || activeUnit(state)) return ended + 1;
  // Here the count rises as each turn begins, but for the battle's first.
  const ids = teams.column("id");
  return ended + (active === (ids.find((id) => id >= facts.firstTeam) ?? ids[0]) ? 1 : 0);
}

/**
 * The clock on which a unit's times in turns run: its own by initiative, and otherwise its team's.
 * @param {State} state @param {number} unit @param {number} team
 */
export function turnsEnded(state, unit, team) {
  const [own, teams] = [state.table("initiative"), state.table("teams")];
  return own.column("turns_ended")[own.find(unit)] ?? teams.column("turns_ended")[teams.find(team)] ?? 0;
}

/** What a unit has yet to do, the first first. @param {State} state @param {number} unit */
export function ordersOf(state, unit) {
  const orders = state.table("orders");
  return positionsOf(orders.column("unit"), unit).map((row) => {
    const [kind, target, subject, x, y, stage] = ["kind", "target", "subject", "x", "y", "stage"].map(
      (name) => orders.column(name)[row],
    );
    return { kind, target, subject, x, y, stage };
  });
}
