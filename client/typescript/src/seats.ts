// A state from before there were seats has a human's seat for each team, which is numbered as the team and
// owns all of its units.

import type { Welcome } from "./protocol.js";
import type { State } from "./state.js";

/** A place from which orders are given. */
export interface Seat {
  number: number;
  team: number;
  /** Who plays it just now. A stand-in is the computer in a human's seat. */
  player: "human" | "computer" | "stand_in";
  hasConceded: boolean;
  /** It has ended the turn, and its team has not. */
  hasEndedTurn: boolean;
}

const PLAYERS = ["human", "computer", "stand_in"] as const;

/** A server from before there were seats names only the team, whose number is then the seat's. */
export const seatOf = (welcome: Welcome): number => welcome.seat || welcome.team;

/** The column of `units` and of `roster` that has a unit's owner. */
export const ownerColumn = (state: State): string => (state.has("seats", "id") ? "seat" : "team");

export function seatsIn(state: State): Seat[] {
  const table = state.has("seats", "id") ? "seats" : "teams";
  if (!state.has(table, "id")) return [];
  return Array.from(state.column(table, "id"), (number, row) => {
    const cell = (column: string) => (state.has(table, column) ? state.column(table, column)[row] : 0);
    return {
      number,
      team: table === "seats" ? cell("team") : number,
      player: PLAYERS[cell("player")] ?? "computer",
      hasConceded: cell("conceded") !== 0,
      hasEndedTurn: cell("ended_turn") !== 0,
    };
  });
}

/** The seats as they are before there is a state. */
export function seatsOf(welcome: Welcome): Seat[] {
  return welcome.seats.map(({ number, team, computer }) => ({
    number,
    team,
    player: computer ? "computer" : "human",
    hasConceded: false,
    hasEndedTurn: false,
  }));
}
