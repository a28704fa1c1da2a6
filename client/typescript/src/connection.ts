import { badData, Failure } from "./failure.js";
import { encodeFrame, type Request } from "./frames.js";
import { Heartbeat } from "./heartbeat.js";
import { MessageReader, type Received } from "./messages.js";
import type { Settings } from "./options.js";
import type { Socket, Timer } from "./platform.js";
import { type Hello, nameOf, Reason } from "./protocol.js";
import type { Destination } from "./servers.js";
import { loadZstd } from "./zstd.js";

export interface ConnectionListener {
  received(message: Received): void;
  /** Called at most once, and never after `close`. */
  broke(failure: Failure): void;
  verifiedTick(): number;
}

const PACE_WINDOW_MS = 250;
const CLOSE_WITHIN_MS = 1000;

const nowUs = () => BigInt(Math.round(1000 * performance.now()));

/** One socket, from its hello to its close: messages, heartbeats and the server's limit on their rate. */
export class Connection {
  roundTripUs = 0;
  private readonly socket: Socket;
  private readonly reader: MessageReader;
  private readonly joinDeadline: Timer;
  private heartbeat?: Heartbeat;
  private readonly outbox: Uint8Array[] = [];
  private paceTimer?: Timer;
  private windowEndsMs = 0;
  private framesPerWindow = 1;
  private framesInWindow = 0;
  private closed = false;
  private whenSocketCloses = (why: string) => this.lose(why);

  constructor(
    settings: Settings,
    destination: Destination,
    hello: Partial<Hello>,
    private readonly listener: ConnectionListener,
  ) {
    // A bad option throws here, at its author.
    encodeFrame({ case: "hello", value: hello });
    const hasZstd = Promise.resolve(settings.zstd && loadZstd());
    const sayHello = (zstd: boolean) => {
      if (!this.closed) this.socket.send([encodeFrame({ case: "hello", value: { ...hello, zstd } })]);
    };
    this.reader = new MessageReader(settings.maxMessageBytes);
    this.socket = settings.platform.open(destination, settings.maxMessageBytes, {
      opened: () => void hasZstd.then(sayHello),
      received: (frames) => this.read(frames),
      rejected: (failure) => this.fail(failure),
      closed: (why) => this.whenSocketCloses(why),
    });
    this.joinDeadline = setTimeout(() => this.lose("the hello had no whole answer"), settings.answerWithinMs);
  }

  get isWelcomed(): boolean {
    return this.heartbeat !== undefined;
  }

  markJoined(): void {
    clearTimeout(this.joinDeadline);
  }

  send(request: Request): void {
    if (this.closed) return;
    this.outbox.push(encodeFrame(request));
    this.flush();
  }

  lose(why: string): void {
    this.fail(new Failure("no_connection", why));
  }

  /** Says goodbye and lets the server close first, since a reset could discard what is still on its way. */
  async close(): Promise<void> {
    if (this.closed) return;
    this.stop();
    if (this.isWelcomed) {
      this.socket.send([...this.outbox, encodeFrame({ case: "goodbye", value: {} })]);
      this.socket.end();
      let deadline: Timer | undefined;
      await new Promise((resolve) => {
        this.whenSocketCloses = resolve;
        deadline = setTimeout(resolve, CLOSE_WITHIN_MS);
      });
      clearTimeout(deadline);
    }
    this.socket.destroy();
  }

  private read(frames: Iterable<Uint8Array>): void {
    if (this.closed) return;
    // A hidden tab's timers come late, and its messages do not.
    this.flush();
    this.heartbeat?.heard();
    try {
      for (const message of this.reader.read(frames)) {
        this.take(message);
        if (this.closed) return;
      }
    } catch (error) {
      // Anything else came from a game's own listener, and is not the server's fault.
      if (!(error instanceof Failure)) throw error;
      this.fail(error);
    }
  }

  private take(message: Received): void {
    if (message.case === "refusal") {
      const refusal = message.value;
      throw new Failure("refused", `${nameOf(Reason, refusal.reason)}: ${refusal.message}`, refusal);
    }
    if (this.isWelcomed === (message.case === "welcome")) throw badData(`a ${message.case} out of place`);
    if (message.case === "welcome") {
      const { idleTimeoutMs, maxMessagesPerSecond } = message.value;
      // Half of the limit, since the network may bunch frames up.
      this.framesPerWindow = Math.max(1, Math.floor((maxMessagesPerSecond * PACE_WINDOW_MS) / 2000));
      this.heartbeat = new Heartbeat(idleTimeoutMs, {
        ping: () => this.ping(),
        silent: () => this.lose("the server has gone silent"),
      });
    }
    if (message.case !== "pong") return this.listener.received(message);
    const elapsedUs = Number(nowUs() - message.value.stamp);
    if (elapsedUs >= 0 && elapsedUs < 2 ** 32) this.roundTripUs = elapsedUs;
  }

  private ping(): void {
    const ping = { stamp: nowUs(), tick: this.listener.verifiedTick(), roundTripUs: this.roundTripUs };
    if (this.outbox.length === 0) this.send({ case: "ping", value: ping });
  }

  private flush(): void {
    if (this.outbox.length === 0) return;
    const nowMs = performance.now();
    if (nowMs >= this.windowEndsMs) {
      this.windowEndsMs = nowMs + PACE_WINDOW_MS;
      this.framesInWindow = 0;
    }
    const frames = this.outbox.splice(0, this.framesPerWindow - this.framesInWindow);
    this.framesInWindow += frames.length;
    if (frames.length > 0) this.socket.send(frames);
    clearTimeout(this.paceTimer);
    if (this.outbox.length > 0) this.paceTimer = setTimeout(() => this.flush(), this.windowEndsMs - nowMs);
  }

  private stop(): void {
    this.closed = true;
    clearTimeout(this.joinDeadline);
    clearTimeout(this.paceTimer);
    this.heartbeat?.stop();
  }

  private fail(failure: Failure): void {
    if (this.closed) return;
    this.stop();
    this.socket.destroy();
    this.listener.broke(failure);
  }
}
