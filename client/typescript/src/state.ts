import type { Columns } from "./delta.js";
import type { Facts, TimeLeft } from "./facts.js";
import type { Layout } from "./layout.js";
import {
  type Cast,
  castsIn,
  type Cooldown,
  cooldownsOf,
  type Corpse,
  corpsesIn,
  type Due,
  lifetimeOf,
  type Zone,
  zonesIn,
} from "./lives.js";
import type { BattleMap, Cell, Point, Terrain } from "./map.js";
import { ordersOf, type QueuedOrder } from "./orders.js";
import { pathOf } from "./path.js";
import { type Projectile, projectilesIn } from "./projectiles.js";
import type { Catalog, TableSchema } from "./protocol.js";
import { firstRowFrom, nameIn, rosterRowOf, rowsOfUnit } from "./rows.js";
import { ownerColumn, type Seat, seatsIn } from "./seats.js";
import { CellSight, sightCellsIn, type Sighting, sightingOf, sightingsIn, viewTeamOf } from "./sight.js";
import { Times } from "./times.js";

/** A living unit. */
export interface Unit {
  id: number;
  /** The name of the unit type whose form it has just now. */
  type: string;
  /** The team that it fights for just now. */
  team: number;
  /** Its owner just now, or 0 if it is nobody's. */
  seat: number;
  /** What it was born as, and to. */
  ownType: string;
  ownTeam: number;
  /** It is a thing, such as a trap, that keeps no team alive. */
  isProp: boolean;
  /** A unit's id, or 0. */
  summoner: number;
  /** When a summon is dismissed, if it ever is. Turns are its `turnsEnded`. */
  ends?: Due;
  xThousandths: number;
  yThousandths: number;
  hpThousandths: number;
  shieldThousandths: number;
  /** An enemy's id, that of the ally that a unit with no attack follows, or 0. */
  target: number;
  /** Any attribute, with its modifiers. Throws if the rules have no such attribute. */
  attributeThousandths(name: string): number;
  /** Whether fog hides an attribute of this unit, which then reads as 0. */
  hides(attribute: string): boolean;
}

/** An instance of an effect. */
export interface Effect {
  uid: number;
  name: string;
  tags: readonly string[];
  holder: number;
  source: number;
  stacks: number;
  suppressed: boolean;
  /** A tick or, for a time in turns, a value of `turnsEnded(holder)`. */
  endsAt: number;
  /** There is none if it does not run out, as for a passive or what an aura gives. */
  left?: TimeLeft;
}

/** One kind of item that a unit has. */
export interface HeldItem {
  item: string;
  count: number;
  /** How many of them are worn. */
  equipped: number;
}

/** The turn that is being played. */
export interface Turn {
  /** Which of its team's turns this is or, by initiative, which round. The first is 1. */
  number: number;
  team: number;
  /** 0 unless turns go by initiative and the unit is in sight. */
  unit: number;
  /** Until it ends by itself. There is none if it has no limit. */
  ticksLeft?: number;
}

/** A bit of `units.flags`. */
const PROP = 1 << 9;

/** The battle after one tick. Later ticks leave it as it is, so it may be kept. */
export class State {
  private unitViews?: Unit[];
  private effectViews?: Effect[];
  private sightByCell?: Uint8Array;
  private changesByCell?: Map<string, Terrain>;

  constructor(
    private readonly layout: Layout,
    readonly tick: number,
    readonly hash: bigint,
    /** In the order of the schema. */
    readonly tables: readonly Columns[],
  ) {}

  get catalog(): Catalog {
    return this.layout.catalog;
  }

  get facts(): Facts {
    return this.layout.facts;
  }

  /** In the order of `tables`. */
  get schema(): readonly TableSchema[] {
    return this.layout.tables;
  }

  /** There is none on an open field. */
  get map(): BattleMap | undefined {
    return this.layout.map;
  }

  /** The raw cells. Writing to them causes a desync. Throws if there is no such column. */
  column(table: string, column: string): Int32Array {
    const found = this.layout.find(table, column);
    if (!found) throw new RangeError(`the state has no column '${column}' in a table '${table}'`);
    return this.tables[found.table][found.column];
  }

  has(table: string, column: string): boolean {
    return this.layout.find(table, column) !== undefined;
  }

  /** By number. */
  get seats(): Seat[] {
    return seatsIn(this);
  }

  /** The tick on which time is up. */
  get lastTick(): number {
    return this.readClock("last_tick");
  }

