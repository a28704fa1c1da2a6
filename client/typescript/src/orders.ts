import { CommandKind, type Event, EventKind } from "./protocol.js";
import type { State } from "./state.js";

/** A command that a unit has yet to carry out. Positions are in thousandths. */
export interface QueuedOrder {
  kind: CommandKind;
  target: number;
  subject: number;
  x: number;
  y: number;
  /** Only an attack-move stays in its queue once it has begun. */
  stage: (typeof STAGES)[number];
}

/** A command that the computer gave, or a unit's own conduct, and why. */
export interface Decision extends Omit<QueuedOrder, "stage"> {
  unit: number;
  /** The seat whose turn was ended, and otherwise 0. */
  seat: number;
  /** The end of a turn has none. */
  motive?: (typeof MOTIVES)[number];
  /** The unit that the motive is about, or 0. */
  concerns: number;
  /** The computer's score for this choice or, for an override, its place in the unit's conduct, from 1. */
  scoreThousandths: number;
}

const STAGES = ["waiting", "walking", "fighting"] as const;
const MOTIVES = [
  "finish",
  "harm",
  "help",
  "advance",
  "withdraw",
  "retreat",
  "guard",
  "follow",
  "use",
] as const;

// States and events count the kinds from 0, and messages from 1.
const kindOf = (cell: number): CommandKind => cell + 1;

export function ordersOf(state: State, unit: number): QueuedOrder[] {
  if (!state.has("orders", "unit")) return [];
  const units = state.column("orders", "unit");
  const orders: QueuedOrder[] = [];
  for (let row = units.indexOf(unit); units[row] === unit; row++) {
    const [kind, target, subject, x, y, stage] = ["kind", "target", "subject", "x", "y", "stage"].map(
      (column) => state.column("orders", column)[row],
    );
    orders.push({ kind: kindOf(kind), target, subject, x, y, stage: STAGES[stage] ?? "waiting" });
  }
  return orders;
}

/** Pairs each `ORDER` event with its `MOTIVE`. */
export function decisionsIn(events: readonly Event[]): Decision[] {
  const decisions: Decision[] = [];
  for (const { kind, source, target, subject, amount, raw, reacted } of events) {
    const last = decisions.at(-1);
    if (kind === EventKind.MOTIVE && last?.unit === source) {
      Object.assign(last, { motive: MOTIVES[subject], concerns: target, scoreThousandths: amount });
    } else if (kind === EventKind.ORDER) {
      const endsTurn = kindOf(subject) === CommandKind.END_TURN;
      decisions.push({
        kind: kindOf(subject),
        unit: source,
        target,
        subject: endsTurn ? 0 : amount / 1000,
        x: raw,
        y: reacted,
        seat: endsTurn ? amount / 1000 : 0,
        concerns: 0,
        scoreThousandths: 0,
      });
    }
  }
  return decisions;
}
