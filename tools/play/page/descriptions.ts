// Says what effects and abilities do. A `meta.description` comes first, and otherwise the words follow from the rules.

import type { AbilityInfo, MetaTable, MetaValue, Span } from "@phalanx/client";
import { type Definition, listOf, type RuleBook, tableOf } from "./rule-book.js";
import { capitalized, numberText, plain, timeText } from "./words.js";

const CONTROLS: Record<string, string | undefined> = {
  act: "attack or cast",
  item: "use items",
  targeting: "be targeted",
  sight: "be seen",
};

const PARTIES: Record<string, string | undefined> = {
  other: "the other unit",
  source: "its source",
  summoner: "its summoner",
};

const word = (value: MetaValue | undefined) =>
  typeof value === "object" ? "some" : plain(String(value ?? ""));
const amount = (value: MetaValue | undefined) =>
  typeof value === "string" ? `(${word(value)})` : word(value);
const signed = (value: MetaValue) =>
  typeof value === "number" && value < 0 ? `−${-value}` : `+${amount(value)}`;
const either = (values: string[]) => new Intl.ListFormat("en", { type: "disjunction" }).format(values);
const damage = (value: MetaValue | undefined, { type }: MetaTable) =>
  [amount(value), word(type), "damage"].filter(Boolean).join(" ");
const times = (count: MetaValue | undefined) =>
  count === undefined || count === 1 ? "" : `${amount(count)} × `;
const someEffects = (tags: MetaValue, count: MetaValue | undefined) =>
  `${count === undefined ? "" : `up to ${amount(count)} `}${listOf(tags).map(word).join(" and ")} effects`;
/** A condition is a formula, which is no reading for a player. A designer can word it in a description. */
const qualified = (keys: MetaTable, text: string) =>
  text && keys.if !== undefined ? `sometimes ${text}` : text;

/** Each action is known by the first of these keys that it has. */
const ACTIONS: Record<string, (value: MetaValue, action: MetaTable, book: RuleBook) => string> = {
  damage,
  heal: (value) => `heals ${amount(value)}`,
  add: (value, { attribute }) => `${signed(value)} ${word(attribute)}`,
  apply: (name, { stacks }, book) => `applies ${times(stacks)}${book.effect(name)?.title ?? word(name)}`,
  dispel: (tags, { count }) => `removes ${someEffects(tags, count)}`,
  copy: (tags, { count }) => `copies ${someEffects(tags, count)}`,
  transfer: (tags, { count }) => `moves ${someEffects(tags, count)}`,
  remove_stacks: (value) => `loses ${amount(value)} of its stacks`,
  move: (way, { distance }) =>
    ["moves", distance !== undefined && amount(distance), word(way)].filter(Boolean).join(" "),
  summon: (type, { count }) => `summons ${times(count)}${word(type)}`,
  raise: () => "raises from the dead",
  dismiss: () => "dismisses",
  zone: (effect) => `leaves a zone of ${word(effect)}`,
  cooldown: () => "changes a cooldown",
  interrupt: () => "interrupts",
  terrain: (terrain) => `turns the ground to ${word(terrain)}`,
};

function describeAction(book: RuleBook, action: MetaTable): string[] {
  const key = Object.keys(ACTIONS).find((each) => action[each] !== undefined);
  if (key === undefined) return [];
  const { to = "holder" } = action;
  const whom = to === "holder" ? "" : ` (${(typeof to === "string" && PARTIES[to]) || "chosen units"})`;
  return [qualified(action, ACTIONS[key](action[key]!, action, book) + whom)];
}

const describeActions = (book: RuleBook, keys: MetaTable) =>
  listOf(keys.do)
    .flatMap((action) => describeAction(book, tableOf(action)))
    .join(", ");

function describeModifier({ attribute, add, percent, multiply }: MetaTable): string {
  if (add !== undefined) return `${signed(add)} ${word(attribute)}`;
  return `${percent !== undefined ? `${signed(percent)}%` : `×${amount(multiply)}`} ${word(attribute)}`;
}

