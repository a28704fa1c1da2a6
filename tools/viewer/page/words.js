/** @import { State } from "./state.js" */
/** @import { Stretch } from "./stretch.js" */
/** @import { TerrainMap } from "./terrain-map.js" */
/** @import { Cell, MatchManifest, Point } from "./types.js" */
import { seatsOf } from "./seats.js";

/**
 * Exact, as `phalanx replay show` prints it.
 * @param {number} thousandths
 */
export const amountText = (thousandths) => String(thousandths / 1000);

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * For charts: "412", "1.2K".
 * @param {number} thousandths
 */
export const roughAmountText = (thousandths) => compact.format(thousandths / 1000);

/** @param {number} count @param {string} noun */
export const countText = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Cell} cell */
export const cellText = ({ column, row }) => `${column}, ${row}`;

const MAX_GROUNDS_NAMED = 2;

/** Bits of `effects.flags`. */
export const EFFECT_FLAGS = { suppressed: 1, inField: 4 };

/** The list of names that an event's `subject` is a position in, by its kind. */
const SUBJECT_LISTS = new Map([
  ["cast", "ability"],
  ["damage", "damage_type"],
  ["change", "attribute"],
  ["apply", "applied"],
  ["remove", "removal"],
  ["summon", "unit_type"],
  ["limit", "limit"],
  ["suppress", "suppression"],
  ["cast_start", "ability"],
  ["interrupt", "ability"],
  ["move", "way"],
  ["terrain", "terrain"],
  ["arrive", "unit_type"],
  ["order", "command_kind"],
  ["motive", "motive"],
  ["death", "demise"],
  ["zone", "side"],
  ["transform", "unit_type"],
  ["cooldown", "ability"],
  ["channel", "ability"],
]);

/** Names for ids. An id with no name, as from another release, is shown as its number. */
export class Words {
  /** @type {{ type: number, team: number, trueId?: number }[]} By id: every unit met so far, on any tick. */
  units = [];
  /** How many rows of the roster it has read, and the id in the last of them. */
  #rosterRows = 0;
  #lastListed = 0;
  /** @type {(string | undefined)[]} By effect. */
  #grounds = [];
  /** Whether each team has one seat of its own number, so that "team 2" says who gave an order. */
  seatsAreTeams = true;

  /** @param {MatchManifest} manifest @param {TerrainMap | null} map @param {number} viewer A team, or 0. */
  constructor(manifest, map, viewer) {
    this.viewer = viewer;
    this.manifest = manifest;
    this.map = map;
    /** By event kind, the list that names its subject. */
    this.subjectLists = manifest.names.event_kind.map((kind) => SUBJECT_LISTS.get(kind));
  }

  /** @param {string} list @param {number} id */
  name(list, id) {
    return this.manifest.names[list]?.[id] ?? `${list} ${id}`;
  }

  /** Whether a cast's event has the point that it is aimed at, as it has not in an earlier release. */
  get knowsAimedPoints() {
    return this.manifest.tables.some(({ name }) => name === "zones");
  }

  /** @param {string} name */
  eventKind(name) {
    return this.manifest.names.event_kind.indexOf(name);
  }