  /** Whose turn it is, or 0 in real time. */
  get activeTeam(): number {
    return this.readClock("active_team");
  }

  /** The unit whose turn it is, or 0 unless turns go by initiative. */
  get activeUnit(): number {
    return this.readClock("active_unit");
  }

  /** There is none in real time. */
  get turn(): Turn | undefined {
    const team = this.activeTeam;
    if (team === 0) return undefined;
    const { turnTicks } = this.facts;
    const ticksLeft = Math.max(0, this.readClock("turn_began_tick") + turnTicks - this.tick);
    const number = this.times.turnNumber(team, this.turnsEndedByTeam(team));
    return { number, team, unit: this.activeUnit, ticksLeft: turnTicks > 0 ? ticksLeft : undefined };
  }

  /** Whether the seat's team has the turn, the seat has not ended it, and it owns a unit that may act. */
  isTurnOf(seat: number): boolean {
    const found = this.seats.find(({ number }) => number === seat);
    if (found?.team !== this.activeTeam || found.hasConceded || found.hasEndedTurn) return false;
    if (this.readClock("ending") !== 0) return false;
    // The battle does not wait for a prop that has no attack and no abilities.
    const mayAct = (unit?: Unit) =>
      unit?.seat === seat &&
      (!unit.isProp || unit.attributeThousandths("attack") !== 0 || this.cooldownsOf(unit.id).length > 0);
    return this.activeUnit !== 0 ? mayAct(this.unit(this.activeUnit)) : this.units.some(mayAct);
  }

  /** The clock on which a unit's times in turns run: its own by initiative, and otherwise its own team's. */
  turnsEnded(unit: number): number {
    if (!this.has("initiative", "unit") || this.column("initiative", "unit").length === 0) {
      return this.turnsEndedByTeam(
        (rowsOfUnit(this, "units", "id", unit)[0] ?? rosterRowOf(this, unit))("team"),
      );
    }
    const own =
      rowsOfUnit(this, "initiative", "unit", unit)[0] ?? rowsOfUnit(this, "corpses", "unit", unit)[0];
    return own?.("turns_ended") ?? 0;
  }

  /** What a unit has yet to do, the first first. */
  ordersOf(unit: number): QueuedOrder[] {
    return ordersOf(this, unit);
  }

  /** By ascending id. */
  get units(): readonly Unit[] {
    return (this.unitViews ??= Array.from(this.column("units", "id"), (_, row) => this.readUnit(row)));
  }

  /** By holder, and then in held order. */
  get effects(): readonly Effect[] {
    return (this.effectViews ??= Array.from(this.column("effects", "uid"), (_, row) => this.readEffect(row)));
  }

  unit(id: number): Unit | undefined {
    const ids = this.column("units", "id");
    const row = firstRowFrom(ids, id);
    return row < ids.length && ids[row] === id ? this.readUnit(row) : undefined;
  }

  effectsOn(unit: number): Effect[] {
    const holders = this.column("effects", "holder");
    const held: Effect[] = [];
    for (let row = firstRowFrom(holders, unit); row < holders.length && holders[row] === unit; row++)
      held.push(this.readEffect(row));
    return held;
  }

  /** By ascending id. */
  get corpses(): Corpse[] {
    return corpsesIn(this);
  }

  /** Those that actions have left, the oldest first. */
  get zones(): Zone[] {
    return zonesIn(this);
  }

  /** The cast times and channels that are going on, by caster. */
  get casts(): Cast[] {
    return castsIn(this, this.times);
  }

  /** A unit keeps those of each form that it has had, and a corpse keeps its own. */
  cooldownsOf(unit: number): Cooldown[] {
    return cooldownsOf(this, this.times, unit);
  }

  /** Those in flight, the oldest first. */
  get projectiles(): Projectile[] {
    return projectilesIn(this);
  }

  /** In the order of the catalog. A corpse keeps its own. */
  itemsOf(unit: number): HeldItem[] {
    return rowsOfUnit(this, "inventory", "unit", unit).map((cell) => ({
      item: nameIn(this.catalog.items, cell("item")),
      count: cell("count"),
      equipped: cell("equipped"),
    }));
  }

