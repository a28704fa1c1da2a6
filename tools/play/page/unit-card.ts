import type { Effect, Unit } from "@phalanx/client";
import { make, meter, tinted } from "viewer/dom.js";
import { COLORS, healthColor, teamColor } from "viewer/palette.js";
import type { Game } from "./game.js";
import { iconElement } from "./icons.js";
import { type Definition, isHarmful } from "./rule-book.js";
import { numberText, timeText } from "./words.js";

const MANA = "#6db4ff";
const MAX_CHIPS = 12;
const STATS = { attack: "Attack", armor: "Armor", range: "Range", move_speed: "Speed" };

function gauges({ hasTurns }: Game, unit: Unit): HTMLElement[] {
  const pools = [["hp", "Health"], ["mana", "Mana"], ...(hasTurns ? [["ap", "AP"]] : [])];
  return pools.flatMap(([pool, label]) => {
    const [now, most] = [pool, `max_${pool}`].map((name) => unit.attributeThousandths(name));
    if (most <= 0 || unit.hides(pool)) return [];
    const color = pool === "hp" ? healthColor(now / most) : pool === "mana" ? MANA : COLORS.wounded;
    const shield =
      pool === "hp" && unit.shieldThousandths > 0 ? ` + ${numberText(unit.shieldThousandths)}` : "";
    const text = `${numberText(now)}${shield} / ${numberText(most)}`;
    return make("div.gauge", meter(now / most, color), make("span", label), make("b", text));
  });
}

/** Before tick 0 there is no unit, so it has what its type was given. */
function stats(type: Definition, unit?: Unit): HTMLElement {
  const read = (name: string) => unit?.attributeThousandths(name) ?? (type.number(name) ?? 0) * 1000;
  const shown = Object.entries(unit ? STATS : { max_hp: "Health", ...STATS }).filter(
    ([name]) => read(name) !== 0,
  );
  return make(
    "div.stats",
    ...shown.map(([name, label]) => make("span", `${label} `, make("b", numberText(read(name))))),
  );
}

function effectChip({ book }: Game, { name, uid, stacks, left, suppressed }: Effect): HTMLElement {
  const effect = book.effect(name)!;
  const chip = make(
    `span.chip${isHarmful(effect) ? ".harmful" : ""}${suppressed ? ".suppressed" : ""}`,
    iconElement(effect.icon),
    effect.title + (stacks > 1 ? ` ×${stacks}` : ""),
    left !== undefined && make("small", timeText(left, book.tickRate)),
  );
  chip.dataset.uid = String(uid);
  return chip;
}

/** A unit's name, how it stands, and the effects that it holds, the harmful ones first. */
export function unitCard(game: Game, id: number): HTMLElement[] {
  const { client, book, stage, selection } = game;
  const units = stage.state.table("units");
  const type = book.unitTypes[units.column("type")[units.find(id)]] as Definition | undefined;
  if (!type) return [];
  const unit = client.state?.unit(id);
  const others = id === selection.lead ? selection.units.length - 1 : 0;
  const harm = (effect: Effect) => Number(isHarmful(book.effect(effect.name)!));
  const effects = (client.state?.effectsOn(id) ?? []).sort((a, b) => harm(b) - harm(a));
  const chips = effects.slice(0, MAX_CHIPS).map((effect) => effectChip(game, effect));
  return [
    tinted(make("div.portrait.large", iconElement(type.icon)), teamColor(unit?.team ?? client.team)),
    make(
      "div.vitals",
      make("h2", type.title, others > 0 && make("small", `and ${others} more`)),
      ...(unit ? gauges(game, unit) : []),
      stats(type, unit),
    ),
    make(
      "div.effects",
      type.description !== undefined && make("p.quiet", type.description),
      ...chips,
      effects.length > MAX_CHIPS && make("span.chip", `+${effects.length - MAX_CHIPS}`),
    ),
  ];
}
