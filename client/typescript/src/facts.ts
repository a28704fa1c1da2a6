// What a game's interface shows of the rules.

import type { MetaTable } from "./meta.js";
import * as proto from "./protocol.js";
import { nameIn } from "./rows.js";

/** A number of ticks, or of turns. */
export type TimeLeft = { count: number; inTurns: boolean };

/** A length of time. It is `undefined` for no time at all. */
export type Span = TimeLeft | "permanent" | undefined;

interface Info {
  /** Its position in the catalog's list, which is a command's `subject`. */
  id: number;
  name: string;
  tags: readonly string[];
  meta: MetaTable;
}

/** An ability as the rules define it, before any `cooldown_scale`. */
export interface AbilityInfo extends Info {
  /** What a command names: nothing, a unit with `CAST`, or a point with `CAST_AT`. */
  aim: "self" | "unit" | "point";
  /** There is none if it has no limit. */
  rangeThousandths?: number;
  /** The radius that it reaches around the target or the point, or 0. */
  areaThousandths: number;
  manaThousandths: number;
  apThousandths: number;
  cooldown: Span;
  castTime: Span;
  channel: Span;
  /** How long one charge takes to come back. */
  recharge: Span;
  /** 0 for an ability without charges. */
  charges: number;
  /** Whether a unit also casts it by itself. */
  isAutomatic: boolean;
  /** The names of the effects that it applies. */
  effects: string[];
  /** It is there if the ability's projectile flies straight. */
  straightWidthThousandths?: number;
}

export interface EffectInfo extends Info {
  duration: Span;
  maxStacks: number;
}

export interface ItemInfo extends Info {
  /** The name of the effect that consuming it applies, if it can be consumed. */
  consume?: string;
  /** The name of the effect that wearing it gives, if any. */
  equip?: string;
  canBeWorn: boolean;
}

/** Each list is by id. All are empty if the server sends no facts. */
export interface Facts {
  abilities: AbilityInfo[];
  effects: EffectInfo[];
  items: ItemInfo[];
  /** When each of `rules.zone` is there. A duration of 0 is for good, and with an `everyTicks` of 0 it comes once. */
  zones: proto.ZoneFacts[];
  /** The kinds of command that the match takes from players. */
  playerCommands: proto.CommandKind[];
  /** How long a turn may last, or 0 for no limit. */
  turnTicks: number;
}

function spanOf(span: proto.Span | undefined): Span {
  if (span?.permanent) return "permanent";
  return span?.count ? { count: span.count, inTurns: span.inTurns } : undefined;
}

function describe<Given, More>(
  labels: proto.Label[] = [],
  facts: Given[] = [],
  read: (given: Given) => More,
) {
  return labels
    .slice(0, facts.length)
    .map(({ name, tags, meta }, id) => ({ id, name, tags, meta, ...read(facts[id]) }));
}

export function readFacts({ catalog, facts }: Pick<proto.Welcome, "catalog" | "facts">): Facts {
  const effectName = (id: number) => nameIn(catalog?.effects ?? [], id);
  return {
    abilities: describe(catalog?.abilities, facts?.abilities, (ability) => ({
      aim: ability.aim === proto.Aim.SELF ? "self" : ability.aim === proto.Aim.POINT ? "point" : "unit",
      rangeThousandths: ability.range,
      areaThousandths: ability.area,
      manaThousandths: ability.mana,
      apThousandths: ability.ap,
      cooldown: spanOf(ability.cooldown),
      castTime: spanOf(ability.castTime),
      channel: spanOf(ability.channel),
      recharge: spanOf(ability.recharge),
      charges: ability.charges,
      isAutomatic: ability.automatic,
      effects: ability.effects.map(effectName),
      straightWidthThousandths: ability.straightWidth,
    })),
    effects: describe(catalog?.effects, facts?.effects, ({ duration, maxStacks }) => ({
      duration: spanOf(duration),
      maxStacks,
    })),
    items: describe(catalog?.items, facts?.items, ({ consume, equip, canBeWorn }) => ({
      consume: consume === undefined ? undefined : effectName(consume),
      equip: equip === undefined ? undefined : effectName(equip),
      canBeWorn,
    })),
    zones: facts?.zones ?? [],
    playerCommands: facts?.playerCommands ?? [],
    turnTicks: facts?.turnTicks ?? 0,
  };
}
