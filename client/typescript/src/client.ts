import { Commands, type Fate, type Order } from "./commands.js";
import { type Facts, readFacts } from "./facts.js";
import { Failure } from "./failure.js";
import { makeHello } from "./hello.js";
import { Layout } from "./layout.js";
import { Link, type LinkState } from "./link.js";
import type { BattleMap } from "./map.js";
import type { Received } from "./messages.js";
import type { MetaTable } from "./meta.js";
import { type Desync, Mirror, type Ticked } from "./mirror.js";
import { type AnyOptions, type Settings, withDefaults } from "./options.js";
import { type Place, type PlacementAnswer, Placements } from "./placements.js";
import type { Platform } from "./platform.js";
import {
  type Deployment,
  type End,
  Phase,
  type Said,
  type Snapshot,
  type UnitOptions,
  type Welcome,
} from "./protocol.js";
import { OptionsQueries } from "./queries.js";
import { Replica } from "./replica.js";
import { type Seat, seatOf, seatsOf } from "./seats.js";
import type { State } from "./state.js";

export interface ClientEvents {
  /** Once, however often the client reconnects. */
  joined: [welcome: Welcome];
  phase: [phase: Phase];
  deployment: [deployment: Deployment];
  tick: [ticked: Ticked];
  fate: [fate: Fate];
  desync: [desync: Desync];
  /** What a seat said, which may be this client's own. Its payload is any bytes that a player chose. */
  said: [said: Said];
  /** An outage has begun, or is over. */
  link: [state: "reconnecting" | "online", cause?: Failure];
}

export interface Result {
  /** Absent if the client left or failed before the match ended. */
  end?: End;
  /** Whether the client's own state had the end's tick and hash. */
  endVerified: boolean;
  /** Ticks after joining that had the right hash without mending, each counted once. */
  verifiedTicks: number;
  failure?: Failure;
}

/** All of a client but the way in which a game listens to it, which each entry adds. */
export abstract class BaseClient {
  /** Resolves once the connection is closed and every command has its fate. It never rejects. */
  readonly finished: Promise<Result>;
  private resolveFinished!: (result: Result) => void;
  private readonly settings: Settings;
  private readonly link: Link;
  private readonly commands = new Commands(
    (request) => this.link.send(request),
    (fate) => this.announce("fate", fate),
  );
  private readonly placements = new Placements((request) => this.link.send(request));
  private readonly queries = new OptionsQueries((request) => this.link.send(request));
  private joined?: { welcome: Welcome; mirror: Mirror };
  private lastPhase = Phase.UNSPECIFIED;
  private hasSurrendered = false;

  protected constructor(options: AnyOptions, platform: Platform) {
    this.settings = withDefaults(options, platform);
    this.finished = new Promise((resolve) => (this.resolveFinished = resolve));
    const clientId = platform.randomId() | 1n;
    this.link = new Link(this.settings, {
      hello: () => makeHello(this.settings, clientId, this.welcome, this.commands.lastJudgedSequence),
      received: (message) => this.receive(message),
      verifiedTick: () => this.state?.tick ?? 0,
      disconnected: () => this.disconnected(),
      changed: (state, cause) => this.announce("link", state, cause),
      failed: (failure) => this.failed(failure),
    });
  }

  protected abstract announce<Name extends keyof ClientEvents>(
    name: Name,
    ...values: ClientEvents[Name]
  ): void;

  get welcome(): Welcome | undefined {
    return this.joined?.welcome;
  }

  /** There is none on an open field, and before joining. It is there while the match deploys. */
  get map(): BattleMap | undefined {
    return this.joined?.mirror.replica.layout.map;
  }

  /** 0 for a spectator, and before joining. */
  get team(): number {
    return this.welcome?.team ?? 0;
  }

  /** 0 for a spectator, and before joining. */
  get seat(): number {
    return this.welcome ? seatOf(this.welcome) : 0;
  }