  /** The cells that have changed since the battle began, row by row, each with its terrain now. */
  get terrainChanges(): (Cell & { terrain: Terrain })[] {
    const { map } = this;
    if (!map) return [];
    const [rows, columns, ids] = ["row", "column", "terrain"].map((name) =>
      this.column("terrain_changes", name),
    );
    return Array.from(ids, (id, i) => ({
      column: columns[i],
      row: rows[i],
      terrain: map.terrains[id],
    })).filter((change) => map.contains(change) && change.terrain !== undefined);
  }

  /** A cell's terrain on this tick. It is wall outside the map. Throws if there is no map. */
  terrainAt(cell: Cell): Terrain {
    if (!this.map) throw new RangeError("the battle has no map");
    const keyOf = ({ column, row }: Cell) => `${column},${row}`;
    this.changesByCell ??= new Map(this.terrainChanges.map((change) => [keyOf(change), change.terrain]));
    return this.changesByCell.get(keyOf(cell)) ?? this.map.terrainAt(cell);
  }

  /**
   * The corners of a unit's way or, where units stand on cells, the centre of each cell on it. In real time they
   * lead from where it stands to where it is going, and in turns they are those of its last move. There are none
   * if it stands, or only closes in on its target.
   */
  pathOf(unit: number): Point[] {
    return pathOf(this, unit);
  }

  /** Under fog: the team whose view this is, and whose ids it has. It is 0 for a state that has everything. */
  get viewTeam(): number {
    return viewTeamOf(this);
  }

  /** Whether this is a view, and the unit does not fight for its team. What the view hides of it is 0 or empty. */
  hasSecrets(unit: number): boolean {
    if (this.viewTeam === 0) return false;
    const side = rowsOfUnit(this, "units", "id", unit)[0]?.("allegiance") ?? rosterRowOf(this, unit)("team");
    return side !== this.viewTeam;
  }

  /** In a view: each unit that the team has seen, by id. */
  get sightings(): Sighting[] {
    return sightingsIn(this);
  }

  sightingOf(unit: number): Sighting | undefined {
    return sightingOf(this, unit);
  }

  /** A `CellSight` for every cell, row by row. Unless this is a view, all are in sight. Throws if there is no map. */
  get sightCells(): Uint8Array {
    if (!this.map) throw new RangeError("the battle has no map");
    return (this.sightByCell ??= sightCellsIn(this, this.map));
  }

  sightAt(cell: Cell): CellSight {
    const { sightCells, map } = this;
    return map?.contains(cell) ? sightCells[cell.row * map.width + cell.column] : CellSight.NEVER_SEEN;
  }

  private get times(): Times {
    return new Times(this, this.layout);
  }

  private turnsEndedByTeam(team: number): number {
    return rowsOfUnit(this, "teams", "id", team)[0]?.("turns_ended") ?? 0;
  }

  private readClock(column: string): number {
    return this.has("clock", column) ? (this.column("clock", column)[0] ?? 0) : 0;
  }

  private readUnit(row: number): Unit {
    const cell = (column: string) => this.column("units", column)[row];
    const listed = rosterRowOf(this, cell("id"));
    return {
      id: cell("id"),
      type: nameIn(this.catalog.unitTypes, cell("type")),
      team: cell(this.has("units", "allegiance") ? "allegiance" : "team"),
      seat: cell(ownerColumn(this)),
      ownType: nameIn(this.catalog.unitTypes, listed("type")),
      ownTeam: cell("team"),
      isProp: this.has("units", "flags") && (cell("flags") & PROP) !== 0,
      summoner: listed("summoner"),
      ends: lifetimeOf(this, cell("id")),
      xThousandths: cell("x"),
      yThousandths: cell("y"),
      hpThousandths: cell("base.hp"),
      shieldThousandths: cell("shield"),
      target: cell("target"),
      attributeThousandths: (name) =>
        cell(this.layout.find("units", `value.${name}`) ? `value.${name}` : `base.${name}`),
      hides: (attribute) =>
        this.catalog.attributes.some(({ name, isPrivate }) => isPrivate && name === attribute) &&
        this.hasSecrets(cell("id")),
    };
  }

  private readEffect(row: number): Effect {
    const cell = (column: string) => this.column("effects", column)[row];
    return {
      uid: cell("uid"),
      name: nameIn(this.catalog.effects, cell("effect")),
      tags: this.catalog.effects[cell("effect")]?.tags ?? [],
      holder: cell("holder"),
      source: cell("source"),
      stacks: cell("stacks"),
      suppressed: (cell("flags") & 1) !== 0,
      endsAt: cell("ends_at"),
      left: this.times.ofEffect(cell),
    };
  }
}
