// The welcome as a game gets it, with each `meta` as a plain object.

import type * as wire from "./generated/wire.js";

export type MetaValue = string | number | boolean | MetaValue[] | MetaTable;
export interface MetaTable {
  [key: string]: MetaValue | undefined;
}

type WithPlainMeta<T> = Omit<T, "meta"> & { meta: MetaTable };

/** What a client needs to show a definition. */
export type Label = WithPlainMeta<wire.Label>;

/** What the ids in a state, a command or an event stand for. An id is a position in one of these lists. */
export type Catalog = {
  [Key in keyof wire.Catalog]: wire.Catalog[Key] extends wire.Label[] ? Label[] : wire.Catalog[Key];
};

/** All that stays the same through a match. */
export interface Welcome extends Omit<WithPlainMeta<wire.Welcome>, "catalog" | "seats"> {
  catalog?: Catalog;
  seats: WithPlainMeta<wire.SeatInfo>[];
}

function metaValue({ value }: wire.Meta): MetaValue {
  if (value.case === "text" || value.case === "flag") return value.value;
  if (value.case === "integer") return Number(value.value);
  if (value.case === "thousandths") return Number(value.value) / 1000;
  if (value.case === "list") return value.value.values.map(metaValue);
  return metaTable(value.value?.values ?? []);
}

// `fromEntries` defines each key, so `__proto__` is a member like any other.
const metaTable = (members: readonly wire.Meta[]): MetaTable =>
  Object.fromEntries(members.map((member) => [member.key, metaValue(member)]));

const withPlainMeta = <T extends { meta: wire.Meta[] }>(message: T): WithPlainMeta<T> => ({
  ...message,
  meta: metaTable(message.meta),
});

export const plainCatalog = (catalog: wire.Catalog): Catalog => ({
  ...catalog,
  attributes: catalog.attributes.map(withPlainMeta),
  damageTypes: catalog.damageTypes.map(withPlainMeta),
  unitTypes: catalog.unitTypes.map(withPlainMeta),
  effects: catalog.effects.map(withPlainMeta),
  abilities: catalog.abilities.map(withPlainMeta),
  items: catalog.items.map(withPlainMeta),
  commands: catalog.commands.map(withPlainMeta),
  terrains: catalog.terrains.map(withPlainMeta),
});

export const plainWelcome = (welcome: wire.Welcome): Welcome => ({
  ...withPlainMeta(welcome),
  catalog: welcome.catalog && plainCatalog(welcome.catalog),
  seats: welcome.seats.map(withPlainMeta),
});
