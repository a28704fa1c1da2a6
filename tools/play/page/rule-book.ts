import type { Client, Label, MetaTable, MetaValue } from "@phalanx/client";
import { type IconName, isIconName } from "./icons.js";
import { capitalized, plain } from "./words.js";

/** Past this range a unit is drawn as one that shoots. */
const MELEE_RANGE = 2.5;

export const tableOf = (value: MetaValue | undefined): MetaTable =>
  typeof value === "object" && !Array.isArray(value) ? value : {};

/** In the rules, one value may stand for a list of one. */
export const listOf = (value: MetaValue | undefined): MetaValue[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/** A unit type, an effect, an ability, an item or a terrain, as its designer wrote it. */
export class Definition {
  readonly name: string;
  readonly tags: readonly string[];
  readonly title: string;
  readonly description?: string;
  readonly icon: IconName;

  constructor(
    { name, tags, meta }: Label,
    readonly keys: MetaTable,
    guessIcon: (definition: Definition) => IconName,
  ) {
    this.name = name;
    this.tags = tags;
    this.title = typeof meta.name === "string" ? meta.name : capitalized(plain(name));
    this.description = [meta.description, meta.role].find((text) => typeof text === "string");
    this.icon = isIconName(meta.icon) ? meta.icon : guessIcon(this);
  }

  number(key: string): number | undefined {
    const value = this.keys[key];
    return typeof value === "number" ? value : undefined;
  }
}

function guessUnitIcon(type: Definition): IconName {
  if (type.keys.prop) return "chest";
  if (!type.number("move_speed") && !type.number("attack")) return "tower";
  if (type.keys.damage_type === "magic") return "staff";
  return (type.number("range") ?? 0) > MELEE_RANGE ? "bow" : "sword";
}

export const isHarmful = ({ tags }: Definition): boolean => tags.includes("negative");

/** The match's rules, for showing. Each list is by id. */
export class RuleBook {
  readonly facts: NonNullable<Client["facts"]>;
  readonly unitTypes: Definition[];
  readonly effects: Definition[];
  readonly abilities: Definition[];
  readonly items: Definition[];
  readonly terrains: Definition[];
  readonly tickRate: number;

  constructor(client: Client) {
    const catalog = client.welcome!.catalog!;
    const read = (section: string, labels: Label[], guessIcon: (definition: Definition) => IconName) => {
      const written = tableOf(client.rules?.[section]);
      return labels.map((label) => new Definition(label, tableOf(written[label.name]), guessIcon));
    };
    this.facts = client.facts!;
    this.unitTypes = read("unit", catalog.unitTypes, guessUnitIcon);
    this.effects = read("effect", catalog.effects, (effect) => (isHarmful(effect) ? "drop" : "star"));
    this.abilities = read("ability", catalog.abilities, () => "star");
    this.items = read("item", catalog.items, (item) => (item.keys.consume ? "flask" : "shield"));
    this.terrains = read("terrain", catalog.terrains, () => "flag");
    this.tickRate = catalog.tickRate;
  }

  effect(name: MetaValue): Definition | undefined {
    return this.effects.find((effect) => effect.name === name);
  }
}
