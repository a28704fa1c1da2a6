import { type BattleMap, type Client, CommandKind, EventKind, type Span } from "@phalanx/client";
import type { MapLayout, MatchManifest, Zone } from "viewer/types.js";
import type { Definition, RuleBook } from "./rule-book.js";

/** The codes in the state and in events that the drawing reads. docs/state.md lists them. */
const CODES = {
  order: ["none", "move", "attack", "hold"],
  way: ["away", "toward", "behind", "onto"],
  side: ["allies", "enemies", "all"],
  unit_flag: [...Array<string>(9).fill(""), "prop"],
};

const titles = (definitions: Definition[]) => definitions.map(({ title }) => title);

const clockOf = (span: Span) => ({ inTurns: typeof span === "object" && span.inTurns });

const namesOf = (values: object) =>
  Object.values(values).flatMap((name) => (typeof name === "string" ? [name.toLowerCase()] : []));

function layoutOf(map: BattleMap, book: RuleBook): MapLayout {
  const { grid, movement, steps, width, height } = map;
  const origin = map.centre({ column: 0, row: 0 });
  return {
    ...{ grid, movement, steps, width, height },
    cellSize: map.cellSizeThousandths,
    rowHeight: map.rowHeightThousandths,
    origin: { x: origin.xThousandths, y: origin.yThousandths },
    terrains: map.terrains.map(({ costThousandths, blocks, effect, meta }) => ({
      cost: costThousandths,
      blocks: Number(blocks.move) | (Number(blocks.sight) << 1) | (Number(blocks.projectile) << 2),
      effect: book.effects.findIndex(({ name }) => name === effect),
      color: typeof meta.color === "string" ? meta.color : "",
    })),
  };
}

/** Describes a match to the viewer's drawing, with the names that a player should read. */
export function manifestOf(client: Client, book: RuleBook): MatchManifest {
  const { catalog, schema } = client.welcome!;
  const zones = (client.rules?.zone ?? []) as Zone[];
  return {
    tickRate: catalog!.tickRate,
    turns: catalog!.turns,
    tables: schema!.tables.map(({ name, columns }) => ({
      name,
      columns: columns.map((column) => ({ name: column.name, type: "" })),
    })),
    zones: book.facts.zones.map(({ afterTicks, durationTicks, everyTicks }, i) => ({
      ...zones[i],
      effect: book.effect(zones[i].effect ?? "")?.title,
      ticks: { after: afterTicks, duration: durationTicks, every: everyTicks },
    })),
    map: client.map ? layoutOf(client.map, book) : null,
    seatNames: {},
    facts: {
      abilities: book.facts.abilities.map((ability) => ({
        cooldown: clockOf(ability.cooldown),
        castTime: clockOf(ability.castTime),
        channel: clockOf(ability.channel),
        recharge: clockOf(ability.recharge),
      })),
    },
    shooters: titles(book.unitTypes.filter((type) => type.number("projectile_speed"))),
    straightFlights: book.facts.abilities.flatMap(({ id, straightWidthThousandths: width }) =>
      width === undefined ? [] : [{ ability: book.abilities[id].title, width: width / 1000 }],
    ),
    names: {
      ...CODES,
      event_kind: namesOf(EventKind),
      // The state counts kinds of command from 0, and the protocol from 1.
      command_kind: namesOf(CommandKind).slice(1),
      unit_type: titles(book.unitTypes),
      effect: titles(book.effects),
      ability: titles(book.abilities),
    },
  };
}
