// `npm run generate` writes this file from proto/phalanx/v1. Do not edit it.

import { MessageType } from "../protobuf.js";

/** The ground as the battle begins. The state's `terrain_changes` table holds the cells that have changed since. Lengths are in thousandths. x grows with the column and y with the row. Everything outside the map is wall. */
export interface TerrainMap {
  grid: GridShape;
  movement: Movement;
  /** How many neighbours a unit can step to on square cells: 4 or 8. */
  steps: number;
  /** In cells, from 1 to 2,048 each. */
  width: number;
  height: number;
  /** From a cell's centre to its neighbour's. It is even, and at least 10. */
  cellSize: number;
  /** The centre of cell [0, 0]. */
  originX: number;
  originY: number;
  /** One for each of the catalog's terrains, in that order: from 2 to 64. */
  terrains: Terrain[];
  /** One byte for each cell, row by row: its terrain's position in that list. */
  cells: Uint8Array;
}

export const TerrainMapSchema: MessageType<TerrainMap> = new MessageType<TerrainMap>("TerrainMap", () => ({ grid: 0, movement: 0, steps: 0, width: 0, height: 0, cellSize: 0, originX: 0, originY: 0, terrains: [], cells: new Uint8Array(0) }), () => [
  [1, "grid", "int32"],
  [2, "movement", "int32"],
  [3, "steps", "int32"],
  [4, "width", "int32"],
  [5, "height", "int32"],
  [6, "cellSize", "int32"],
  [7, "originX", "sint32"],
  [8, "originY", "sint32"],
  [9, "terrains", TerrainSchema, "repeated"],
  [10, "cells", "bytes"],
]);

/** How a map's cells are laid out. */
export enum GridShape {
  UNSPECIFIED = 0,
  SQUARE = 1,
  /** Points are up, and odd rows lie half a cell to the right. Rows are `cell_size` * 0.866025 apart, rounded to the nearest thousandth. */
  HEX = 2,
}

/** How units move on a map. */
export enum Movement {
  UNSPECIFIED = 0,
  /** At any angle. */
  FREE = 1,
  /** From one cell's centre to the next. */
  CELLS = 2,
}

/** What a kind of ground does. Its name and its meta are in the catalog's label. */
export interface Terrain {
  /** One character, or none. */
  symbol: string;
  /** Of entering a cell, in thousandths. */
  cost: number;
  /** Bits from the lowest: move, sight, projectile. */
  blocks: number;
  /** Held by whoever stands on it, in the catalog's list. */
  effect?: number;
}

export const TerrainSchema: MessageType<Terrain> = new MessageType<Terrain>("Terrain", () => ({ symbol: "", cost: 0, blocks: 0 }), () => [
  [1, "symbol", "string"],
  [2, "cost", "int32"],
  [3, "blocks", "uint32"],
  [4, "effect", "int32", "optional"],
]);

/** What the ids in a state, a command or an event stand for. An id is a position in one of these lists. */
export interface Catalog {
  /** Ticks a second. */
  tickRate: number;
  /** Whether teams take turns. */
  turns: boolean;
  attributes: Label[];
  damageTypes: Label[];
  unitTypes: Label[];
  effects: Label[];
  abilities: Label[];
  items: Label[];
  /** A game's own commands. */
  commands: Label[];
  /** Empty if there is no map. The first two are "floor" and "wall". */
  terrains: Label[];
  /** Absent on an open field. */
  map?: TerrainMap;
  /** Whether each team is sent only what it sees. See docs/fog.md. */
  fog: boolean;
}

export const CatalogSchema: MessageType<Catalog> = new MessageType<Catalog>("Catalog", () => ({ tickRate: 0, turns: false, attributes: [], damageTypes: [], unitTypes: [], effects: [], abilities: [], items: [], commands: [], terrains: [], fog: false }), () => [
  [1, "tickRate", "int32"],
  [2, "turns", "bool"],
  [3, "attributes", LabelSchema, "repeated"],
  [4, "damageTypes", LabelSchema, "repeated"],
  [5, "unitTypes", LabelSchema, "repeated"],
  [6, "effects", LabelSchema, "repeated"],
  [7, "abilities", LabelSchema, "repeated"],
  [8, "items", LabelSchema, "repeated"],
  [9, "commands", LabelSchema, "repeated"],
  [10, "terrains", LabelSchema, "repeated"],
  [11, "map", TerrainMapSchema],
  [12, "fog", "bool"],
]);

/** What a client needs to show a definition. */
export interface Label {
  name: string;
  tags: string[];
  /** The members of the definition's free `meta` table. */
  meta: Meta[];
  /** Of an attribute or an effect: under fog, enemies are not shown it. */
  isPrivate: boolean;
}

export const LabelSchema: MessageType<Label> = new MessageType<Label>("Label", () => ({ name: "", tags: [], meta: [], isPrivate: false }), () => [
  [1, "name", "string"],
  [2, "tags", "string", "repeated"],
  [3, "meta", MetaSchema, "repeated"],
  [4, "isPrivate", "bool"],
]);

/** A value that a designer wrote for the game's own use. */
export interface Meta {
  /** Its name in the table that holds it; empty in a list. */
  key: string;
  value:
    | { case: undefined; value?: undefined }
    | { case: "table"; value: MetaList }
    | { case: "list"; value: MetaList }
    | { case: "text"; value: string }
    | { case: "integer"; value: bigint }
    /** A decimal that is not whole. */
    | { case: "thousandths"; value: bigint }
    | { case: "flag"; value: boolean }
}

export const MetaSchema: MessageType<Meta> = new MessageType<Meta>("Meta", () => ({ key: "", value: { case: undefined } }), () => [
  [1, "key", "string"],
  [2, "table", MetaListSchema, "oneof", "value"],
  [3, "list", MetaListSchema, "oneof", "value"],
  [4, "text", "string", "oneof", "value"],
  [5, "integer", "sint64", "oneof", "value"],
  [6, "thousandths", "sint64", "oneof", "value"],
  [7, "flag", "bool", "oneof", "value"],
]);

/** A table's members or a list's entries. */
export interface MetaList {
  values: Meta[];
}

export const MetaListSchema: MessageType<MetaList> = new MessageType<MetaList>("MetaList", () => ({ values: [] }), () => [
  [1, "values", MetaSchema, "repeated"],
]);

/** An order to a unit. Positions and arguments are in thousandths. */
export interface Command {
  kind: CommandKind;
  /** The seat of the player who sent it, or 0 for a scenario's own command. The server sets it. */
  sender: number;
  unit: number;
  /** A unit's id, or 0. */
  target: number;
  /** A position in the catalog's list of abilities, items, effects or commands, as the kind says. */
  subject: number;
  x: number;
  y: number;
  /** For a game's own command; at most 16. */
  arguments: number[];
  /** A group, in place of `unit`. Each gets the command, and for a move its own place around the point. */
  units: number[];
  /** In real time: do this after the orders that the unit already has. */
  queue: boolean;
  /** The team of `sender`, or 0 if it has the same number. The server sets it. */
  team: number;
}

export const CommandSchema: MessageType<Command> = new MessageType<Command>("Command", () => ({ kind: 0, sender: 0, unit: 0, target: 0, subject: 0, x: 0, y: 0, arguments: [], units: [], queue: false, team: 0 }), () => [
  [1, "kind", "int32"],
  [2, "sender", "int32"],
  [3, "unit", "int32"],
  [4, "target", "int32"],
  [5, "subject", "sint32"],
  [6, "x", "sint32"],
  [7, "y", "sint32"],
  [8, "arguments", "sint32", "repeated"],
  [9, "units", "int32", "repeated"],
  [10, "queue", "bool"],
  [11, "team", "int32"],
]);

