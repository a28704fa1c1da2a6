export * from "./generated/wire.js";
// These three take the place of the generated types, whose `meta` is a list of messages.
export type { Catalog, Label, Welcome } from "./meta.js";

/** An enum's value as the documents spell it: `nameOf(Verdict, Verdict.NO_TARGET)` is "no_target". */
export function nameOf(names: Record<number, string | undefined>, value: number): string {
  return names[value]?.toLowerCase() ?? `unknown_${value}`;
}
