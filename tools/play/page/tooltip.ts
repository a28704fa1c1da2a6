import { byId, fill, make } from "viewer/dom.js";
import type { Action } from "./actions.js";
import { describeEffect } from "./descriptions.js";
import type { Game } from "./game.js";
import type { Spot } from "./orders.js";
import type { Pointer } from "./pointer.js";
import { unitCard } from "./unit-card.js";
import { numberText, timeText } from "./words.js";

const GAP_PIXELS = 18;

const paragraphs = (lines: string[]) => lines.map((line) => make("p", line));

function aboutAction({ title, lines, obstacle }: Action): HTMLElement[] {
  return [make("h3", title), ...paragraphs(lines), ...(obstacle ? [make("p.obstacle", obstacle)] : [])];
}

function aboutEffect({ client, book, stage }: Game, uid: number): HTMLElement[] {
  const held = client.state?.effects.find((effect) => effect.uid === uid);
  const effect = held && book.effect(held.name);
  if (!held || !effect) return [];
  const source = stage.words.units[held.source] as { type: number } | undefined;
  const facts = [
    held.left ? `${timeText(held.left, book.tickRate)} left` : "It does not run out",
    held.stacks > 1 && `${held.stacks} stacks`,
    held.suppressed && "suppressed",
    source && `from ${book.unitTypes[source.type].title}`,
  ];
  return [
    make("h3", effect.title, make("small", `@${uid}`)),
    ...paragraphs(describeEffect(book, effect)),
    make("p.quiet", facts.filter(Boolean).join(" · ")),
  ];
}

/** Plain ground and walls need no words. */
function aboutGround({ client, book, stage }: Game, spot: Spot): HTMLElement[] {
  const id = stage.map?.terrainAt(stage.map.cellAt(spot)) ?? 0;
  if (id < 2 || !client.map) return [];
  const { costThousandths, blocks, effect } = client.map.terrains[id];
  const given = book.effect(effect ?? "");
  const lines = [
    costThousandths !== 1000 && `Walking costs ×${numberText(costThousandths)}`,
    blocks.move && "Blocks the way",
    blocks.sight && "Blocks sight",
    given && [given.title, describeEffect(book, given).join(". ")].filter(Boolean).join(": "),
  ];
  return [
    make("h3", book.terrains[id].title),
    ...paragraphs(lines.filter((line) => typeof line === "string")),
  ];
}

/** Explains whatever is under the mouse: a button, an effect, a unit or the ground. */
export class Tooltip {
  private mouse = { x: 0, y: 0 };

  constructor(
    private readonly game: Game,
    private readonly pointer: Pointer,
  ) {
    addEventListener("pointermove", ({ clientX, clientY }) => (this.mouse = { x: clientX, y: clientY }));
  }

  update(actions: Action[]): void {
    const [box, content] = [byId("tooltip"), this.content(actions)];
    box.hidden = content.length === 0;
    if (box.hidden) return;
    fill(box, ...content);
    const { x, y } = this.mouse;
    const above = y - GAP_PIXELS - box.offsetHeight;
    box.style.left = `${Math.max(Math.min(x + GAP_PIXELS, innerWidth - box.offsetWidth - 4), 4)}px`;
    box.style.top = `${above > 0 ? above : y + GAP_PIXELS}px`;
  }

  private content(actions: Action[]): HTMLElement[] {
    const { game } = this;
    const hover = this.pointer.hover();
    if (hover) {
      if (hover.boxFrom ?? hover.carried) return [];
      const { unit } = hover.spot;
      return unit === 0
        ? aboutGround(game, hover.spot)
        : unit === game.selection.lead
          ? []
          : unitCard(game, unit).slice(1);
    }
    const under = document
      .elementFromPoint(this.mouse.x, this.mouse.y)
      ?.closest<HTMLElement>("[data-action], [data-uid]");
    const action = actions[Number(under?.dataset.action)] as Action | undefined;
    return action ? aboutAction(action) : under ? aboutEffect(game, Number(under.dataset.uid)) : [];
  }
}
