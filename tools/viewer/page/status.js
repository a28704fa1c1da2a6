/** @import { Session } from "./session.js" */
import { byId, fill, make, tickLink, tinted } from "./dom.js";
import { propFlag, sidesOf } from "./lives.js";
import { teamColor } from "./palette.js";
import { activeUnit, seatsOf } from "./seats.js";
import { countText } from "./words.js";

const STATUS_WORDS = {
  reading: "Checking",
  live: "Live",
  complete: "Complete",
  cut: "Cut off",
  excerpt: "Excerpt",
  faulty: "Faulty",
};
const MAX_TEAMS_SHOWN = 8;
const MAX_SEATS_SHOWN = 12;

/**
 * What a tester must know before believing the picture.
 * @param {Session} session
 */
function notices({ manifest, overview, missingTick, connected, library, wanted, tick }) {
  const { fault, first, last, desyncs } = overview;
  const ticks = [...new Set(desyncs.reports.map((report) => report.tick))].sort((a, b) => a - b);
  const links = ticks.flatMap((each, i) => [
    i > 0 && ", ",
    each >= first && each <= last ? tickLink(each) : `tick ${each} (not in view)`,
  ]);
  return [
    fault !== null && make("p.bad", `${fault.kind}: ${fault.message}. Nothing after tick ${last} is shown.`),
    !connected &&
      make("p.bad", "phalanx replay view has stopped. Only the ticks already loaded can be shown."),
    connected && library.error !== "" && wanted !== tick && make("p.bad", `Tick ${wanted}: ${library.error}`),
    ticks.length > 0 &&
      make("p.bad", `${countText(desyncs.reports.length, "desync")} reported, on `, ...links, "."),
    overview.status === "cut" &&
      make("p", `The recording is cut off after tick ${last}, and sound up to there.`),
    missingTick !== null &&
      !fault &&
      make("p", `There is no tick ${missingTick} here, only ${first} to ${last}.`),
    manifest.revision !== manifest.viewerRevision &&
      make(
        "p",
        `Recorded by simulation revision ${manifest.revision}, and played from its deltas. ` +
          `This program is revision ${manifest.viewerRevision}.`,
      ),
    !manifest.hashesChecked &&
      make("p", "Its hash scheme is unknown here, so only its checksums are checked."),
    !manifest.hasEvents && make("p", "It was recorded without events, so the log has only commands."),
    desyncs.unreadable.length > 0 &&
      make("p", `Not readable as a desync report: ${desyncs.unreadable.join(", ")}.`),
  ];
}

/** @param {Session} session */
function teamChips(session) {
  const { state, words, manifest } = session;
  /** @type {Map<number, number>} */
  const living = new Map([...state.table("teams").column("id")].map((team) => [team, 0]));
  const [flags, prop] = [state.table("units").column("flags"), propFlag(session)];
  sidesOf(state.table("units")).forEach((team, row) => {
    if ((flags[row] & prop) === 0) living.set(team, (living.get(team) ?? 0) + 1);
  });
  const [active, ending, winner] = ["active_team", "ending", "winner"].map(
    (name) => state.table("clock").column(name)[0] ?? 0,
  );
  const chips = [...living].slice(0, MAX_TEAMS_SHOWN).map(([team, count]) => {
    const whose = activeUnit(state) ? `the turn of ${words.unit(activeUnit(state))}` : "its turn";
    const turn = manifest.turns && team === active && ending === 0 ? `, ${whose}` : "";
    const counted = countText(count, "unit") + (session.team && team !== session.team ? " in sight" : "");
    const chip = make("span.chip.team", `Team ${team}`, make("span.muted", counted + turn));
    return tinted(chip, teamColor(team));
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

/** The header, the notices under it, and the score over the field. */
export class Status {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const { name, file, seed, tickRate } = session.manifest;
    document.title = `${name || file} · Phalanx`;
    fill(byId("name"), name || file);
    if (session.team) fill(byId("health-title"), "True team health");
    fill(byId("facts"), `${file} · seed ${seed} · ${tickRate} ticks a second`);
  }

  draw() {
    const { session } = this;
    const { status, ticks, reason } = session.overview;
    const detail = status === "reading" ? `tick ${ticks.at(-1) ?? 0}` : reason.replaceAll("_", " ");
    byId("status").dataset.status = status;
    fill(byId("status"), STATUS_WORDS[status], detail !== "" && ` · ${detail}`);
    fill(byId("notices"), ...notices(session));
    const isWaiting = status === "live" && session.playing && !session.isMoving;
    fill(
      byId("teams"),
      ...teamChips(session),
      ...seatChips(session),
      isWaiting && make("span.chip.muted", "Waiting for more ticks"),
    );
    fill(byId("hash"), session.replica.hash);
  }
}