  /** Under fog: the team whose view the client gets, and whose ids it uses. 0 if it gets everything. */
  get view(): number {
    return this.welcome?.view ?? 0;
  }

  /** Under fog: how far a spectator who gets everything is kept behind. */
  get delayTicks(): number {
    return this.welcome?.delayTicks ?? 0;
  }

  /** Every seat by number, with who plays it now and what the backend gave it. */
  get seats(): (Seat & { meta: MetaTable })[] {
    const { welcome } = this;
    if (!welcome) return [];
    const metas = new Map(welcome.seats.map(({ number, meta }) => [number, meta]));
    const seats = this.state?.seats ?? seatsOf(welcome);
    return seats.map((seat) => ({ ...seat, meta: metas.get(seat.number) ?? {} }));
  }

  /** What the backend gave the match. */
  get meta(): MetaTable {
    return this.welcome?.meta ?? {};
  }

  /** What an interface shows of abilities, effects and items. Its lists are empty before joining. */
  get facts(): Facts {
    return this.joined?.mirror.replica.layout.facts ?? readFacts({});
  }

  /** The rules as their files have them. It is empty before joining, and throws a `Failure` if they are damaged. */
  get rules(): MetaTable {
    return this.joined?.mirror.replica.layout.rules ?? {};
  }

  get isMyTurn(): boolean {
    return this.state?.isTurnOf(this.seat) ?? false;
  }

  /** The last state that had the server's hash. */
  get state(): State | undefined {
    return this.joined?.mirror.replica.state;
  }

  get phase(): Phase {
    return this.lastPhase;
  }

  get linkState(): LinkState {
    return this.link.state;
  }

  /** HOST:PORT of the connection, or of the next attempt. */
  get address(): string {
    return this.link.address;
  }

  /** 0 until a heartbeat has come back. */
  get roundTripMs(): number {
    return this.link.roundTripUs / 1000;
  }

  /** Sends a command as soon as it can run: not before tick 0, and not during an outage. */
  send(order: Order): Promise<Fate> {
    return this.commands.add(order);
  }

  /**
   * Asks what one of the seat's units may do now. It gives `undefined` if the client is offline, the answer is lost
   * with a connection, the server says to try again, or the server is too old to be asked.
   */
  optionsOf(unit: number): Promise<UnitOptions | undefined> {
    // A server of 0.1.0, which sends no facts, would close the connection at the question.
    const mayAsk = this.link.state === "online" && this.welcome?.facts;
    return mayAsk ? this.queries.ask(unit) : Promise.resolve(undefined);
  }

  /** Moves units while the match is deploying, all or none. */
  place(places: readonly Place[]): Promise<PlacementAnswer> {
    return this.placements.add(places, false);
  }

  ready(): Promise<PlacementAnswer> {
    return this.placements.add([], true);
  }

  surrender(): void {
    this.hasSurrendered = true;
    this.link.send({ case: "surrender", value: {} });
  }

  /**
   * Sends a small message of the game's own to the seat's team, or to everyone; text goes as UTF-8. `said` answers
   * it. It gives false, and sends nothing, unless the client is online in a seat: a late ping would mislead.
   */
  say(payload: Uint8Array | string, { toAll = false } = {}): boolean {
    const most = this.welcome?.maxSayBytes;
    if (!most || this.seat === 0 || this.link.state !== "online") return false;
    const bytes = typeof payload === "string" ? new TextEncoder().encode(payload) : payload;
    if (bytes.length > most) throw new RangeError(`a message has at most ${most} bytes`);
    this.link.send({ case: "say", value: { payload: bytes, toAll } });
    return true;
  }

  /** Says goodbye. The match goes on without this client. */
  leave(): Promise<Result> {
    this.finish("unknown", {});
    return this.finished;
  }