/** What a command asks for, and which of its fields count. */
export enum CommandKind {
  UNSPECIFIED = 0,
  /** To `x`, `y`. */
  MOVE = 1,
  /** Attack `target`. */
  ATTACK = 2,
  /** Stand here, and fight what comes into range. */
  STOP = 3,
  /** Ability `subject`, on `target` or else on the ability's own choice. */
  CAST = 4,
  /** This and the next three take item `subject`. */
  CONSUME = 5,
  EQUIP = 6,
  UNEQUIP = 7,
  DROP = 8,
  /** A player may leave `unit` empty. */
  END_TURN = 9,
  /** Effect `subject`, on `target` or else on the unit. Scenarios only. */
  APPLY = 10,
  /** The game's own command `subject`, with `target`, `x`, `y` and `arguments`. */
  CUSTOM = 11,
  /** Ability `subject`, at the point `x`, `y`. */
  CAST_AT = 12,
  /** Mixes `subject` into this tick's rolls. Servers and scenarios only. */
  SALT = 13,
  /** Seat `subject` gives up. Servers and scenarios only: a player sends `surrender`. */
  CONCEDE = 14,
  /** To `x`, `y`, fighting whatever comes in sight on the way. Real time only. */
  ATTACK_MOVE = 15,
  /** The computer plays seat `subject` from now on. Servers and scenarios only. */
  STAND_IN = 16,
  /** Seat `subject` is its player's again. Servers and scenarios only. */
  HAND_BACK = 17,
}

/** Whether a command ran, or why not. */
export enum Verdict {
  UNSPECIFIED = 0,
  DONE = 1,
  MALFORMED = 2,
  NO_SUCH_UNIT = 3,
  NOT_YOUR_UNIT = 4,
  NOT_FOR_PLAYERS = 5,
  NOT_YOUR_TURN = 6,
  NOT_TURN_BASED = 7,
  BLOCKED = 8,
  CANNOT_MOVE = 9,
  CANNOT_ATTACK = 10,
  NO_TARGET = 11,
  WRONG_TARGET = 12,
  OUT_OF_RANGE = 13,
  NO_SUCH_ABILITY = 14,
  COOLING_DOWN = 15,
  NOT_ENOUGH_MANA = 16,
  NOT_ENOUGH_AP = 17,
  NO_SUCH_ITEM = 18,
  WRONG_ITEM = 19,
  ALREADY_EQUIPPED = 20,
  NOT_EQUIPPED = 21,
  REFUSED_BY_GAME = 22,
  UNTARGETABLE = 23,
  FORCED_TARGET = 24,
  CASTING = 25,
  CONDITION_UNMET = 26,
  /** An earlier command of the same tick decided the battle, or the sender has conceded. */
  BATTLE_OVER = 27,
  /** Terrain lies between the unit and its target. */
  NO_SIGHT = 28,
  /** No way leads there. */
  NO_PATH = 29,
  /** Another unit stands on that cell. */
  CELL_TAKEN = 30,
  /** An attack-move in a turn-based battle. */
  NOT_REAL_TIME = 31,
  /** The unit has 64 orders waiting. */
  QUEUE_FULL = 32,
}

/** A line of the combat log. Events are no part of the state or its hash. Amounts are in thousandths. Skip an event of a kind that you do not know. */
export interface Event {
  kind: EventKind;
  /** Unspecified if nothing in particular brought it about. */
  cause: Cause;
  /** A unit's id, or 0. */
  source: number;
  /** A unit's id, or 0. */
  target: number;
  /** The effect that the event is about, or whose component brought it about, in the catalog's list. */
  effect?: number;
  /** The instance of that effect, or 0. */
  effectUid: number;
  subject: number;
  amount: number;
  raw: number;
  reacted: number;
  absorbed: number;
}

export const EventSchema: MessageType<Event> = new MessageType<Event>("Event", () => ({ kind: 0, cause: 0, source: 0, target: 0, effectUid: 0, subject: 0, amount: 0, raw: 0, reacted: 0, absorbed: 0 }), () => [
  [1, "kind", "int32"],
  [2, "cause", "int32"],
  [3, "source", "int32"],
  [4, "target", "int32"],
  [5, "effect", "int32", "optional"],
  [6, "effectUid", "int32"],
  [7, "subject", "sint32"],
  [8, "amount", "sint32"],
  [9, "raw", "sint32"],
  [10, "reacted", "sint32"],
  [11, "absorbed", "sint32"],
]);

/** What happened, and what the event's fields then mean. */
export enum EventKind {
  UNSPECIFIED = 0,
  /** `source` attacks `target`. */
  ATTACK = 1,
  /** `source` casts ability `subject` on `target` or, if that is 0, at the point `raw`, `reacted`. */
  CAST = 2,
  /** A hit of damage type `subject`: `raw`, then `reacted`, then `amount`, of which shields took `absorbed`. */
  DAMAGE = 3,
  /** Of `raw`, then `reacted`, `amount` was restored. */
  HEAL = 4,
  /** `source` is credited `amount` of the damage or heal before it, which several share. */
  SHARE = 5,
  /** `amount` was added to the base of attribute `subject`, before clamping. */
  CHANGE = 6,
  /** `source` applied `effect`, which now has `amount` stacks. `subject` is 0 added, 1 refreshed, 2 stacked, 3 stacked and refreshed, 4 joined, 5 instant, 6 ignored or 7 blocked. */
  APPLY = 7,
  /** `effect` left `target`. `subject` is 0 expired, 1 dispelled, 2 no stacks, 3 unequipped or 4 holder died. */
  REMOVE = 8,
  /** `effect` is down to `amount` stacks. */
  LOSE_STACKS = 9,
  /** `effect` on `target` stopped acting. `subject` is 0 for an immunity, or 1 for a stronger one of its group. */
  SUPPRESS = 10,
  /** It acts again. */
  RESUME = 11,
  /** `target` died; `source` is its killer, if any. `subject` is 0 killed or 1 dismissed. It may rise and die again. */
  DEATH = 12,
  /** `source` summoned `target`, of unit type `subject`. */
  SUMMON = 13,
  /** The turn of team `subject` began; by initiative, that of its unit `target`. */
  TURN = 14,
  /** Something of `effect` for `target` was refused at a limit. `subject` is 0 reactions, 1 instances, 2 stacks, 3 summons, or 4 for an attribute or another amount that was held at the highest number. */
  LIMIT = 15,
  /** `source` begins to cast ability `subject`, aimed as a cast is. */
  CAST_START = 16,
  /** `target` gave up casting ability `subject`. `amount` is 0 for control, 1000 for a lost target, 2000 for a command, 3000 for a forced move or 4000 for an action. `source` is the unit that interrupted it, if one did. */
  INTERRUPT = 17,
  /** `target` is moved by `amount`. `subject` is 0 away from, 1 toward, 2 behind or 3 onto `source` or, if that is 0, the point `raw`, `reacted`. */
  MOVE = 18,
  /** `target` was dying, and has `amount` hp again. */
  SURVIVE = 19,
  /** `target` evaded the attack of `source`, by its `effect`. */
  MISS = 20,
  /** `source` turned `amount` cells into terrain `subject`, at `target` if that is a unit. */
  TERRAIN = 21,
  /** `target`, of unit type `subject`, came in a later spawn. */
  ARRIVE = 22,
  /** The computer, or its own conduct, gave `source` the command whose CommandKind is `subject` + 1, on `target`, with the ability or item `amount` / 1000, at the point `raw`, `reacted`. For the end of a turn `amount` / 1000 is the seat. */
  ORDER = 23,
  /** Why `source` got the order before it. `subject` is the computer's 0 finish, 1 harm, 2 help, 3 advance or 4 withdraw, which concerns `target`: its score `amount` is the gain `raw` less the danger `reacted`, and the next best scored `absorbed`. Or it is an override's 5 retreat, 6 guard, 7 follow or 8 use, and `amount` / 1000 is its place in the unit's conduct, from 1. */
  MOTIVE = 24,
  /** `source` left a zone of `effect` and radius `amount` at `raw`, `reacted`. `subject` is 0 for its allies, 1 for its enemies or 2 for all. */
  ZONE = 25,
  /** `target` rose from the dead with `amount` hp; `source` raised it. */
  RISE = 26,
  /** `target` took the form of unit type `subject`, which may be its own again. */
  TRANSFORM = 27,
  /** `target` now fights for team `subject`, which may be its own again. */
  CONVERT = 28,
  /** `source` changed the wait for ability `subject` of `target` to `amount` seconds or turns. */
  COOLDOWN = 29,
  /** The instance `effect_uid` on `source` is copied to `target`. `subject` is 1 if it is also taken from `source`. */
  COPY = 30,
  /** The channel of `source` lands ability `subject` once more, aimed as a cast is. */
  CHANNEL = 31,
}

