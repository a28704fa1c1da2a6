import { actionsOf } from "./actions.js";
import type { Field } from "./field.js";
import type { Game } from "./game.js";

const PAN_PIXELS = 60;

/** Keys are only short cuts: the mouse can do everything. */
export function takeKeys(game: Game, { camera }: Field): void {
  const { orders, selection } = game;
  const keys = new Map<string, () => void>([
    ["ESCAPE", () => (orders.aim ? (orders.aim = undefined) : selection.choose([]))],
    ["N", () => selection.chooseNext()],
    ["X", () => selection.choose(selection.army)],
    ["F", () => (camera.automatic = true)],
    ["ENTER", () => orders.finish()],
    ["ARROWLEFT", () => camera.pan(PAN_PIXELS, 0)],
    ["ARROWRIGHT", () => camera.pan(-PAN_PIXELS, 0)],
    ["ARROWUP", () => camera.pan(0, PAN_PIXELS)],
    ["ARROWDOWN", () => camera.pan(0, -PAN_PIXELS)],
  ]);
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const pressed = event.key.toUpperCase();
    // Enter belongs to a button that has the focus, and a held one must not end turn after turn.
    if (pressed === "ENTER" && (event.target !== document.body || event.repeat)) return;
    const act = keys.get(pressed) ?? actionsOf(game).find(({ key }) => key === pressed)?.act;
    if (!act) return;
    event.preventDefault();
    act();
  });
}
