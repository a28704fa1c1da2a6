import type { TimeLeft } from "@phalanx/client";
import { countText } from "viewer/words.js";

/** Verdicts and reasons whose names would not tell a player enough. */
const REFUSALS: Record<string, string | undefined> = {
  blocked: "It cannot act just now",
  not_enough_ap: "Not enough action points",
  no_sight: "No line of sight",
  no_path: "No way leads there",
  cell_taken: "Somebody stands there",
  cooling_down: "Not ready yet",
  wrong_target: "Not on that target",
  forced_target: "It is taunted",
  command_not_allowed: "This battle takes no such order",
  unknown: "The order may not have arrived",
};

export const plain = (name: string): string => name.replaceAll("_", " ");

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const refusalText = (name: string): string => REFUSALS[name] ?? capitalized(plain(name));

/** To a tenth while it is small, and otherwise whole. It is rounded up, so that no living unit has 0 health. */
export const numberText = (thousandths: number): string =>
  String(Math.abs(thousandths) < 20_000 ? Math.ceil(thousandths / 100) / 10 : Math.ceil(thousandths / 1000));

export const timeText = ({ count, inTurns }: TimeLeft, tickRate: number): string =>
  inTurns ? countText(count, "turn") : `${numberText((count * 1000) / tickRate)} s`;

/** Such as "1:05". */
export const clockText = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