/** Why an action happened. */
export enum Cause {
  UNSPECIFIED = 0,
  /** An attack's hit, and the application of its on-hit effects. */
  ATTACK = 1,
  /** A cast's applications, and what they trigger on being applied. */
  ABILITY = 2,
  /** An item, a scenario's or a game's command, and what they trigger on being applied. */
  COMMAND = 3,
  /** A periodic component, or regeneration. */
  PULSE = 4,
  /** Any other trigger, or lifesteal. */
  REACTION = 5,
  /** An aura or a zone. */
  FIELD = 6,
}

/** What a game's interface shows of the rules. Each list is in the order of the catalog's, and amounts are in thousandths. The lists are empty for a recording whose rules this server cannot compile. */
export interface Facts {
  abilities: AbilityFacts[];
  effects: EffectFacts[];
  items: ItemFacts[];
  /** The kinds of command that the match takes from players. */
  playerCommands: CommandKind[];
  /** A turn ends by itself this many ticks after `clock.turn_began_tick`. 0 for no limit. */
  turnTicks: number;
  /** One for each `[[zone]]` of the rules, in their order. */
  zones: ZoneFacts[];
}

export const FactsSchema: MessageType<Facts> = new MessageType<Facts>("Facts", () => ({ abilities: [], effects: [], items: [], playerCommands: [], turnTicks: 0, zones: [] }), () => [
  [1, "abilities", AbilityFactsSchema, "repeated"],
  [2, "effects", EffectFactsSchema, "repeated"],
  [3, "items", ItemFactsSchema, "repeated"],
  [4, "playerCommands", "int32", "repeated"],
  [5, "turnTicks", "int32"],
  [6, "zones", ZoneFactsSchema, "repeated"],
]);

/** When a zone of the rules is there. */
export interface ZoneFacts {
  /** It first comes on the tick after this. */
  afterTicks: number;
  /** 0 if it stays for good. */
  durationTicks: number;
  /** From one coming to the next, or 0 if it comes once. */
  everyTicks: number;
}

export const ZoneFactsSchema: MessageType<ZoneFacts> = new MessageType<ZoneFacts>("ZoneFacts", () => ({ afterTicks: 0, durationTicks: 0, everyTicks: 0 }), () => [
  [1, "afterTicks", "int32"],
  [2, "durationTicks", "int32"],
  [3, "everyTicks", "int32"],
]);

/** A length of time. It is no time at all if `count` is 0 and it is not permanent. */
export interface Span {
  /** Of ticks, or of turns. */
  count: number;
  inTurns: boolean;
  permanent: boolean;
}

export const SpanSchema: MessageType<Span> = new MessageType<Span>("Span", () => ({ count: 0, inTurns: false, permanent: false }), () => [
  [1, "count", "int32"],
  [2, "inTurns", "bool"],
  [3, "permanent", "bool"],
]);

/** An ability as the rules define it, before any `cooldown_scale`. */
export interface AbilityFacts {
  aim: Aim;
  /** Absent if there is no limit. */
  range?: number;
  /** The radius around the target or the point that it reaches, or 0 if it has no such circle. */
  area: number;
  mana: number;
  ap: number;
  cooldown?: Span;
  castTime?: Span;
  channel?: Span;
  /** 0 for an ability without charges. */
  charges: number;
  recharge?: Span;
  /** Whether a unit also casts it by itself. */
  automatic: boolean;
  /** The effects that it applies, in the catalog's list. */
  effects: number[];
  /** Present if its projectile flies straight: how wide that is. */
  straightWidth?: number;
}

export const AbilityFactsSchema: MessageType<AbilityFacts> = new MessageType<AbilityFacts>("AbilityFacts", () => ({ aim: 0, area: 0, mana: 0, ap: 0, charges: 0, automatic: false, effects: [] }), () => [
  [1, "aim", "int32"],
  [2, "range", "int32", "optional"],
  [3, "area", "int32"],
  [4, "mana", "int32"],
  [5, "ap", "int32"],
  [6, "cooldown", SpanSchema],
  [7, "castTime", SpanSchema],
  [8, "channel", SpanSchema],
  [9, "charges", "int32"],
  [10, "recharge", SpanSchema],
  [11, "automatic", "bool"],
  [12, "effects", "int32", "repeated"],
  [13, "straightWidth", "int32", "optional"],
]);

/** What a command to cast an ability names. */
export enum Aim {
  UNSPECIFIED = 0,
  /** Nothing: it is cast on the caster. */
  SELF = 1,
  /** A unit, with COMMAND_KIND_CAST. */
  UNIT = 2,
  /** A point, with COMMAND_KIND_CAST_AT. */
  POINT = 3,
}

/** An effect as the rules define it. */
export interface EffectFacts {
  /** `in_turns` also says how to read the `ends_at` of its instances. */
  duration?: Span;
  maxStacks: number;
}

export const EffectFactsSchema: MessageType<EffectFacts> = new MessageType<EffectFacts>("EffectFacts", () => ({ maxStacks: 0 }), () => [
  [1, "duration", SpanSchema],
  [2, "maxStacks", "int32"],
]);

/** An item as the rules define it. Each effect is a place in the catalog's list. */
export interface ItemFacts {
  /** Absent if it cannot be consumed. */
  consume?: number;
  /** Absent if wearing it gives no effect. */
  equip?: number;
  canBeWorn: boolean;
}

export const ItemFactsSchema: MessageType<ItemFacts> = new MessageType<ItemFacts>("ItemFacts", () => ({ canBeWorn: false }), () => [
  [1, "consume", "int32", "optional"],
  [2, "equip", "int32", "optional"],
  [3, "canBeWorn", "bool"],
]);

/** Asks what one of the seat's units may do now. It changes nothing, and is not recorded. */
export interface OptionsRequest {
  /** By the client's own ids. */
  unit: number;
}

