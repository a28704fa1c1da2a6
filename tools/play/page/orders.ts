import { type AbilityInfo, CommandKind, type Corpse, type Order, Verdict } from "@phalanx/client";
import { sideOf } from "viewer/lives.js";
import type { Point } from "viewer/types.js";
import type { Game } from "./game.js";
import { capitalized } from "./words.js";

/** What lies under the pointer: a point in thousandths, and a unit or 0. */
export interface Spot extends Point {
  unit: number;
  /** One of the dead that are offered as targets. */
  corpse?: number;
}

/** An order that waits for the player to click where it goes. */
export type Aim = "attack" | AbilityInfo;

/** Turns what the player does into commands for the selected units. The server judges every one. */
export class Orders {
  /** Where the last order went, for a mark on the ground. */
  mark?: Point & { isHostile: boolean; atMs: number };
  private aimed?: { aim: Aim; units: readonly number[] };

  constructor(private readonly game: Game) {}

  /** It lapses when the selection changes. */
  get aim(): Aim | undefined {
    return this.aimed?.units[0] === this.game.selection.lead ? this.aimed.aim : undefined;
  }

  set aim(aim: Aim | undefined) {
    this.aimed = aim && { aim, units: this.game.selection.units };
  }

  allows(kind: CommandKind): boolean {
    return this.game.isPlaying && this.game.book.facts.playerCommands.includes(kind);
  }

  isEnemy(unit: number): boolean {
    return unit !== 0 && sideOf(this.game.stage, unit) !== this.game.client.team;
  }

  /** The cost in action points of a move to this point in this turn, if the server has offered it. */
  costOfMove(point: Point): number | undefined {
    const cell = this.game.stage.map?.cellAt(point);
    const cells = this.game.selection.options?.move?.cells;
    return cells?.find(({ column, row }) => column === cell?.column && row === cell.row)?.ap;
  }

  /** Whether a plain click here gives an order, as it does in turns on whatever is lit. */
  isOffered(spot: Spot): boolean {
    const { selection, hasTurns, client } = this.game;
    if (!hasTurns || selection.units.length !== 1) return false;
    const { attack, move } = selection.options ?? {};
    if (spot.unit !== 0) return attack?.targets.includes(spot.unit) ?? false;
    const lead = client.state?.unit(selection.lead);
    if (!lead || move?.verdict !== Verdict.DONE) return false;
    const gap = Math.hypot(spot.x - lead.xThousandths, spot.y - lead.yThousandths);
    return this.costOfMove(spot) !== undefined || gap < move.distance;
  }

  /** The dead on whom the ability that is being aimed may be cast. */
  get offeredCorpses(): Corpse[] {
    const { client } = this.game;
    const targets = new Set(this.offeredTargets);
    return targets.size > 0 ? (client.state?.corpses.filter(({ unit }) => targets.has(unit)) ?? []) : [];
  }

  /** Those on whom the ability that is being aimed may be cast. */
  get offeredTargets(): readonly number[] {
    const { aim } = this;
    if (typeof aim !== "object" || aim.aim !== "unit") return [];
    return this.game.selection.options?.abilities.find(({ ability }) => ability === aim.id)?.targets ?? [];
  }

  /** Attacks an enemy, and goes to anything else. */
  orderAt(spot: Spot, queue: boolean): void {
    if (this.game.deployment) void this.place(spot);
    else if (this.isEnemy(spot.unit)) this.send({ kind: CommandKind.ATTACK, target: spot.unit, queue }, spot);
    else this.send({ kind: CommandKind.MOVE, x: spot.x, y: spot.y, queue }, spot);
  }

  finishAim(aim: Aim, spot: Spot, queue: boolean): void {
    const { x, y, unit, corpse } = spot;
    const target = corpse !== undefined && !this.offeredTargets.includes(unit) ? corpse : unit;
    if (aim === "attack" && !this.isEnemy(target) && !this.game.hasTurns) {
      this.send({ kind: CommandKind.ATTACK_MOVE, x, y, queue }, spot);
    } else if (aim !== "attack" && aim.aim === "point") {
      this.sendToLead({ kind: CommandKind.CAST_AT, subject: aim.id, x, y, queue });
    } else if (target === 0) {
      return this.game.tell("Choose a unit");
    } else if (aim === "attack") {
      this.send({ kind: CommandKind.ATTACK, target, queue }, spot);
    } else {
      this.sendToLead({ kind: CommandKind.CAST, subject: aim.id, target, queue });
    }
    this.aim = undefined;
  }

  cast(ability: AbilityInfo): void {
    if (ability.aim === "self") this.sendToLead({ kind: CommandKind.CAST, subject: ability.id });
    else this.aim = this.aim === ability ? undefined : ability;
  }

  useItem(kind: CommandKind, item: number): void {
    this.sendToLead({ kind, subject: item });
  }

  stop(): void {
    this.send({ kind: CommandKind.STOP });
  }

  /** Says that the player is ready, or ends the turn. */
  finish(): void {
    const { client, isPlacing } = this.game;
    this.aim = undefined;
    if (isPlacing) void client.ready();
    else if (client.isMyTurn) void client.send({ kind: CommandKind.END_TURN });
  }

  /** The selected units keep their shape, and one unit changes places with another that it is put on. */
  async place({ x, y, unit: under }: Spot): Promise<void> {
    const { deployment, selection, client, isPlacing } = this.game;
    const placed = new Map(deployment?.units.map((each) => [each.unit, each]));
    const [lead, other] = [placed.get(selection.lead), placed.get(under)];
    if (!isPlacing || !lead || other === lead) return;
    const places =
      other && selection.units.length === 1
        ? [
            { ...other, unit: lead.unit },
            { ...lead, unit: other.unit },
          ]
        : selection.units.map((unit) => {
            const from = placed.get(unit) ?? lead;
            return { unit, x: from.x + x - lead.x, y: from.y + y - lead.y };
          });
    const answer = await client.place(places);
    if (answer.status === "refused") this.game.tell(capitalized(answer.message));
  }

  private sendToLead(order: Order): void {
    if (this.game.selection.lead !== 0)
      void this.game.client.send({ ...order, unit: this.game.selection.lead });
  }

  private send(order: Order, spot?: Spot): void {
    const { client, selection } = this.game;
    const most = client.welcome!.maxGroupUnits;
    if (selection.units.length === 1) this.sendToLead(order);
    else
      for (let first = 0; first < selection.units.length; first += most)
        void client.send({ ...order, units: selection.units.slice(first, first + most) });
    if (spot && selection.units.length > 0)
      this.mark = {
        x: spot.x,
        y: spot.y,
        isHostile: order.kind !== CommandKind.MOVE,
        atMs: performance.now(),
      };
  }
}
