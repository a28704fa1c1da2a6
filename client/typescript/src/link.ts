import { Connection } from "./connection.js";
import type { Failure } from "./failure.js";
import type { Request } from "./frames.js";
import type { Received } from "./messages.js";
import type { Settings } from "./options.js";

export type LinkState = "connecting" | "online" | "reconnecting" | "closed";

export interface LinkListener {
  hello(): Request;
  received(message: Received): void;
  verifiedTick(): number;
  /** A connection has gone, and another will be tried. */
  disconnected(): void;
  changed(state: "online" | "reconnecting", cause?: Failure): void;
  failed(failure: Failure): void;
}

const FIRST_BACKOFF_MS = 50;
const MAX_BACKOFF_MS = 2000;

/** One connection after another, with backoff, for as long as an outage may last. */
export class Link {
  state: LinkState = "connecting";
  private connection: Connection;
  private retry?: NodeJS.Timeout;
  private outageBeganMs?: number;
  private onlineSinceMs = 0;
  private backoffMs = FIRST_BACKOFF_MS;

  constructor(
    private readonly settings: Settings,
    private readonly listener: LinkListener,
  ) {
    this.connection = this.connect();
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
    this.outageBeganMs = undefined;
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
    return new Connection(this.settings, this.listener.hello(), {
      received: (message) => this.listener.received(message),
      verifiedTick: () => this.listener.verifiedTick(),
      broke: (failure) => this.broke(failure),
    });
  }

  private broke(failure: Failure): void {
    // A server that has never answered is more likely a wrong address than an outage.
    const hasAnswered = this.state !== "connecting" || this.connection.isWelcomed;
    const mayPass = failure.code === "no_connection" ? hasAnswered : failure.refusal?.tryAgain;
    const nowMs = performance.now();
    this.outageBeganMs ??= nowMs;
    const leftMs = this.outageBeganMs + this.settings.reconnectForMs - nowMs;
    if (!mayPass || leftMs <= 0) return this.listener.failed(failure);

    // A server that takes the client and drops it at once is not asked any faster for that.
    if (this.state === "online" && nowMs - this.onlineSinceMs > MAX_BACKOFF_MS)
      this.backoffMs = FIRST_BACKOFF_MS;
    // Jitter keeps the clients of a restarted server from all coming back at once.
    const delayMs = Math.min(leftMs, this.backoffMs * (0.5 + Math.random() / 2));
    this.backoffMs = Math.min(2 * this.backoffMs, MAX_BACKOFF_MS);
    this.retry = setTimeout(() => (this.connection = this.connect()), delayMs);

    const isNews = this.state !== "reconnecting";
    this.state = "reconnecting";
    this.listener.disconnected();
    if (isNews) this.listener.changed("reconnecting", failure);
  }
}