export const OptionsRequestSchema: MessageType<OptionsRequest> = new MessageType<OptionsRequest>("OptionsRequest", () => ({ unit: 0 }), () => [
  [1, "unit", "int32"],
]);

/** What a unit could do if a command for it ran on the next tick. Answers come in the order of the requests. Under fog an answer follows from what the team knows, and from nothing else. */
export interface UnitOptions {
  unit: number;
  /** The last tick that had run. */
  tick: number;
  /** DONE if the unit takes this seat's commands now. Otherwise it says why not, and the rest is empty. */
  verdict: Verdict;
  /** The seat has asked too much too quickly, or the match is not being played. The rest is empty, so ask again later. */
  tryAgain: boolean;
  move?: MoveOptions;
  attack?: ActionOptions;
  /** One for each ability that the unit has in its present form. */
  abilities: ActionOptions[];
}

export const UnitOptionsSchema: MessageType<UnitOptions> = new MessageType<UnitOptions>("UnitOptions", () => ({ unit: 0, tick: 0, verdict: 0, tryAgain: false, abilities: [] }), () => [
  [1, "unit", "int32"],
  [2, "tick", "int32"],
  [3, "verdict", "int32"],
  [4, "tryAgain", "bool"],
  [5, "move", MoveOptionsSchema],
  [6, "attack", ActionOptionsSchema],
  [7, "abilities", ActionOptionsSchema, "repeated"],
]);

/** Where a unit can go. */
export interface MoveOptions {
  /** DONE if it can move at all. */
  verdict: Verdict;
  /** In turns, where units stand on cells: each that it can reach and pay for, the cheapest first. The first is its own. */
  cells: ReachableCell[];
  /** In turns, with free movement: how far it can pay to walk over ground that costs 1, in thousandths. */
  distance: number;
  /** Whether `cells` stops short at the limit on its length. */
  isCut: boolean;
}

export const MoveOptionsSchema: MessageType<MoveOptions> = new MessageType<MoveOptions>("MoveOptions", () => ({ verdict: 0, cells: [], distance: 0, isCut: false }), () => [
  [1, "verdict", "int32"],
  [2, "cells", ReachableCellSchema, "repeated"],
  [3, "distance", "int32"],
  [4, "isCut", "bool"],
]);

/** A cell, and what a move to it costs. */
export interface ReachableCell {
  column: number;
  row: number;
  /** In thousandths. */
  ap: number;
}

export const ReachableCellSchema: MessageType<ReachableCell> = new MessageType<ReachableCell>("ReachableCell", () => ({ column: 0, row: 0, ap: 0 }), () => [
  [1, "column", "int32"],
  [2, "row", "int32"],
  [3, "ap", "int32"],
]);

/** Whom a unit can attack, or cast an ability on. */
export interface ActionOptions {
  /** Its place in the catalog's list; 0 for the attack. */
  ability: number;
  /** DONE if only the want of a target could stop it. Otherwise it says why not, and there are no targets. */
  verdict: Verdict;
  /** The units that a command could name and be done, the nearest first. An ability that is cast on oneself has none. */
  targets: number[];
  /** For an ability that is aimed at a point, where units stand on cells: each that it could be aimed at. `ap` is 0. */
  cells: ReachableCell[];
  /** Whether `targets` or `cells` stops short at the limit on its length. */
  isCut: boolean;
}

export const ActionOptionsSchema: MessageType<ActionOptions> = new MessageType<ActionOptions>("ActionOptions", () => ({ ability: 0, verdict: 0, targets: [], cells: [], isCut: false }), () => [
  [1, "ability", "int32"],
  [2, "verdict", "int32"],
  [3, "targets", "int32", "repeated"],
  [4, "cells", ReachableCellSchema, "repeated"],
  [5, "isCut", "bool"],
]);

/** How a battle stands by its own rules. */
export interface Outcome {
  ending: Ending;
  /** A team, or 0 for none. */
  winner: number;
}

export const OutcomeSchema: MessageType<Outcome> = new MessageType<Outcome>("Outcome", () => ({ ending: 0, winner: 0 }), () => [
  [1, "ending", "int32"],
  [2, "winner", "int32"],
]);

/** Why a battle is over. */
export enum Ending {
  UNSPECIFIED = 0,
  /** It is not over. */
  RUNNING = 1,
  /** One team is left, or met the formula for victory. */
  VICTORY = 2,
  /** No team is left. */
  ALL_DEAD = 3,
  /** It reached its last tick or turn. A tiebreak may give it a winner. */
  TIME_UP = 4,
  /** It passed the limit on a tick's work or on its rows, and went to the team that stood best. */
  OVERLOADED = 5,
  /** Several teams met the formula for victory at once. */
  DRAW = 6,
}

/** A piece of a message that is too large for one frame. The pieces come in order; once `total_bytes` have come, they are parsed together as one frame would be. */
export interface Part {
  /** The size of the whole message, the same in each of its parts. */
  totalBytes: bigint;
  /** Never empty. */
  data: Uint8Array;
}

export const PartSchema: MessageType<Part> = new MessageType<Part>("Part", () => ({ totalBytes: 0n, data: new Uint8Array(0) }), () => [
  [1, "totalBytes", "uint64"],
  [2, "data", "bytes"],
]);

/** The tables of a battle's state, in the order in which they are hashed. See docs/state.md. */
export interface Schema {
  tables: TableSchema[];
}

export const SchemaSchema: MessageType<Schema> = new MessageType<Schema>("Schema", () => ({ tables: [] }), () => [
  [1, "tables", TableSchemaSchema, "repeated"],
]);

/** Named columns of signed 32-bit cells, all of one length. */
export interface TableSchema {
  name: string;
  /** Rows are unique in this many leading columns, and sorted by them as signed numbers. */
  keyColumns: number;
  columns: ColumnSchema[];
}

export const TableSchemaSchema: MessageType<TableSchema> = new MessageType<TableSchema>("TableSchema", () => ({ name: "", keyColumns: 0, columns: [] }), () => [
  [1, "name", "string"],
  [2, "keyColumns", "uint32"],
  [3, "columns", ColumnSchemaSchema, "repeated"],
]);

/** One column of a table. */
export interface ColumnSchema {
  name: string;
  type: ColumnType;
}

export const ColumnSchemaSchema: MessageType<ColumnSchema> = new MessageType<ColumnSchema>("ColumnSchema", () => ({ name: "", type: 0 }), () => [
  [1, "name", "string"],
  [2, "type", "int32"],
]);

/** What a column's cells mean. Read a type that you do not know as an integer. */
export enum ColumnType {
  UNSPECIFIED = 0,
  INTEGER = 1,
  /** Thousandths. */
  AMOUNT = 2,
  TICK = 3,
  ENUMERATION = 4,
  FLAGS = 5,
  /** A unit's id, or 0. */
  UNIT = 6,
  /** An effect instance's unique id, or 0. */
  EFFECT_UID = 7,
  /** A team, or 0. */
  TEAM = 8,
  /** This and the rest are positions in the catalog's lists, or -1. */
  UNIT_TYPE = 9,
  EFFECT = 10,
  ABILITY = 11,
  ITEM = 12,
}

/** Turns one state into another. The message that carries it names the tick that it starts from. A snapshot is the delta from tables with no rows. */
export interface Delta {
  /** Only the tables that changed, in schema order. */
  tables: TableDelta[];
}

