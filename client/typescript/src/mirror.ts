import type { WrongCell } from "./diff.js";
import { badData } from "./failure.js";
import type { Request } from "./frames.js";
import type { Received } from "./messages.js";
import type { Settings } from "./options.js";
import type { Timer } from "./platform.js";
import { type Event, EventKind, type JudgedCommand, type Snapshot, type Tick } from "./protocol.js";
import type { Mismatch, Replica } from "./replica.js";
import type { State } from "./state.js";

export interface Ticked {
  state: State;
  /** A snapshot comes on joining, and after ticks that were missed. A mended tick had the wrong hash at first. */
  origin: "delta" | "snapshot" | "mended";
  /** Those of all players and of the scenario. A snapshot has none, and no events. */
  commands: readonly JudgedCommand[];
  events: readonly Event[];
}

export interface Desync {
  tick: number;
  /** At most 64. None if the server's snapshot could not be had. */
  cells: WrongCell[];
}

export interface MirrorListener {
  send(request: Request): void;
  reconnect(why: string): void;
  ticked(ticked: Ticked): void;
  desynced(desync: Desync): void;
}

// A server that never answers would otherwise hold the battle back on every connection.
const MAX_SNAPSHOT_REQUESTS = 2;

/** Feeds a replica, and sees each desync through while the messages behind it wait. */
export class Mirror {
  private open?: { mismatch: Mismatch; requests: number };
  private deadline?: Timer;
  private held: Received[] = [];
  private nextHeld = 0;
  private heldBytes = 0;
  private expectsFirstSnapshot = true;

  constructor(
    readonly replica: Replica,
    private readonly settings: Settings,
    private readonly listener: MirrorListener,
  ) {}

  /** Gives the messages that can be acted on, now that this one has come. */
  *admit(message: Received): Generator<Received> {
    if (!this.deadline) yield message;
    else if (message.case === "snapshot" && !message.value.skippedAhead) this.mend(message.value);
    else this.hold(message);

    while (!this.deadline && this.nextHeld < this.held.length) {
      const next = this.held[this.nextHeld++];
      this.heldBytes -= next.weightBytes;
      yield next;
    }
    if (this.nextHeld > 0) this.held.splice(0, this.nextHeld);
    this.nextHeld = 0;
  }

  takeTick(message: Tick): void {
    if (this.expectsFirstSnapshot) throw badData("a tick before any snapshot");
    const mismatch = this.replica.advance(message);
    if (!mismatch) return this.announce("delta", message);
    this.open = { mismatch, requests: 0 };
    this.askForSnapshot();
  }

  takeSnapshot(snapshot: Snapshot): void {
    if (!this.expectsFirstSnapshot && !snapshot.skippedAhead)
      throw badData("a snapshot that nobody asked for");
    this.expectsFirstSnapshot = false;
    if (snapshot.tick === this.open?.mismatch.message.tick) return this.mend(snapshot);
    if (this.replica.jumpTo(snapshot)) this.announce("snapshot");
    // A desync that an earlier connection left open is still worth naming, if the server has that tick.
    if (this.open && this.open.mismatch.message.tick > snapshot.tick) this.giveUp();
    this.askForSnapshot();
  }

  /** What was held back is not needed: the next connection begins with the state and the commands' fates. */
  disconnected(): void {
    this.stopWaiting();
    this.held = [];
    this.nextHeld = this.heldBytes = 0;
    this.expectsFirstSnapshot = true;
  }

  /** Tells of an open desync without its cells. */
  giveUp(): void {
    const tick = this.open?.mismatch.message.tick;
    this.open = undefined;
    if (tick !== undefined) this.listener.desynced({ tick, cells: [] });
  }

  private hold(message: Received): void {
    this.held.push(message);
    this.heldBytes += message.weightBytes;
    if (this.heldBytes > this.settings.maxMessageBytes)
      this.listener.reconnect("too much waits for a snapshot");
  }

  private askForSnapshot(): void {
    if (!this.open) return;
    if (this.open.requests++ === MAX_SNAPSHOT_REQUESTS) return this.giveUp();
    this.listener.send({ case: "snapshot", value: { tick: this.open.mismatch.message.tick } });
    this.deadline = setTimeout(
      () => this.listener.reconnect("no snapshot came"),
      this.settings.answerWithinMs,
    );
  }

  private stopWaiting(): void {
    clearTimeout(this.deadline);
    this.deadline = undefined;
  }

  private mend(snapshot: Snapshot): void {
    const { mismatch } = this.open!;
    const desync = { tick: snapshot.tick, cells: this.replica.mend(mismatch, snapshot) };
    this.open = undefined;
    this.stopWaiting();
    this.listener.send({ case: "desync", value: desync });
    this.listener.desynced(desync);
    if (this.replica.state?.tick === snapshot.tick) this.announce("mended", mismatch.message);
  }

  private announce(origin: Ticked["origin"], message?: Tick): void {
    const events = message?.events.filter(({ kind }) => kind in EventKind) ?? [];
    this.listener.ticked({ state: this.replica.state!, origin, commands: message?.commands ?? [], events });
  }
}
