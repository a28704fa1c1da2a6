// What both entries export.

export type { ClientEvents, Result } from "./client.js";
export type { Fate, Order } from "./commands.js";
export type { Columns } from "./delta.js";
export type { WrongCell } from "./diff.js";
export type { AbilityInfo, EffectInfo, Facts, ItemInfo, Span, TimeLeft } from "./facts.js";
export { Failure, type FailureCode } from "./failure.js";
export { formatHash } from "./hash.js";
export type { LinkState } from "./link.js";
export type { Cast, Cooldown, Corpse, Due, Zone } from "./lives.js";
export type { BattleMap, Cell, Point, Terrain } from "./map.js";
export type { MetaTable, MetaValue } from "./meta.js";
export type { Desync, Ticked } from "./mirror.js";
export { type Decision, decisionsIn, type QueuedOrder } from "./orders.js";
export type { Place, PlacementAnswer } from "./placements.js";
export type { Projectile } from "./projectiles.js";
export {
  Cause,
  ColumnType,
  CommandKind,
  Ending,
  EndReason,
  EventKind,
  nameOf,
  Phase,
  Reason,
  Verdict,
} from "./protocol.js";
export type {
  ActionOptions,
  Catalog,
  Command,
  Deployment,
  End,
  Event as CombatEvent,
  JudgedCommand,
  Label,
  MoveOptions,
  ReachableCell,
  Refusal,
  Said,
  TableSchema,
  UnitOptions,
  Welcome,
} from "./protocol.js";
export type { Seat } from "./seats.js";
export { CellSight, type Sighting, type UnitChanges, unitChanges } from "./sight.js";
export type { Effect, HeldItem, State, Turn, Unit } from "./state.js";
