import { type ActionOptions, CommandKind, nameOf, type State, Verdict } from "@phalanx/client";
import { describeAbility, describeEffect } from "./descriptions.js";
import type { Game } from "./game.js";
import type { IconName } from "./icons.js";
import { refusalText, timeText } from "./words.js";

const ABILITY_KEYS = "QWERT";

/** Something that the selected units can be told to do. */
export interface Action {
  title: string;
  icon: IconName;
  key?: string;
  /** A short note on its button, such as the time that is left of a cooldown. */
  badge?: string;
  /** Why it cannot be done just now. */
  obstacle?: string;
  isAiming?: boolean;
  lines: string[];
  act: () => void;
}

function obstacleOf({ selection }: Game, options?: ActionOptions): string | undefined {
  const verdict = [selection.options?.verdict, options?.verdict].find(
    (each) => each && each !== Verdict.DONE,
  );
  return verdict ? refusalText(nameOf(Verdict, verdict)) : undefined;
}

function basicActions(game: Game): Action[] {
  const { orders, selection, hasTurns } = game;
  const attack: Action = {
    title: "Attack",
    icon: "sword",
    key: "A",
    obstacle: selection.units.length === 1 ? obstacleOf(game, selection.options?.attack) : undefined,
    isAiming: orders.aim === "attack",
    lines: [
      hasTurns ? "Click an enemy that is lit." : "Click an enemy, or the ground to fight your way there.",
    ],
    act: () => (orders.aim = orders.aim === "attack" ? undefined : "attack"),
  };
  const stop: Action = {
    title: "Hold",
    icon: "stop",
    key: "S",
    lines: ["Stand here, and fight what comes into range."],
    act: () => orders.stop(),
  };
  return [
    ...(orders.allows(CommandKind.ATTACK) ? [attack] : []),
    ...(orders.allows(CommandKind.STOP) && !hasTurns ? [stop] : []),
  ];
}

function abilityActions(game: Game, state: State): Action[] {
  const { orders, selection, book } = game;
  const cooldowns = state.cooldownsOf(selection.lead);
  return (orders.allows(CommandKind.CAST) ? (selection.options?.abilities ?? []) : []).map((options, i) => {
    const [facts, { name, title, icon }] = [
      book.facts.abilities[options.ability],
      book.abilities[options.ability],
    ];
    const { left, charges } = cooldowns.find(({ ability }) => ability === name) ?? {};
    return {
      ...{ title, icon, key: ABILITY_KEYS[i] },
      badge:
        left === "permanent"
          ? "used"
          : left
            ? timeText(left, book.tickRate)
            : charges
              ? `×${charges}`
              : undefined,
      obstacle: obstacleOf(game, options),
      isAiming: orders.aim === facts,
      lines: describeAbility(book, facts),
      act: () => orders.cast(facts),
    };
  });
}

function itemActions(game: Game, state: State): Action[] {
  const { orders, selection, book } = game;
  return state.itemsOf(selection.lead).flatMap(({ item, count, equipped }, i) => {
    const { id, consume, equip, canBeWorn } = book.facts.items.find(({ name }) => name === item)!;
    const kind = consume ? CommandKind.CONSUME : equipped > 0 ? CommandKind.UNEQUIP : CommandKind.EQUIP;
    if (!(consume ?? canBeWorn) || !orders.allows(kind)) return [];
    const { title, icon, description } = book.items[id];
    const effect = book.effect(consume ?? equip ?? "");
    return {
      ...{ title, icon, key: i < 9 ? String(i + 1) : undefined },
      badge: equipped > 0 ? "worn" : `×${count}`,
      obstacle: obstacleOf(game),
      lines: description ? [description] : effect ? describeEffect(book, effect) : [],
      act: () => orders.useItem(kind, id),
    };
  });
}

export function actionsOf(game: Game): Action[] {
  const { state } = game.client;
  if (!state || !game.isPlaying || game.selection.lead === 0) return [];
  return [...basicActions(game), ...abilityActions(game, state), ...itemActions(game, state)];
}