export const DeltaSchema: MessageType<Delta> = new MessageType<Delta>("Delta", () => ({ tables: [] }), () => [
  [1, "tables", TableDeltaSchema, "repeated"],
]);

/** The changes to one table, applied in the order of the fields.  A "place list" names ascending positions, from a cursor that starts at 0. An entry n >= 0 skips n positions and names the next one. An entry n < 0 names the next -n. */
export interface TableDelta {
  /** A position in Schema.tables. */
  table: number;
  /** A place list of the rows that go. */
  removed: number[];
  /** At most one for each column, ascending. */
  predicted: Prediction[];
  /** What to add to the cells of the rows that stay. */
  changed?: CellDifferences;
  /** A place list of the new rows, by the positions that they have afterwards. */
  inserted: number[];
  /** The cells of the new rows, each as its difference from the same column of the new row before it. The first new row's are differences from 0. */
  filled?: CellDifferences;
}

export const TableDeltaSchema: MessageType<TableDelta> = new MessageType<TableDelta>("TableDelta", () => ({ table: 0, removed: [], predicted: [], inserted: [] }), () => [
  [1, "table", "uint32"],
  [2, "removed", "sint32", "repeated"],
  [3, "predicted", PredictionSchema, "repeated"],
  [4, "changed", CellDifferencesSchema],
  [5, "inserted", "sint32", "repeated"],
  [6, "filled", CellDifferencesSchema],
]);

/** Every cell of a column that holds one value takes another. Where that is wrong, `changed` mends it. */
export interface Prediction {
  /** A position in TableSchema.columns. */
  column: number;
  before: number;
  after: number;
}

export const PredictionSchema: MessageType<Prediction> = new MessageType<Prediction>("Prediction", () => ({ column: 0, before: 0, after: 0 }), () => [
  [1, "column", "uint32"],
  [2, "before", "sint32"],
  [3, "after", "sint32"],
]);

/** A number for each cell of some rows. Cells are counted column by column: column * rows + row. */
export interface CellDifferences {
  /** A place list of the cells whose number is not 0. */
  places: number[];
  /** One for each place. Sums wrap around at 32 bits. */
  amounts: number[];
}

export const CellDifferencesSchema: MessageType<CellDifferences> = new MessageType<CellDifferences>("CellDifferences", () => ({ places: [], amounts: [] }), () => [
  [1, "places", "sint32", "repeated"],
  [2, "amounts", "sint32", "repeated"],
]);

/** Holds the number that a hello must give. */
export enum Protocol {
  UNSPECIFIED = 0,
  VERSION = 1,
}

/** A frame from a client. The first is a hello, and no other is. See docs/protocol.md. */
export interface ClientMessage {
  body:
    | { case: undefined; value?: undefined }
    | { case: "hello"; value: Hello }
    | { case: "command"; value: CommandRequest }
    | { case: "snapshot"; value: SnapshotRequest }
    | { case: "ping"; value: Ping }
    | { case: "placement"; value: Placement }
    | { case: "surrender"; value: Surrender }
    | { case: "desync"; value: DesyncReport }
    | { case: "goodbye"; value: Goodbye }
    | { case: "say"; value: Say }
    | { case: "options"; value: OptionsRequest }
}

export const ClientMessageSchema: MessageType<ClientMessage> = new MessageType<ClientMessage>("ClientMessage", () => ({ body: { case: undefined } }), () => [
  [1, "hello", HelloSchema, "oneof", "body"],
  [2, "command", CommandRequestSchema, "oneof", "body"],
  [3, "snapshot", SnapshotRequestSchema, "oneof", "body"],
  [4, "ping", PingSchema, "oneof", "body"],
  [5, "placement", PlacementSchema, "oneof", "body"],
  [6, "surrender", SurrenderSchema, "oneof", "body"],
  [7, "desync", DesyncReportSchema, "oneof", "body"],
  [8, "goodbye", GoodbyeSchema, "oneof", "body"],
  [9, "say", SaySchema, "oneof", "body"],
  [10, "options", OptionsRequestSchema, "oneof", "body"],
]);

/** A frame from the server. Skip one whose body you do not know. */
export interface ServerMessage {
  body:
    | { case: undefined; value?: undefined }
    | { case: "tick"; value: Tick }
    | { case: "welcome"; value: Welcome }
    | { case: "refusal"; value: Refusal }
    | { case: "snapshot"; value: Snapshot }
    | { case: "acknowledgement"; value: Acknowledgement }
    | { case: "end"; value: End }
    /** One zstd frame that states its size and holds a ServerMessage, which is neither compressed again nor a part. */
    | { case: "zstd"; value: Uint8Array }
    /** A piece of a ServerMessage, which may be compressed but is not a part. */
    | { case: "part"; value: Part }
    | { case: "pong"; value: Pong }
    | { case: "deployment"; value: Deployment }
    | { case: "standing"; value: Standing }
    | { case: "said"; value: Said }
    | { case: "options"; value: UnitOptions }
}

export const ServerMessageSchema: MessageType<ServerMessage> = new MessageType<ServerMessage>("ServerMessage", () => ({ body: { case: undefined } }), () => [
  [1, "tick", TickSchema, "oneof", "body"],
  [2, "welcome", WelcomeSchema, "oneof", "body"],
  [3, "refusal", RefusalSchema, "oneof", "body"],
  [4, "snapshot", SnapshotSchema, "oneof", "body"],
  [5, "acknowledgement", AcknowledgementSchema, "oneof", "body"],
  [6, "end", EndSchema, "oneof", "body"],
  [7, "zstd", "bytes", "oneof", "body"],
  [8, "part", PartSchema, "oneof", "body"],
  [9, "pong", PongSchema, "oneof", "body"],
  [10, "deployment", DeploymentSchema, "oneof", "body"],
  [11, "standing", StandingSchema, "oneof", "body"],
  [12, "said", SaidSchema, "oneof", "body"],
  [13, "options", UnitOptionsSchema, "oneof", "body"],
]);

/** How a client keeps its state. */
export enum Mode {
  UNSPECIFIED = 0,
  /** It applies deltas. */
  MIRROR = 1,
  /** It runs the simulation. */
  LOCKSTEP = 2,
}

/** Asks to join a match. The answer is a refusal, or a welcome and then a snapshot. While the match is deploying, deployments come in between. */
export interface Hello {
  /** PROTOCOL_VERSION. */
  protocolVersion: number;
  /** The way in which the client hashes a state. */
  hashScheme: string;
  /** May be empty if the server has one match. */
  match: string;
  seat:
    | { case: undefined; value?: undefined }
    /** The first free seat of this team. */
    | { case: "team"; value: number }
    | { case: "spectator"; value: Spectator }
    | { case: "seatNumber"; value: number }
  mode: Mode;
  /** Mirror only: whether ticks are to hold their events. */
  events: boolean;
  /** Whether the server may compress messages. */
  zstd: boolean;
  /** Lockstep only: the revision of the client's simulation. */
  revision: number;
  /** Lockstep only: the game's own code that the client has, as "component NAME", "work function NAME" and "command NAME". */
  gameCode: string[];
  /** A JWT that names the match and the seat; `match` and `seat` may then be left out. */
  token: string;
  /** Random, and the same on every reconnect, so that a client without a token can replace its own dead connection. 0 for none. */
  clientId: bigint;
  /** The client knows the fate of its commands up to and including this one; 0 at first. */
  lastJudgedSequence: bigint;
  /** Names the client's build in desync reports. At most 128 bytes. */
  build: string;
  /** `match` is the id that a welcome gave, and so never stands for a later match of the same scenario. */
  rejoins: boolean;
  /** Mirror only: asks for one tick message in this many ticks. 0 counts as 1, and more than 10 as 10. */
  everyTicks: number;
}

