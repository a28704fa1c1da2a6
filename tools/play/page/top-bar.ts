import { type Client, formatHash, Phase } from "@phalanx/client";
import { byId, fill, make, tinted } from "viewer/dom.js";
import { teamColor } from "viewer/palette.js";
import { countText } from "viewer/words.js";
import type { Game } from "./game.js";
import { clockText } from "./words.js";

const SHOWN_LIMIT_SECONDS = 3600;
const PAUSES = new Map([
  [Phase.WAITING, "Waiting for players"],
  [Phase.PAUSED, "Paused"],
  [Phase.STALLED, "Waiting for the server's disk"],
]);

export function seatName(client: Client, { number, player, meta }: Client["seats"][number]): string {
  if (number === client.seat) return "You";
  const name = typeof meta.name === "string" ? meta.name : `Player ${number}`;
  return player === "computer" ? "Computer" : player === "stand_in" ? `${name} (away)` : name;
}

function teamChips({ client }: Game): HTMLElement[] {
  const { seats } = client;
  return [...new Set(seats.map(({ team }) => team))].map((team) => {
    const names = seats.filter((seat) => seat.team === team).map((seat) => seatName(client, seat));
    return tinted(make("span.team", names.join(" + ")), teamColor(team));
  });
}

function situation(game: Game, nowMs: number): { title: string; detail: string; team?: number } {
  const { client, deployment, book } = game;
  const { state } = client;
  if (game.isOver) return { title: "The battle is over", detail: "" };
  if (PAUSES.has(client.phase)) return { title: PAUSES.get(client.phase)!, detail: "" };
  if (deployment) {
    const detail = clockText(Math.max(Math.ceil((deployment.endsAtMs - nowMs) / 1000), 0));
    return {
      title: game.isPlacing ? "Place your units" : "Waiting for the others",
      detail,
      team: client.team,
    };
  }
  const turn = state?.turn;
  const secondsLeft = state ? (state.lastTick - state.tick) / book.tickRate : Infinity;
  const limit = secondsLeft < SHOWN_LIMIT_SECONDS ? `ends in ${clockText(Math.ceil(secondsLeft))}` : "";
  if (!turn) return { title: clockText((state?.tick ?? 0) / book.tickRate), detail: limit };
  const others =
    client.seat === 0 ? `Team ${turn.team}` : turn.team === client.team ? "Allies' turn" : "Enemy turn";
  const timer =
    turn.ticksLeft === undefined ? "" : ` · ${clockText(Math.ceil(turn.ticksLeft / book.tickRate))}`;
  return {
    title: client.isMyTurn ? "Your turn" : others,
    detail: `Turn ${turn.number}${timer}${limit && ` · battle ${limit}`}`,
    team: turn.team,
  };
}

export function updateTopBar(game: Game, nowMs: number): void {
  const { client, verifiedTicks, desyncs } = game;
  const { title, detail, team = 0 } = situation(game, nowMs);
  fill(byId("title"), game.ticket.name);
  fill(byId("teams"), ...teamChips(game));
  fill(tinted(byId("situation"), teamColor(team)), make("strong", title), make("span", detail));
  // A banner that is the same as before stays as it is, and so does not come in again.
  const hasBanner = client.state?.turn !== undefined && client.phase === Phase.RUNNING && !game.isOver;
  fill(byId("banner"), hasBanner && tinted(make("span", title), teamColor(team)));

  const isCutOff = client.linkState === "reconnecting";
  document.body.classList.toggle("cut-off", isCutOff);
  const mended = desyncs > 0 ? `, ${countText(desyncs, "desync")} mended` : "";
  fill(
    byId("proof"),
    make("strong", isCutOff ? "Reconnecting…" : `✓ ${countText(verifiedTicks, "tick")} verified${mended}`),
    make(
      "code",
      client.state ? `tick ${client.state.tick} · ${formatHash(client.state.hash)}` : "before tick 0",
    ),
  );
}
