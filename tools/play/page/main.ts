// The game begins here: it gets a token from its backend, joins the match, and draws a frame at a time.

import { Client } from "@phalanx/client";
import { showResult, showTrouble } from "./dialogs.js";
import { Field } from "./field.js";
import { Game, type Ticket } from "./game.js";
import { Hud } from "./hud.js";
import { takeKeys } from "./keys.js";
import { Pointer } from "./pointer.js";

/** A person may stop the program, and start it again much later. */
const RECONNECT_FOR_MS = 3_600_000;

function begin(game: Game): void {
  const field = new Field(game);
  const pointer = new Pointer(game, field);
  const hud = new Hud(game, field, pointer);
  takeKeys(game, field);
  // These are for trying things in the browser's console.
  Object.assign(globalThis, { game, field });

  const frame = (nowMs: number) => {
    requestAnimationFrame(frame);
    game.advance(nowMs);
    field.draw(pointer.hover(), nowMs);
    hud.update(nowMs);
    document.body.ariaBusy = "false";
  };
  requestAnimationFrame(frame);
}

async function play(): Promise<void> {
  const response = await fetch("ticket");
  if (!response.ok) throw new Error(await response.text());
  const ticket = (await response.json()) as Ticket;
  document.title = `${ticket.name} · Phalanx`;

  const url = `ws://${location.hostname}:${ticket.port}`;
  const client = new Client({
    url,
    token: ticket.token,
    zstd: false,
    reconnectForMs: RECONNECT_FOR_MS,
    build: "phalanx play",
  });
  client.on("joined", () => begin(new Game(client, ticket)));
  showResult(client, await client.finished);
}

play().catch((error: Error) => showTrouble(error.message));
