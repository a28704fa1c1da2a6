import { Connection } from "./connection.js";
import type { Failure } from "./failure.js";
import type { Request } from "./frames.js";
import type { Received } from "./messages.js";
import type { Settings } from "./options.js";
import type { Timer } from "./platform.js";
import { type Hello, Reason } from "./protocol.js";
import { formatAddress, Servers } from "./servers.js";

export type LinkState = "connecting" | "online" | "reconnecting" | "closed";

export interface LinkListener {
  hello(): Partial<Hello>;
  received(message: Received): void;
  verifiedTick(): number;
  /** A connection has gone, and another will be tried. */
  disconnected(): void;
  changed(state: "online" | "reconnecting", cause?: Failure): void;
  failed(failure: Failure): void;
}

interface Outage {
  beganMs: number;
  /** The latest failure of a server that may yet have the match, which is the one to give up with. */
  cause: Failure;
  /** Going through the list for the first welcome is not reconnecting, so its time is not limited. */
  isFirstSearch: boolean;
}

const FIRST_BACKOFF_MS = 50;
const MAX_BACKOFF_MS = 2000;

/** One connection after another, with backoff, for as long as an outage may last. */
export class Link {
  state: LinkState = "connecting";
  private readonly servers: Servers;
  private connection: Connection;
  private retry?: Timer;
  private outage?: Outage;
  private hasAnyAnswered = false;
  private lastHopFromMatchMs = -Infinity;
  private onlineSinceMs = 0;
  private backoffMs = FIRST_BACKOFF_MS;

  constructor(
    private readonly settings: Settings,
    private readonly listener: LinkListener,
  ) {
    this.servers = new Servers(settings);
    this.connection = this.connect();
  }

  get address(): string {
    return formatAddress(this.servers.current);
  }

  get roundTripUs(): number {
    return this.connection.roundTripUs;
  }

  send(request: Request): void {
    if (this.state === "online") this.connection.send(request);
  }

  markOnline(): void {
    if (this.state === "online" || this.state === "closed") return;
    const wasOut = this.state === "reconnecting";
    this.state = "online";
    this.connection.markJoined();
    this.outage = undefined;
    this.onlineSinceMs = performance.now();
    if (wasOut) this.listener.changed("online");
  }

  reconnect(why: string): void {
    this.connection.lose(why);
  }

  close(): Promise<void> {
    this.state = "closed";
    clearTimeout(this.retry);
    return this.connection.close();
  }

  private connect(): Connection {
    return new Connection(this.settings, this.servers.current, this.listener.hello(), {
      received: (message) => this.listener.received(message),
      verifiedTick: () => this.listener.verifiedTick(),
      broke: (failure) => this.broke(failure),
    });
  }

  private broke(failure: Failure): void {
    const { refusal } = failure;
    const { isWelcomed } = this.connection;
    const isUnknown = refusal?.reason === Reason.UNKNOWN_MATCH && !refusal.tryAgain;
    const mayPass = failure.code === "no_connection" || refusal?.tryAgain || isUnknown;
    if (!mayPass) return this.listener.failed(failure);
    this.hasAnyAnswered ||= isWelcomed || refusal !== undefined;
    if (isWelcomed) this.servers.welcomed();

    const nowMs = performance.now();
    // A server that takes the client and drops it at once is not asked any faster for that.
    if (this.state === "online" && nowMs - this.onlineSinceMs > MAX_BACKOFF_MS)
      this.backoffMs = FIRST_BACKOFF_MS;
    if (!this.outage) this.servers.beginRound();
    const outage = (this.outage ??= { beganMs: nowMs, cause: failure, isFirstSearch: true });
    outage.isFirstSearch &&= !isWelcomed;
    this.servers.failed(isUnknown);
    if (this.servers.areAllRuledOut) return this.listener.failed(failure);
    if (!isUnknown) outage.cause = failure;
    const isRedirected = refusal?.reason === Reason.SUSPENDED && this.servers.redirected(refusal.address);

    const leftMs = outage.beganMs + this.settings.reconnectForMs - nowMs;
    // A server that had the match most likely has it still, so it is asked again before any other.
    const roundGoesOn = !isWelcomed || isUnknown || (isRedirected && this.mayHopFromMatch(nowMs));
    if (roundGoesOn && (leftMs > 0 || outage.isFirstSearch) && this.servers.advance()) {
      return this.retryAfter(0, failure);
    }
    // Servers that have never answered are more likely wrong addresses than an outage.
    if (!this.hasAnyAnswered || leftMs <= 0) return this.listener.failed(outage.cause);
    this.servers.beginRound();
    outage.isFirstSearch = false;
    this.retryAfter(Math.min(leftMs, this.nextBackoffMs()), failure);
  }

  /** A welcome ends the round, so only time stops servers that welcome and then redirect to each other. */
  private mayHopFromMatch(nowMs: number): boolean {
    const isCalm = nowMs - this.lastHopFromMatchMs > MAX_BACKOFF_MS;
    if (isCalm) this.lastHopFromMatchMs = nowMs;
    return isCalm;
  }

  private nextBackoffMs(): number {
    // Jitter keeps the clients of a restarted server from all coming back at once.
    const delayMs = this.backoffMs * (0.5 + Math.random() / 2);
    this.backoffMs = Math.min(2 * this.backoffMs, MAX_BACKOFF_MS);
    return delayMs;
  }

  private retryAfter(delayMs: number, cause: Failure): void {
    this.retry = setTimeout(() => (this.connection = this.connect()), delayMs);
    // The search for the first welcome is still connecting.
    const isNews = this.state === "online" || (this.state === "connecting" && delayMs > 0);
    if (isNews) this.state = "reconnecting";
    this.listener.disconnected();
    if (isNews) this.listener.changed("reconnecting", cause);
  }
}
