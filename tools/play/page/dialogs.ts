import { type Client, type End, Ending, EndReason, formatHash, Phase, type Result } from "@phalanx/client";
import { byId, fill, find, make } from "viewer/dom.js";
import { countText } from "viewer/words.js";
import type { Game } from "./game.js";
import { capitalized } from "./words.js";

/** The last blow is seen before the result covers it. */
const RESULT_DELAY_MS = 900;

function open(mood: string, ...content: (HTMLElement | false)[]): HTMLDialogElement {
  const dialog = find("dialog", HTMLDialogElement);
  dialog.className = mood;
  dialog.replaceChildren(...content.filter((each) => each !== false));
  if (!dialog.open) dialog.showModal();
  document.body.ariaBusy = "false";
  return dialog;
}

function button(spec: string, text: string, act?: () => void): HTMLElement {
  const made = make(spec, text);
  made.onclick = () => {
    find("dialog", HTMLDialogElement).close();
    act?.();
  };
  return made;
}

export function showTrouble(message: string): void {
  const again = button("button.main", "Try again", () => location.reload());
  open("trouble", make("h1", "No connection"), make("p", capitalized(message)), make("div.choices", again));
}

export function confirmSurrender(client: Client): void {
  const choices = [
    button("button", "Fight on"),
    button("button.main", "Surrender", () => client.surrender()),
  ];
  open("", make("h1", "Give up?"), make("div.choices", ...choices));
}

function howItEnded({ reason, outcome, winner, message }: End, team: number): string {
  const hasWon = winner === team;
  if (reason === EndReason.SURRENDER) return hasWon ? "The other side gave up." : "The battle was given up.";
  if (reason !== EndReason.FINISHED) return capitalized(message);
  if (outcome?.ending === Ending.TIME_UP) return "Time ran out.";
  if (winner === 0) return "Neither side holds the field.";
  return `${team === 0 ? `Team ${winner}` : hasWon ? "Your side" : "The enemy"} holds the field.`;
}

export function showResult(client: Client, { end, endVerified, verifiedTicks, failure }: Result): void {
  if (!end) return showTrouble(failure?.message ?? "the match was left");
  // One who comes after the end is given no seat, and so has no side.
  const mood =
    end.winner === 0
      ? "draw"
      : client.team === 0
        ? "over"
        : end.winner === client.team
          ? "victory"
          : "defeat";
  const replay = Object.assign(make("a.main", "Watch the replay"), { href: "replay/", target: "_blank" });
  const proof = `✓ ${countText(verifiedTicks, "tick")} verified. The last hash, ${formatHash(end.hash)}, is the server's.`;
  const show = () =>
    open(
      mood,
      make("h1", mood === "over" ? "The battle is over" : capitalized(mood)),
      make("p", howItEnded(end, client.team)),
      endVerified && make("p.proof", proof),
      make("div.choices", client.state !== undefined && button("button", "Look at the field"), replay),
    );
  setTimeout(show, client.state ? RESULT_DELAY_MS : 0);
  Object.assign(byId("result"), { hidden: false, onclick: show });
}

/** While the match waits for people, the host is shown the links to send them. */
export function updateLobby({ client, ticket, isOver }: Game): void {
  const lobby = byId("lobby");
  const [wasHidden, isWaiting] = [
    lobby.hidden,
    client.phase === Phase.WAITING && !isOver && client.linkState === "online",
  ];
  lobby.hidden = !isWaiting || client.seats.filter(({ player }) => player !== "computer").length < 2;
  if (lobby.hidden || !wasHidden) return;
  const rows = ticket.invitations.map(({ seat, link }) => {
    const field = Object.assign(document.createElement("input"), { value: link, readOnly: true });
    field.onfocus = () => field.select();
    const side =
      client.seats.find(({ number }) => number === seat)?.team === client.team ? "an ally" : "an opponent";
    return make("label", `Player ${seat}, ${side}`, field);
  });
  fill(
    lobby,
    make("h1", "Waiting for players"),
    rows.length > 0 && make("p", "Send each of them a link."),
    ...rows,
  );
}