export const HelloSchema: MessageType<Hello> = new MessageType<Hello>("Hello", () => ({ protocolVersion: 0, hashScheme: "", match: "", seat: { case: undefined }, mode: 0, events: false, zstd: false, revision: 0, gameCode: [], token: "", clientId: 0n, lastJudgedSequence: 0n, build: "", rejoins: false, everyTicks: 0 }), () => [
  [1, "protocolVersion", "uint32"],
  [2, "hashScheme", "string"],
  [3, "match", "string"],
  [4, "team", "int32", "oneof", "seat"],
  [5, "spectator", SpectatorSchema, "oneof", "seat"],
  [17, "seatNumber", "int32", "oneof", "seat"],
  [6, "mode", "int32"],
  [7, "events", "bool"],
  [8, "zstd", "bool"],
  [9, "revision", "uint32"],
  [10, "gameCode", "string", "repeated"],
  [11, "token", "string"],
  [12, "clientId", "fixed64"],
  [13, "lastJudgedSequence", "uint64"],
  [14, "build", "string"],
  [15, "rejoins", "bool"],
  [16, "everyTicks", "uint32"],
]);

/** One who watches, and cannot command. */
export interface Spectator {
  /** Under fog: the team whose view it asks for, or 0 for everything. A token decides this by itself, and a team beside it must be the token's. Without fog it is ignored. */
  view: number;
}

export const SpectatorSchema: MessageType<Spectator> = new MessageType<Spectator>("Spectator", () => ({ view: 0 }), () => [
  [1, "view", "int32"],
]);

/** All that stays the same through a match. */
export interface Welcome {
  match: string;
  /** 0 for a spectator. */
  team: number;
  catalog?: Catalog;
  schema?: Schema;
  /** The rules, in their canonical encoding. */
  rules: Uint8Array;
  /** XXH3-64 of `rules`. */
  rulesHash: bigint;
  /** The last command acknowledged for this seat, on any connection. Number yours from the next. */
  lastSequence: bigint;
  maxCommandsPerTick: number;
  /** A client that sends nothing for this long is dropped. Ping several times within it. */
  idleTimeoutMs: number;
  /** This seat's acknowledged commands after `Hello.last_judged_sequence`, ascending. Send again those after `last_sequence`; any other that is not here was refused. */
  fates: CommandFate[];
  /** How many fates a seat keeps. Have no more commands than this awaiting theirs. */
  maxUnjudgedCommands: number;
  /** A connection that sends more is dropped. */
  maxMessagesPerSecond: number;
  /** 0 for a spectator. */
  seat: number;
  /** Every seat of the match, by number. The state's `seats` table says who plays each just now. */
  seats: SeatInfo[];
  /** The members of the `meta` that the backend gave the match. */
  meta: Meta[];
  /** The most bytes in a `Say`. */
  maxSayBytes: number;
  /** The most units in one command. */
  maxGroupUnits: number;
  /** Under fog: the team whose view the client gets. Its states, hashes, events and unit ids are then that view's. 0 if it gets everything. */
  view: number;
  /** Under fog: a spectator who gets everything is kept this many ticks behind until the match ends. */
  delayTicks: number;
  /** Absent from a server of 0.1.0. */
  facts?: Facts;
}

export const WelcomeSchema: MessageType<Welcome> = new MessageType<Welcome>("Welcome", () => ({ match: "", team: 0, rules: new Uint8Array(0), rulesHash: 0n, lastSequence: 0n, maxCommandsPerTick: 0, idleTimeoutMs: 0, fates: [], maxUnjudgedCommands: 0, maxMessagesPerSecond: 0, seat: 0, seats: [], meta: [], maxSayBytes: 0, maxGroupUnits: 0, view: 0, delayTicks: 0 }), () => [
  [1, "match", "string"],
  [2, "team", "int32"],
  [3, "catalog", CatalogSchema],
  [4, "schema", SchemaSchema],
  [5, "rules", "bytes"],
  [6, "rulesHash", "fixed64"],
  [7, "lastSequence", "uint64"],
  [8, "maxCommandsPerTick", "uint32"],
  [9, "idleTimeoutMs", "uint32"],
  [10, "fates", CommandFateSchema, "repeated"],
  [11, "maxUnjudgedCommands", "uint32"],
  [12, "maxMessagesPerSecond", "uint32"],
  [13, "seat", "int32"],
  [14, "seats", SeatInfoSchema, "repeated"],
  [15, "meta", MetaSchema, "repeated"],
  [16, "maxSayBytes", "uint32"],
  [17, "maxGroupUnits", "uint32"],
  [18, "view", "int32"],
  [19, "delayTicks", "int32"],
  [20, "facts", FactsSchema],
]);

/** A place from which orders are given. */
export interface SeatInfo {
  number: number;
  team: number;
  /** The computer plays it from start to end, and no client can take it. */
  computer: boolean;
  /** The members of the `meta` that the backend gave the seat. */
  meta: Meta[];
}

export const SeatInfoSchema: MessageType<SeatInfo> = new MessageType<SeatInfo>("SeatInfo", () => ({ number: 0, team: 0, computer: false, meta: [] }), () => [
  [1, "number", "int32"],
  [2, "team", "int32"],
  [3, "computer", "bool"],
  [4, "meta", MetaSchema, "repeated"],
]);

/** A small message of the game's own, such as a ping on the map. It is recorded, and is no part of the state. */
export interface Say {
  payload: Uint8Array;
  /** For everyone, spectators too, and not only for the seat's team. */
  toAll: boolean;
}

export const SaySchema: MessageType<Say> = new MessageType<Say>("Say", () => ({ payload: new Uint8Array(0), toAll: false }), () => [
  [1, "payload", "bytes"],
  [2, "toAll", "bool"],
]);

/** What a seat said. Its sender gets it too, once it is in the recording, and answers come in the order of the `Say`s. */
export interface Said {
  seat: number;
  /** The last tick that had run. */
  tick: number;
  payload: Uint8Array;
  toAll: boolean;
  /** Only for the sender: why nobody gets it. It then has no payload, and the connection stays open. */
  refusal: Reason;
}

export const SaidSchema: MessageType<Said> = new MessageType<Said>("Said", () => ({ seat: 0, tick: 0, payload: new Uint8Array(0), toAll: false, refusal: 0 }), () => [
  [1, "seat", "int32"],
  [2, "tick", "int32"],
  [3, "payload", "bytes"],
  [4, "toAll", "bool"],
  [5, "refusal", "int32"],
]);

/** What became of a command while its sender was not listening. */
export interface CommandFate {
  sequence: bigint;
  tick: number;
  /** Unspecified if that tick is still to come. */
  verdict: Verdict;
}

export const CommandFateSchema: MessageType<CommandFate> = new MessageType<CommandFate>("CommandFate", () => ({ sequence: 0n, tick: 0, verdict: 0 }), () => [
  [1, "sequence", "uint64"],
  [2, "tick", "int32"],
  [3, "verdict", "int32"],
]);

/** A heartbeat. The answer is a pong. */
export interface Ping {
  /** The client's own, to tell the round trip by. */
  stamp: bigint;
  /** The last tick that the client has verified. */
  tick: number;
  /** The last round trip that it measured. */
  roundTripUs: number;
}