function describeTrigger(book: RuleBook, keys: MetaTable): string {
  const actions = describeActions(book, keys);
  if (!actions || keys.on === "apply") return actions;
  const events = either(listOf(keys.on).map(word));
  const narrowed = [keys.cause, keys.type, keys.ability, keys.reason].flatMap((filter) =>
    filter === undefined ? [] : either(listOf(filter).map(word)),
  );
  const only = narrowed.length > 0 ? ` (${narrowed.join(", ")})` : "";
  return `on ${events}${keys.attribute ? ` of ${word(keys.attribute)}` : ""}${only}: ${actions}`;
}

function describeComponent(book: RuleBook, keys: MetaTable): string {
  const sentences: Record<string, (() => string) | undefined> = {
    modifier: () => describeModifier(keys),
    trigger: () => describeTrigger(book, keys),
    shield: () => `absorbs ${amount(keys.amount)} damage`,
    control: () => `cannot ${either(listOf(keys.blocks).map((each) => CONTROLS[word(each)] ?? word(each)))}`,
    periodic: () =>
      describeActions(book, keys) && `every ${word(keys.every)}: ${describeActions(book, keys)}`,
    periodic_damage: () => `${damage(keys.per_second, keys)} a second`,
    periodic_heal: () => `heals ${amount(keys.per_second)} a second`,
    segmented_damage: () => `${damage(keys.total, keys)} over time`,
    forced_target: () => "must attack its source",
    forced_walk: () => (keys.way === "away" ? "flees from its source" : "walks to its source"),
    transform: () => `has the form of ${word(keys.unit)}`,
    convert: () => "fights for its source",
    immunity: () =>
      `immune to ${[...listOf(keys.tags).map((tag) => `${word(tag)} effects`), ...(keys.damage ? ["damage"] : [])].join(" and ")}`,
    evade: () => "evades attacks",
    aura: () => `gives ${book.effect(keys.effect ?? "")?.title ?? "an effect"} to those near`,
    pre_damage: () => "changes the damage that it takes",
    pre_heal: () => "changes the healing that it gets",
    pre_apply: () => "changes the effects that it is given",
  };
  return qualified(keys, (typeof keys.kind === "string" && sentences[keys.kind]?.()) || "");
}

export function describeEffect(book: RuleBook, { description, keys }: Definition): string[] {
  if (description) return [description];
  const lines = listOf(keys.components).map((component) => describeComponent(book, tableOf(component)));
  return lines.filter(Boolean).map(capitalized);
}

export function describeAbility(book: RuleBook, facts: AbilityInfo): string[] {
  const time = (span: Span) => (span === "permanent" ? "for good" : span && timeText(span, book.tickRate));
  const terms = [
    facts.apThousandths > 0 && `${numberText(facts.apThousandths)} AP`,
    facts.manaThousandths > 0 && `${numberText(facts.manaThousandths)} mana`,
    facts.rangeThousandths !== undefined && `range ${numberText(facts.rangeThousandths)}`,
    facts.areaThousandths > 0 && `radius ${numberText(facts.areaThousandths)}`,
    facts.castTime && `takes ${time(facts.castTime)}`,
    facts.channel && `goes on ${time(facts.channel)}`,
    facts.cooldown === "permanent" ? "once a battle" : facts.cooldown && `cooldown ${time(facts.cooldown)}`,
  ];
  const { description, keys } = book.abilities[facts.id];
  const effects = facts.effects.map((name) => {
    const effect = book.effect(name)!;
    const duration = book.facts.effects[book.effects.indexOf(effect)].duration;
    const lasts = duration && duration !== "permanent" ? `, ${time(duration)}` : "";
    return [effect.title + lasts, describeEffect(book, effect).join(". ")].filter(Boolean).join(": ");
  });
  return [
    terms.filter(Boolean).join(" · "),
    ...(description ? [description] : [...effects, describeActions(book, keys)]),
  ]
    .filter(Boolean)
    .map(capitalized);
}
