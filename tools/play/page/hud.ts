import { Phase } from "@phalanx/client";
import { byId, fill, find, make, meter, tinted } from "viewer/dom.js";
import { COLORS, healthColor, teamColor } from "viewer/palette.js";
import { type Action, actionsOf } from "./actions.js";
import { confirmSurrender, updateLobby } from "./dialogs.js";
import type { Field } from "./field.js";
import type { Game } from "./game.js";
import { iconElement } from "./icons.js";
import type { Pointer } from "./pointer.js";
import { Tooltip } from "./tooltip.js";
import { updateTopBar } from "./top-bar.js";
import { unitCard } from "./unit-card.js";

const UPDATE_EVERY_MS = 100;
const NOTICE_MS = 2500;
/** A larger army has only a button that selects all of it. */
const MAX_LISTED_UNITS = 10;

function actionButton({ title, icon, key, badge, obstacle, isAiming }: Action, index: number): HTMLElement {
  const button = make(
    "button.action",
    iconElement(icon),
    make("span.name", title),
    key !== undefined && make("kbd", key),
    badge !== undefined && make("span.badge", badge),
  );
  Object.assign(button, {
    ariaDisabled: String(obstacle !== undefined),
    ariaPressed: String(isAiming === true),
  });
  button.dataset.action = String(index);
  return button;
}

function armyButtons({ selection, stage, book, client }: Game): HTMLElement[] {
  const { army } = selection;
  const units = stage.state.table("units");
  const listed = (army.length > MAX_LISTED_UNITS ? [] : army).map((unit) => {
    const [type, hp, maxHp] = ["type", "base.hp", "value.max_hp"].map(
      (name) => units.column(name)[units.find(unit)],
    );
    const share = client.state ? hp / maxHp : 1;
    const button = make(
      "button.portrait",
      iconElement(book.unitTypes[type].icon),
      meter(share, healthColor(share)),
    );
    Object.assign(button, {
      ariaLabel: book.unitTypes[type].title,
      ariaPressed: String(selection.units.includes(unit)),
    });
    button.dataset.unit = String(unit);
    return tinted(button, teamColor(client.team));
  });
  const all = tinted(make("button.portrait.all", "All", make("small", String(army.length))), COLORS.muted);
  all.dataset.all = "";
  return army.length > 1 ? [...listed, all] : listed;
}

function hintFor(game: Game): string {
  const { orders, selection, client } = game;
  if (game.isPlacing) return "Drag your units into place, and say when you are ready.";
  if (!client.state || game.isOver) return "";
  if (game.hasGivenUp) return "You have given up, and your allies fight on.";
  if (client.seat === 0 || game.book.facts.playerCommands.length === 0)
    return "The units fight by themselves. Click one to see its effects.";
  if (orders.aim) return "Click where it goes. Right-click to cancel.";
  if (selection.lead === 0) return "Click one of your units, or drag a box around several.";
  if (!game.hasTurns) return "Right-click to move or attack. With Shift the order waits for the last.";
  return client.isMyTurn ? "Click where it is blue to move, or a ringed enemy to attack." : "";
}

/** Everything on the page but the field. */
export class Hud {
  private readonly tooltip: Tooltip;
  private updatedAtMs = -Infinity;

  constructor(
    private readonly game: Game,
    field: Field,
    pointer: Pointer,
  ) {
    this.tooltip = new Tooltip(game, pointer);
    // These buttons are made anew as the battle goes on, and one that is replaced under the mouse gets no click.
    addEventListener("pointerdown", (event) => event.button === 0 && this.press(event));
    addEventListener("click", (event) => event.detail === 0 && this.press(event));
    // A button that kept the focus after a click would take the next Enter.
    addEventListener(
      "mousedown",
      (event) => (event.target as Element).closest("button") && event.preventDefault(),
    );
    for (const type of ["pointerdown", "pointerup", "keydown"])
      addEventListener(type, () => (this.updatedAtMs = -Infinity));
    byId("finish").onclick = () => game.orders.finish();
    byId("fit").onclick = () => (field.camera.automatic = true);
    byId("surrender").onclick = () => confirmSurrender(game.client);
  }

  update(nowMs: number): void {
    if (nowMs - this.updatedAtMs < UPDATE_EVERY_MS) return;
    this.updatedAtMs = nowMs;
    const { game } = this;
    const { client, selection, notice } = game;
    const actions = actionsOf(game);
    updateTopBar(game, nowMs);
    updateLobby(game);
    fill(byId("army"), ...armyButtons(game));
    fill(byId("card"), ...unitCard(game, selection.inspected || selection.lead));
    fill(byId("actions"), ...actions.map(actionButton));
    fill(byId("hint"), hintFor(game));
    fill(
      byId("notice"),
      notice !== undefined && nowMs - notice.atMs < NOTICE_MS && make("span", notice.text),
    );

    const finish = find("finish", HTMLButtonElement);
    fill(finish, game.deployment ? "Ready" : "End turn");
    finish.hidden = !game.isPlaying || !(game.deployment ?? game.hasTurns);
    finish.disabled = !game.isPlacing && !client.isMyTurn;
    byId("surrender").hidden = !game.isPlaying || client.phase === Phase.WAITING;
    this.tooltip.update(actions);
  }

  private press({ target, shiftKey }: MouseEvent): void {
    const { game } = this;
    const data = (target as Element).closest("button")?.dataset ?? {};
    const action = actionsOf(game)[Number(data.action)] as Action | undefined;
    if (action?.obstacle) game.tell(action.obstacle);
    else if (action) action.act();
    else if (data.unit) game.selection.pick(Number(data.unit), shiftKey);
    else if (data.all !== undefined) game.selection.choose(game.selection.army);
  }
}