  private receive(message: Received): void {
    if (message.case === "welcome") return this.welcomed(message.value);
    // An answer needs no state, and its reason would be lost if it were held back when the connection broke.
    if (message.case === "acknowledgement") return this.commands.acknowledged(message.value);
    if (message.case === "said") return this.announce("said", message.value);
    if (message.case === "options") return this.queries.take(message.value);
    const { mirror } = this.joined!;
    for (const next of mirror.admit(message)) this.act(next, mirror);
  }

  private act(message: Received, mirror: Mirror): void {
    switch (message.case) {
      case "tick":
        return mirror.takeTick(message.value);
      case "snapshot":
        return this.takeSnapshot(message.value, mirror);
      case "deployment":
        return this.takeDeployment(message.value);
      case "standing":
        return this.takePhase(message.value.phase);
      case "end":
        return this.finish("unrun", { end: message.value });
    }
  }

  private welcomed(welcome: Welcome): void {
    const first = this.welcome;
    const keys = ["match", "team", "view", "rulesHash"] as const;
    if (first && (seatOf(first) !== seatOf(welcome) || keys.some((key) => first[key] !== welcome[key]))) {
      throw new Failure("history_changed", "the server gave another match, seat or rules on rejoining");
    }
    this.commands.welcomed(welcome);
    if (this.joined) {
      this.joined.welcome = welcome;
      this.joined.mirror.replica.layout.facts = readFacts(welcome);
      if (JSON.stringify(welcome.schema) === JSON.stringify(first?.schema)) return;
      this.joined.mirror.replica.layout = new Layout(welcome);
      // A wrong state cannot be compared with one that has other columns.
      return this.joined.mirror.giveUp();
    }
    const replica = new Replica(new Layout(welcome), this.settings.maxStateCells, this.settings.corruptAt);
    const mirror = new Mirror(replica, this.settings, {
      send: (request) => this.link.send(request),
      reconnect: (why) => this.link.reconnect(why),
      ticked: (ticked) => {
        this.commands.judged(ticked.commands, ticked.state.tick);
        this.announce("tick", ticked);
      },
      desynced: (desync) => this.announce("desync", desync),
    });
    this.joined = { welcome, mirror };
    this.announce("joined", welcome);
  }

  private goOnline(): void {
    if (this.link.state === "online") return;
    this.link.markOnline();
    // A surrender has no answer, so only saying it again makes sure that it was heard.
    if (this.hasSurrendered) this.surrender();
  }

  private takeSnapshot(snapshot: Snapshot, mirror: Mirror): void {
    this.goOnline();
    this.placements.close();
    this.commands.learn(snapshot.fates);
    mirror.takeSnapshot(snapshot);
    this.commands.resume();
  }

  private takeDeployment(deployment: Deployment): void {
    if (this.state) throw new Failure("history_changed", "the match is deploying again");
    this.goOnline();
    this.placements.take(deployment);
    this.announce("deployment", deployment);
  }

  private takePhase(phase: Phase): void {
    if (phase === this.lastPhase) return;
    this.lastPhase = phase;
    this.announce("phase", phase);
  }

  private disconnected(): void {
    this.commands.disconnected();
    this.placements.disconnected();
    this.queries.disconnected();
    this.joined?.mirror.disconnected();
  }

  private failed(failure: Failure): void {
    const end = failure.refusal?.end;
    this.finish("unknown", { end, failure: end && this.verifies(end) ? undefined : failure });
  }

  private verifies(end: End): boolean {
    return this.state?.tick === end.tick && this.state.hash === end.hash;
  }

  private finish(statusOfSent: "unrun" | "unknown", { end, failure }: Pick<Result, "end" | "failure">): void {
    if (this.link.state === "closed") return;
    const endVerified = end !== undefined && this.verifies(end);
    const verifiedTicks = this.joined?.mirror.replica.verifiedTicks ?? 0;
    void this.link.close().then(() => this.resolveFinished({ end, endVerified, verifiedTicks, failure }));
    this.disconnected();
    this.joined?.mirror.giveUp();
    this.placements.close();
    this.commands.close(statusOfSent);
  }
}
