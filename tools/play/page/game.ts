import { type Client, type Deployment, type Fate, Phase, type Ticked } from "@phalanx/client";
import { Orders } from "./orders.js";
import { RuleBook } from "./rule-book.js";
import { Selection } from "./selection.js";
import { LiveStage } from "./stage.js";
import { refusalText } from "./words.js";

/** What the backend tells the page. */
export interface Ticket {
  name: string;
  port: number;
  token: string;
  /** Only the host has any. */
  invitations: { seat: number; link: string }[];
}

/** The match as this player has it. Controls change it here, and the field and the panels draw what they find. */
export class Game {
  readonly book: RuleBook;
  readonly stage: LiveStage;
  readonly selection: Selection;
  readonly orders: Orders;
  /** There is one until tick 0, if the match begins with placing units. */
  deployment?: Deployment & { endsAtMs: number };
  /** The last thing that the player was refused. */
  notice?: { text: string; atMs: number };
  verifiedTicks = 0;
  desyncs = 0;
  isOver = false;
  private hasJoined = false;

  constructor(
    readonly client: Client,
    readonly ticket: Ticket,
  ) {
    this.book = new RuleBook(client);
    this.stage = new LiveStage(client, this.book);
    this.selection = new Selection(client, this.stage);
    this.orders = new Orders(this);
    client.on("deployment", (deployment) => this.takeDeployment(deployment));
    client.on("tick", (ticked) => this.takeTick(ticked));
    client.on("fate", (fate) => this.takeFate(fate));
    client.on("desync", () => this.desyncs++);
    void client.finished.then(() => {
      this.isOver = true;
      this.selection.choose([]);
    });
  }

  get hasTurns(): boolean {
    return this.stage.manifest.turns;
  }

  /** Whether the player has surrendered, and only watches its allies fight on. */
  get hasGivenUp(): boolean {
    return this.client.seats.some(({ number, hasConceded }) => number === this.client.seat && hasConceded);
  }

  get isPlaying(): boolean {
    return !this.isOver && this.client.seat !== 0 && !this.hasGivenUp;
  }

  /** Whether the player may still move units before the battle. */
  get isPlacing(): boolean {
    const { deployment, client } = this;
    return client.phase === Phase.DEPLOYING && deployment?.readySeats.includes(client.seat) === false;
  }

  tell(text: string): void {
    this.notice = { text, atMs: performance.now() };
  }

  advance(nowMs: number): void {
    this.stage.advance(nowMs, this.isOver);
    if (this.isPlaying) this.selection.refreshOptions(nowMs);
  }

  private takeDeployment(deployment: Deployment): void {
    this.deployment = { ...deployment, endsAtMs: performance.now() + deployment.timeLeftMs };
    this.stage.showDeployment(deployment);
  }

  private takeTick(ticked: Ticked): void {
    this.deployment = undefined;
    // The client hands over no tick that lacks the server's hash. Like it, this counts those after joining.
    if (this.hasJoined && ticked.origin !== "mended") this.verifiedTicks++;
    this.hasJoined = true;
    this.stage.showTick(ticked);
    this.selection.follow(ticked);
  }

  private takeFate(fate: Fate): void {
    this.selection.doubtOptions();
    if (fate.text !== "done" && fate.status !== "unrun") this.tell(refusalText(fate.text));
  }
}