export const PingSchema: MessageType<Ping> = new MessageType<Ping>("Ping", () => ({ stamp: 0n, tick: 0, roundTripUs: 0 }), () => [
  [1, "stamp", "uint64"],
  [2, "tick", "int32"],
  [3, "roundTripUs", "uint32"],
]);

/** The answer to a ping. */
export interface Pong {
  stamp: bigint;
}

export const PongSchema: MessageType<Pong> = new MessageType<Pong>("Pong", () => ({ stamp: 0n }), () => [
  [1, "stamp", "uint64"],
]);

/** Where one unit stands, in thousandths. */
export interface PlacedUnit {
  unit: number;
  x: number;
  y: number;
  /** From the server only: its place among the catalog's unit types. */
  type: number;
}

export const PlacedUnitSchema: MessageType<PlacedUnit> = new MessageType<PlacedUnit>("PlacedUnit", () => ({ unit: 0, x: 0, y: 0, type: 0 }), () => [
  [1, "unit", "int32"],
  [2, "x", "sint32"],
  [3, "y", "sint32"],
  [4, "type", "int32"],
]);

/** Moves some of the seat's units while the match is deploying, all or none. The answer is a deployment. One that comes after the snapshot of tick 0, or in a match with no deployment, has no answer. */
export interface Placement {
  units: PlacedUnit[];
  /** After this the seat's units stay where they are. */
  ready: boolean;
}

export const PlacementSchema: MessageType<Placement> = new MessageType<Placement>("Placement", () => ({ units: [], ready: false }), () => [
  [1, "units", PlacedUnitSchema, "repeated"],
  [2, "ready", "bool"],
]);

/** The deployment phase as one seat may see it. It comes on joining, in answer to a placement once that is in the recording, when an ally moves a unit, when a seat gets ready, and when its time begins to run. The snapshot of tick 0 ends it. A spectator who is kept behind gets an empty one while tick 0 is too new. */
export interface Deployment {
  /** The seat's own. A spectator sees none. */
  units: PlacedUnit[];
  /** The team's zone, in thousandths, edges included. */
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
  /** The time runs once the match has its clients. */
  timeLeftMs: number;
  /** The teams whose seats are all ready. */
  readyTeams: number[];
  /** Whether this answers a placement. */
  isAnswer: boolean;
  /** Why that placement was refused; empty if it was taken. */
  refusal: string;
  readySeats: number[];
  /** The team's other units, which this seat cannot move and must keep clear of. */
  alliedUnits: PlacedUnit[];
}

export const DeploymentSchema: MessageType<Deployment> = new MessageType<Deployment>("Deployment", () => ({ units: [], minX: 0, minY: 0, maxX: 0, maxY: 0, timeLeftMs: 0, readyTeams: [], isAnswer: false, refusal: "", readySeats: [], alliedUnits: [] }), () => [
  [1, "units", PlacedUnitSchema, "repeated"],
  [2, "minX", "sint32"],
  [3, "minY", "sint32"],
  [4, "maxX", "sint32"],
  [5, "maxY", "sint32"],
  [6, "timeLeftMs", "uint32"],
  [7, "readyTeams", "int32", "repeated"],
  [8, "isAnswer", "bool"],
  [9, "refusal", "string"],
  [10, "readySeats", "int32", "repeated"],
  [11, "alliedUnits", PlacedUnitSchema, "repeated"],
]);

/** Gives up for this seat. A team has given up when all its seats have, and the match ends when one is left. It has no answer, and a second one or a spectator's is ignored. */
export interface Surrender {
}

export const SurrenderSchema: MessageType<Surrender> = new MessageType<Surrender>("Surrender", () => ({  }), () => [
]);

/** The client has seen the end, or leaves for good, so the server need not wait for it to come back. */
export interface Goodbye {
}

export const GoodbyeSchema: MessageType<Goodbye> = new MessageType<Goodbye>("Goodbye", () => ({  }), () => [
]);

/** Tells the server what a mismatch turned out to be. It has no answer. */
export interface DesyncReport {
  tick: number;
  /** At most 64. */
  cells: WrongCell[];
}

export const DesyncReportSchema: MessageType<DesyncReport> = new MessageType<DesyncReport>("DesyncReport", () => ({ tick: 0, cells: [] }), () => [
  [1, "tick", "int32"],
  [2, "cells", WrongCellSchema, "repeated"],
]);

/** A cell in which a client's state differed from the server's. */
export interface WrongCell {
  table: string;
  key: number[];
  /** For a row that one side lacks, the last of its key columns. */
  column: string;
  /** Absent where that side has no such row. */
  client?: number;
  server?: number;
}

export const WrongCellSchema: MessageType<WrongCell> = new MessageType<WrongCell>("WrongCell", () => ({ table: "", key: [], column: "" }), () => [
  [1, "table", "string"],
  [2, "key", "sint32", "repeated"],
  [3, "column", "string"],
  [4, "client", "sint32", "optional"],
  [5, "server", "sint32", "optional"],
]);

/** Says why ticks do not come, or that they do again. It follows the snapshot or the deployment on joining, and each change. */
export interface Standing {
  phase: Phase;
}

export const StandingSchema: MessageType<Standing> = new MessageType<Standing>("Standing", () => ({ phase: 0 }), () => [
  [1, "phase", "int32"],
]);

/** Where a match stands. */
export enum Phase {
  UNSPECIFIED = 0,
  /** For its clients. */
  WAITING = 1,
  DEPLOYING = 2,
  RUNNING = 3,
  /** By the game's backend. */
  PAUSED = 4,
  /** By a disk that is slow or full. */
  STALLED = 5,
  OVER = 6,
}

/** The whole state after a tick. */
export interface Snapshot {
  tick: number;
  hash: bigint;
  state?: Delta;
  /** The client was too slow and ticks were left out: go on from this state. */
  skippedAhead: boolean;
  /** With `skipped_ahead`: the seat's commands that those ticks judged. */
  fates: CommandFate[];
}

export const SnapshotSchema: MessageType<Snapshot> = new MessageType<Snapshot>("Snapshot", () => ({ tick: 0, hash: 0n, skippedAhead: false, fates: [] }), () => [
  [1, "tick", "int32"],
  [2, "hash", "fixed64"],
  [3, "state", DeltaSchema],
  [4, "skippedAhead", "bool"],
  [5, "fates", CommandFateSchema, "repeated"],
]);

/** One step of the battle, or for a client with a lower rate several. */
export interface Tick {
  /** Of the state after this tick. */
  hash: bigint;
  /** In the order in which they ran. */
  commands: JudgedCommand[];
  /** Mirror only. In lockstep each tick is the one after the last. */
  tick: number;
  /** Mirror only: the tick whose state `delta` changes. */
  baseTick: number;
  /** Mirror only. */
  delta?: Delta;
  /** Mirror only, and only if the hello asked. */
  events: Event[];
}

export const TickSchema: MessageType<Tick> = new MessageType<Tick>("Tick", () => ({ hash: 0n, commands: [], tick: 0, baseTick: 0, events: [] }), () => [
  [1, "hash", "fixed64"],
  [2, "commands", JudgedCommandSchema, "repeated"],
  [3, "tick", "int32"],
  [4, "baseTick", "int32"],
  [5, "delta", DeltaSchema],
  [6, "events", EventSchema, "repeated"],
]);

