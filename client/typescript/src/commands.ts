import { badData, Failure } from "./failure.js";
import { encodeFrame, type Request } from "./frames.js";
import { create } from "./protobuf.js";
import {
  type Acknowledgement,
  type Command,
  type CommandFate,
  CommandSchema,
  type JudgedCommand,
  nameOf,
  Reason,
  Verdict,
  type Welcome,
} from "./protocol.js";
import { seatOf } from "./seats.js";

/** A command to send. Positions and arguments are in thousandths. */
export type Order = Pick<Command, "kind"> &
  Partial<Pick<Command, "unit" | "target" | "subject" | "x" | "y" | "arguments" | "units" | "queue">>;

type Settlement =
  | { status: "judged"; tick: number; verdict: Verdict }
  /** It never reached the battle. The reason is unspecified if the answer was lost with a connection. */
  | { status: "refused"; reason: Reason }
  /** The match or the client ended before it could run. */
  | { status: "unrun" }
  /** It was sent, and the client ended without learning more. */
  | { status: "unknown" };

export type Fate = Settlement & {
  command: Command;
  /** 0 if it was never sent. */
  sequence: bigint;
  /** The name of the verdict or the reason, such as "done", or else the status. */
  text: string;
};

interface Entry {
  command: Command;
  sequence: bigint;
  acknowledged: boolean;
  resolve(fate: Fate): void;
}

const MAX_SEQUENCE = 2n ** 64n - 1n;

function describe(settlement: Settlement): string {
  if (settlement.status === "judged") return nameOf(Verdict, settlement.verdict);
  if (settlement.status === "refused" && settlement.reason) return nameOf(Reason, settlement.reason);
  return settlement.status;
}

/** Numbers a seat's commands, and gives each exactly one fate however often the connection is lost. */
export class Commands {
  private readonly unsent: Entry[] = [];
  private readonly open = new Map<bigint, Entry>();
  private lastSequence = 0n;
  private maxOpen = 1;
  private seat = 0;
  private flowing = false;
  private closed = false;

  constructor(
    private readonly send: (request: Request) => void,
    private readonly settled: (fate: Fate) => void,
  ) {}

  get lastJudgedSequence(): bigint {
    for (const sequence of this.open.keys()) return sequence - 1n;
    return this.lastSequence;
  }

  add(order: Order): Promise<Fate> {
    const command = create(CommandSchema, order);
    // A bad number throws here, at its author, and not when its turn comes.
    encodeFrame({ case: "command", value: { sequence: MAX_SEQUENCE, command } });
    return new Promise((resolve) => {
      const entry = { command, sequence: 0n, acknowledged: false, resolve };
      if (this.closed) return this.settle(entry, { status: "unrun" });
      this.unsent.push(entry);
      this.sendWaiting();
    });
  }

  welcomed(welcome: Welcome): void {
    if (welcome.lastSequence > MAX_SEQUENCE - 2n ** 32n)
      throw badData("a seat with no sequence numbers left");
    this.seat = seatOf(welcome);
    // With no more open than one tick takes, none is refused as one too many.
    this.maxOpen = Math.max(1, Math.min(welcome.maxCommandsPerTick, welcome.maxUnjudgedCommands));
    if (welcome.lastSequence > this.lastSequence) this.lastSequence = welcome.lastSequence;

    const known = new Set(welcome.fates.map(({ sequence }) => sequence));
    this.learn(welcome.fates);
    for (const entry of this.open.values()) {
      if (known.has(entry.sequence)) continue;
      if (entry.sequence <= welcome.lastSequence) {
        // An acknowledged one is missing only if another player of this seat has pushed its fate out.
        this.settle(
          entry,
          entry.acknowledged ? { status: "unknown" } : { status: "refused", reason: Reason.UNSPECIFIED },
        );
      } else if (entry.acknowledged) {
        throw new Failure("history_changed", `the server has lost command ${entry.sequence}`);
      }
    }
  }

  /** Commands wait for a connection's first snapshot, since the server refuses them before tick 0. */
  resume(): void {
    if (this.flowing || this.closed) return;
    this.flowing = true;
    for (const entry of this.open.values()) if (!entry.acknowledged) this.transmit(entry);
    this.sendWaiting();
  }

  disconnected(): void {
    this.flowing = false;
  }

  acknowledged({ sequence, answer }: Acknowledgement): void {
    const entry = this.open.get(sequence);
    if (!entry) return;
    if (answer.case === "refusal") this.settle(entry, { status: "refused", reason: answer.value });
    else entry.acknowledged = true;
  }

  judged(commands: readonly JudgedCommand[], messageTick: number): void {
    for (const { command, sequence, verdict, tick } of commands) {
      const entry = command?.sender === this.seat ? this.open.get(sequence) : undefined;
      if (entry) this.settle(entry, { status: "judged", tick: tick || messageTick, verdict });
    }
  }

  learn(fates: readonly CommandFate[]): void {
    for (const { sequence, tick, verdict } of fates) {
      const entry = this.open.get(sequence);
      if (!entry) continue;
      if (verdict === Verdict.UNSPECIFIED) entry.acknowledged = true;
      else this.settle(entry, { status: "judged", tick, verdict });
    }
  }

  /** `statusOfSent` is "unrun" only if every verdict up to the end is known to have come. */
  close(statusOfSent: "unrun" | "unknown"): void {
    this.closed = true;
    this.flowing = false;
    for (const entry of this.open.values()) this.settle(entry, { status: statusOfSent });
    for (const entry of this.unsent.splice(0)) this.settle(entry, { status: "unrun" });
  }

  private sendWaiting(): void {
    if (!this.flowing) return;
    for (const entry of this.unsent.splice(0, this.maxOpen - this.open.size)) {
      entry.sequence = ++this.lastSequence;
      this.open.set(entry.sequence, entry);
      this.transmit(entry);
    }
  }

  private transmit({ sequence, command }: Entry): void {
    this.send({ case: "command", value: { sequence, command } });
  }

  private settle(entry: Entry, settlement: Settlement): void {
    this.open.delete(entry.sequence);
    const fate = {
      ...settlement,
      command: entry.command,
      sequence: entry.sequence,
      text: describe(settlement),
    };
    entry.resolve(fate);
    this.sendWaiting();
    this.settled(fate);
  }
}
