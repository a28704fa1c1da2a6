/** @import { Session } from "./session.js" */
import { byId, fill, make, tinted } from "./dom.js";
import { propFlag, sidesOf } from "./lives.js";
import { teamColor } from "./palette.js";
import { activeUnit, seatsOf, turnNumber } from "./seats.js";
import { countText } from "./words.js";

const MAX_TEAMS_SHOWN = 8;
const MAX_SEATS_SHOWN = 12;

/** @param {Session} session */
function turnChip({ state, words, manifest }) {
  const [team, ending] = ["active_team", "ending"].map((name) => state.table("clock").column(name)[0]);
  if (!manifest.turns || ending !== 0) return false;
  const unit = activeUnit(state);
  const chip = make(
    "span.chip.turn",
    `${unit ? "Round" : "Turn"} ${turnNumber(state, manifest)}: `,
    unit ? `the turn of ${words.unit(unit)}` : `team ${team}`,
  );
  return tinted(chip, teamColor(team));
}

/** @param {Session} session */
function teamChips(session) {
  const { state, words } = session;
  const teams = [...state.table("teams").column("id")];
  const living = new Int32Array(Math.max(0, ...teams) + 1);
  const units = state.table("units");
  const [sides, flags, prop] = [sidesOf(units), units.column("flags"), propFlag(session)];
  for (let row = 0; row < units.rows; row++) if ((flags[row] & prop) === 0) living[sides[row]]++;
  const [ending, winner] = ["ending", "winner"].map((name) => state.table("clock").column(name)[0] ?? 0);
  const chips = teams.slice(0, MAX_TEAMS_SHOWN).map((team) => {
    const counted =
      countText(living[team], "unit") + (session.team && team !== session.team ? " in sight" : "");
    return tinted(make("span.chip.team", `Team ${team}`, make("span.muted", counted)), teamColor(team));
  });
  const outcome = words.name("ending", ending).replaceAll("_", " ") + (winner ? ` for team ${winner}` : "");
  return [...chips, ending !== 0 && make("span.chip.outcome", outcome)];
}

/**
 * A chip for each seat that there is more to say of than its team's chip does.
 * @param {Session} session
 */
function seatChips({ state, words, manifest }) {
  const chips = seatsOf(state).flatMap(({ id, team, player, hasConceded, hasEndedTurn }) => {
    const facts = [
      manifest.seatNames[id],
      player !== 0 && words.name("player", player).replace("_", "-"),
      hasConceded && "conceded",
      hasEndedTurn && "has ended its turn",
    ].filter(Boolean);
    if (words.seatsAreTeams && facts.length === 0) return [];
    const chip = make(
      "span.chip.team.seat",
      `Seat ${id}`,
      facts.length > 0 && make("span.muted", facts.join(", ")),
    );
    return [tinted(chip, teamColor(team))];
  });
  return chips.slice(0, MAX_SEATS_SHOWN);
}

/** The chips over the field, and the hash under it. */
export class Score {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  draw() {
    const { session } = this;
    const isWaiting = session.overview.status === "live" && session.playing && !session.isMoving;
    fill(
      byId("teams"),
      turnChip(session),
      ...teamChips(session),
      ...seatChips(session),
      isWaiting && make("span.chip.muted", "Waiting for more ticks"),
    );
    fill(byId("hash"), session.replica.hash);
  }
}
