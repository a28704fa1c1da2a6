export * from "./generated/phalanx/v1/catalog_pb.js";
export * from "./generated/phalanx/v1/command_pb.js";
export * from "./generated/phalanx/v1/event_pb.js";
export * from "./generated/phalanx/v1/map_pb.js";
export * from "./generated/phalanx/v1/outcome_pb.js";
export * from "./generated/phalanx/v1/state_pb.js";
export * from "./generated/phalanx/v1/wire_pb.js";

/** An enum's value as the documents spell it: `nameOf(Verdict, Verdict.NO_TARGET)` is "no_target". */
export function nameOf(names: Record<number, string | undefined>, value: number): string {
  return names[value]?.toLowerCase() ?? `unknown_${value}`;
}
