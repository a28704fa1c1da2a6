export { Client, type ClientEvents, type Result } from "./client.js";
export type { Fate, Order } from "./commands.js";
export type { WrongCell } from "./diff.js";
export { Failure, type FailureCode } from "./failure.js";
export { formatHash } from "./hash.js";
export type { LinkState } from "./link.js";
export type { Cast, Cooldown, Corpse, Due, Zone } from "./lives.js";
export type { BattleMap, Cell, Point, Terrain } from "./map.js";
export type { Desync, Ticked } from "./mirror.js";
export type { ClientOptions } from "./options.js";
export { type Decision, decisionsIn, type QueuedOrder } from "./orders.js";
export type { Place, PlacementAnswer } from "./placements.js";
export {
  Cause,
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
  Catalog,
  Command,
  Deployment,
  End,
  Event as CombatEvent,
  JudgedCommand,
  Label,
  Refusal,
  Said,
  Welcome,
} from "./protocol.js";
export type { MetaTable, MetaValue, Seat } from "./seats.js";
export { CellSight, type Sighting, type UnitChanges, unitChanges } from "./sight.js";
export type { Effect, State, Unit } from "./state.js";