  /** @param {number} id */
  unit(id) {
    const known = this.units[id];
    return `${known ? this.name("unit_type", known.type) : "unit"} #${id}${known?.trueId ? ` (true #${known.trueId})` : ""}`;
  }

  /** The zones and terrains that give or lead to an effect, such as "zone tar", or "" if none does. @param {number} effect */
  ground(effect) {
    if (effect < 0) return "";
    return (this.#grounds[effect] ??= this.#findGround(effect));
  }

  /** @param {number} effect */
  #findGround(effect) {
    const { zones, map, applications = [] } = this.manifest;
    // A set's loop also visits what is added meanwhile, so this follows a chain of any length.
    const causes = new Set([this.name("effect", effect)]);
    for (const cause of causes) {
      for (const each of applications) if (each.applies.includes(cause)) causes.add(each.effect);
    }
    const names = new Set([
      ...zones
        .filter((zone) => causes.has(zone.effect ?? ""))
        .map(({ name }) => (name ? `zone ${name}` : "a zone")),
      ...(map?.terrains ?? []).flatMap((terrain, id) =>
        causes.has(this.name("effect", terrain.effect)) ? [`terrain ${this.name("terrain", id)}`] : [],
      ),
    ]);
    if (names.size === 0) return "";
    const known = names.size > MAX_GROUNDS_NAMED ? ["a zone or the terrain"] : [...names];
    // A view has no source for a unit out of sight either.
    return [...known, ...(this.viewer ? ["someone unseen"] : [])].join(" or ");
  }

  /** Who is behind an effect, or a hit, that has no unit for its source. @param {number} effect -1 for none. */
  giver(effect) {
    if (this.viewer || effect < 0) return this.ground(effect) || (this.viewer ? "someone unseen" : "nobody");
    return this.ground(effect) || `${this.name("effect", effect)} (no unit)`;
  }

  /** Whether the view has left out where this unit's casts are aimed. @param {number} id */
  hidesAimOf(id) {
    return this.viewer !== 0 && this.teamOf(id) !== this.viewer;
  }

  /** The team that a unit was born to. @param {number} id */
  teamOf(id) {
    return this.units[id]?.team ?? 0;
  }

  /** Who gave an order: "seat 3", or "team 2" where that says the same. @param {number} seat */
  sender(seat) {
    return this.seatsAreTeams && !this.manifest.seatNames[seat] ? `team ${seat}` : this.seat(seat);
  }

  /** "seat 2", or "seat 2 (Ana)". @param {number} seat */
  seat(seat) {
    const name = this.manifest.seatNames[seat];
    return name ? `seat ${seat} (${name})` : `seat ${seat}`;
  }

  /** Whether the attacks of a unit type are projectiles. @param {number} type */
  shoots(type) {
    return this.manifest.shooters.includes(this.name("unit_type", type));
  }

  /** @param {number} tick */
  time(tick) {
    const tenths = Math.floor((tick * 10) / this.manifest.tickRate);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  }

  /** "cell 4, 5" where units stand on cells, and otherwise "3.5, -2". @param {Point} point */
  place(point) {
    if (this.map?.isBoard) return `cell ${cellText(this.map.cellAt(point))}`;
    return `${amountText(point.x)}, ${amountText(point.y)}`;
  }

  /** Such as "cost 2, blocks sight, gives soaked". @param {number} terrain */
  terrainRules(terrain) {
    const { cost = 1000, blocks = 0, effect = -1 } = this.manifest.map?.terrains[terrain] ?? {};
    const blocked = this.manifest.names.blocks.filter((_, bit) => (blocks >>> bit) & 1);
    return [
      ...(cost === 1000 ? [] : [`cost ${amountText(cost)}`]),
      ...(blocked.length === 0 ? [] : [`blocks ${new Intl.ListFormat("en-GB").format(blocked)}`]),
      ...(effect < 0 ? [] : [`gives ${this.name("effect", effect)}`]),
    ].join(", ");
  }

  /** @param {number} bits Of `units.blocked`. */
  blocked(bits) {
    const set = Array.from({ length: 32 }, (_, bit) => bit).filter((bit) => (bits >>> bit) & 1);
    return set.map((bit) => this.name("control", bit));
  }

  /** @param {string} type A column's type. @param {number} cell */
  cell(type, cell) {
    const kind = type.replace("COLUMN_TYPE_", "").toLowerCase();
    if (kind === "amount") return amountText(cell);
    if (kind === "unit") return cell === 0 ? "none" : this.unit(cell);
    if (Object.hasOwn(this.manifest.names, kind)) return cell < 0 ? "none" : this.name(kind, cell);
    return String(cell);
  }

  /** @param {State} state @param {{ forgets?: boolean }} options Whether to forget what the battle does. */
  learnRoster(state, { forgets = false } = {}) {
    this.seatsAreTeams = seatsOf(state).every(({ id, team }) => id === team);
    const roster = state.table("roster");
    const [ids, types, teams] = ["id", "type", "team"].map((name) => roster.column(name));
    // Rows move up when a long battle forgets its dead.
    if (this.#rosterRows > 0 && ids[this.#rosterRows - 1] !== this.#lastListed) {
      this.#rosterRows = 0;
      if (forgets) this.units = [];
    }
    for (; this.#rosterRows < roster.rows; this.#rosterRows++) {
      const row = this.#rosterRows;
      this.units[ids[row]] = { ...this.units[ids[row]], type: types[row], team: teams[row] };
      this.#lastListed = ids[row];
    }
  }

  /**
   * The log runs ahead of the playhead, and so names units that are in no roster yet.
   * @param {Stretch} stretch
   */
  learnNewcomers({ events, met }) {
    for (const [id, type, team, trueId] of met) this.units[id] = { type, team, trueId };
    for (const kind of [this.eventKind("arrive"), this.eventKind("summon")]) {
      for (let row = events.kind.indexOf(kind); row >= 0; row = events.kind.indexOf(kind, row + 1)) {
        this.units[events.target[row]] ??= {
          type: events.subject[row],
          team: this.teamOf(events.source[row]),
        };
      }
    }
  }
}