/** A command of any player, or of the scenario, and its fate. A view has only those that its team may know. */
export interface JudgedCommand {
  command?: Command;
  /** The number that its sender gave it; 0 for the scenario's. */
  sequence: bigint;
  verdict: Verdict;
  /** The tick that it ran on, or 0 for that of the message. */
  tick: number;
}

export const JudgedCommandSchema: MessageType<JudgedCommand> = new MessageType<JudgedCommand>("JudgedCommand", () => ({ sequence: 0n, verdict: 0, tick: 0 }), () => [
  [1, "command", CommandSchema],
  [2, "sequence", "uint64"],
  [3, "verdict", "int32"],
  [4, "tick", "int32"],
]);

/** Asks that a command run on the next tick. One that comes after the end has no answer. */
export interface CommandRequest {
  /** Greater than that of any command acknowledged for this seat. */
  sequence: bigint;
  command?: Command;
}

export const CommandRequestSchema: MessageType<CommandRequest> = new MessageType<CommandRequest>("CommandRequest", () => ({ sequence: 0n }), () => [
  [1, "sequence", "uint64"],
  [2, "command", CommandSchema],
]);

/** The answer to a command. Answers come in the order of the requests. */
export interface Acknowledgement {
  sequence: bigint;
  answer:
    | { case: undefined; value?: undefined }
    /** The command is in the recording, and this tick will give its verdict. */
    | { case: "tick"; value: number }
    /** It will not reach the battle. The connection stays open. */
    | { case: "refusal"; value: Reason }
}

export const AcknowledgementSchema: MessageType<Acknowledgement> = new MessageType<Acknowledgement>("Acknowledgement", () => ({ sequence: 0n, answer: { case: undefined } }), () => [
  [1, "sequence", "uint64"],
  [2, "tick", "int32", "oneof", "answer"],
  [3, "refusal", "int32", "oneof", "answer"],
]);

/** Asks for the state after a tick that has been sent. Ticks go on coming meanwhile. */
export interface SnapshotRequest {
  tick: number;
}

export const SnapshotRequestSchema: MessageType<SnapshotRequest> = new MessageType<SnapshotRequest>("SnapshotRequest", () => ({ tick: 0 }), () => [
  [1, "tick", "int32"],
]);

/** The last message of a connection that the server closes. */
export interface Refusal {
  reason: Reason;
  /** For a person. */
  message: string;
  /** With REASON_MATCH_OVER: how it ended. Under fog its hash is of the view that the hello asks for. */
  end?: End;
  /** The same hello may be taken later, so reconnect with backoff. */
  tryAgain: boolean;
  /** With REASON_SUSPENDED: HOST:PORT of another server that has the match, to be tried next. */
  address: string;
}

export const RefusalSchema: MessageType<Refusal> = new MessageType<Refusal>("Refusal", () => ({ reason: 0, message: "", tryAgain: false, address: "" }), () => [
  [1, "reason", "int32"],
  [2, "message", "string"],
  [3, "end", EndSchema],
  [4, "tryAgain", "bool"],
  [5, "address", "string"],
]);

/** Why a connection or a command is refused. */
export enum Reason {
  UNSPECIFIED = 0,
  /** The hello's version is not the server's. */
  PROTOCOL_VERSION = 1,
  /** The client would hash the state in another way. */
  HASH_SCHEME = 2,
  /** A lockstep client's simulation is another revision. */
  SIMULATION_REVISION = 3,
  /** The rules need game code that a lockstep client does not have. */
  MISSING_COMPONENTS = 4,
  UNKNOWN_MATCH = 5,
  /** The battle has no such seat or team, or the computer plays it. */
  BAD_SEAT = 6,
  SEAT_TAKEN = 7,
  MATCH_OVER = 8,
  /** No whole hello came in time. */
  HANDSHAKE_TIMEOUT = 9,
  /** A frame's length is over the limit, or is no varint. */
  BAD_FRAME = 10,
  /** A message does not parse, or makes no sense where it stands. */
  MALFORMED = 11,
  /** The client reads nothing, or goes on asking while its send queue is over the limit. */
  TOO_SLOW = 12,
  /** A second request while one is open, or too many in all. */
  TOO_MANY_SNAPSHOTS = 13,
  /** The tick has not run, or the recording could not give it. */
  NO_SNAPSHOT = 14,
  /** A spectator's command. */
  NOT_A_PLAYER = 15,
  /** The seat has its limit of commands for the next tick. */
  TOO_MANY_COMMANDS = 16,
  /** The sequence number has been used. */
  STALE_SEQUENCE = 17,
  /** The server has a secret, and the hello has no token. */
  TOKEN_MISSING = 18,
  /** It is no JWT, is not signed with HS256 by the secret, or lacks its match, seat or expiry. */
  TOKEN_INVALID = 19,
  TOKEN_EXPIRED = 20,
  /** It is for another match than the hello names. */
  TOKEN_OTHER_MATCH = 21,
  /** It is for another seat than the hello asks for. */
  TOKEN_OTHER_SEAT = 22,
  /** A newer connection took the seat. */
  REPLACED = 23,
  /** Nothing came within the idle timeout. */
  IDLE = 24,
  TOO_MANY_CONNECTIONS = 25,
  TOO_MANY_FROM_ADDRESS = 26,
  /** The server is stopping, and the next one on its folder will go on with the match. */
  SUSPENDED = 27,
  /** The scenario does not let players send this kind of command. */
  COMMAND_NOT_ALLOWED = 28,
  /** The match is deploying, or the seat has surrendered. */
  NOT_PLAYING = 29,
  /** More messages a second than the limit. */
  FLOODING = 30,
  TOO_MANY_SPECTATORS = 31,
  /** A `Say` has more bytes than the welcome allows, or a command more units. */
  TOO_LARGE = 32,
  /** The seat has said too much too quickly. */
  SAYING_TOO_MUCH = 33,
  /** Under fog a team's view is too little to run the simulation on. Say hello again as a mirror. */
  FOG_NEEDS_MIRROR = 34,
  /** Under fog, a spectator with no token may not have the view that it asks for. */
  VIEW_NOT_ALLOWED = 35,
}

/** Follows the last tick. Snapshots can still be asked for, and desyncs reported: say goodbye when done. */
export interface End {
  reason: EndReason;
  /** Still running unless the battle is over by its own rules. */
  outcome?: Outcome;
  tick: number;
  hash: bigint;
  /** For a person. */
  message: string;
  /** The battle's winner, or the team that was left by a surrender or by abandonment. 0 for none. */
  winner: number;
}

export const EndSchema: MessageType<End> = new MessageType<End>("End", () => ({ reason: 0, tick: 0, hash: 0n, message: "", winner: 0 }), () => [
  [1, "reason", "int32"],
  [2, "outcome", OutcomeSchema],
  [3, "tick", "int32"],
  [4, "hash", "fixed64"],
  [5, "message", "string"],
  [6, "winner", "int32"],
]);

/** Why a match ended. */
export enum EndReason {
  UNSPECIFIED = 0,
  /** The battle is over by its own rules. */
  FINISHED = 1,
  /** All teams but one gave up. */
  SURRENDER = 2,
  /** A bug in the server or in a game's code. */
  BROKEN_INVARIANT = 3,
  /** Its players stayed away for too long. */
  ABANDONED = 4,
  /** Its clients did not come in time. */
  NEVER_STARTED = 5,
  ENDED_BY_BACKEND = 6,
  /** After a restart, the recording was damaged or needs another revision or other game code. */
  CANNOT_RESUME = 7,
}
