import { type Client, EventKind, type Ticked, type UnitOptions } from "@phalanx/client";
import type { LiveStage } from "./stage.js";

/** In real time, what a unit may do changes by itself, so the server is asked this often. */
const ASK_EVERY_MS = 250;
const ASK_AT_MOST_EVERY_MS = 80;

/** The units that the player has chosen, and what the server says that the first of them may do. */
export class Selection {
  /** These are the player's own. */
  units: readonly number[] = [];
  /** Any other unit that the player is looking at, or 0. */
  inspected = 0;
  options?: UnitOptions;
  private areOptionsStale = false;
  private isAsking = false;
  private askedAtMs = 0;

  constructor(
    private readonly client: Client,
    private readonly stage: LiveStage,
  ) {}

  /** The unit whose abilities and items are on offer, or 0. */
  get lead(): number {
    return this.units[0] ?? 0;
  }

  /** The units that take the player's orders. */
  get army(): number[] {
    const units = this.stage.state.table("units");
    const seats = units.column("seat");
    return Array.from(units.column("id")).filter(
      (_, row) => seats[row] !== 0 && seats[row] === this.client.seat,
    );
  }

  isOwn(unit: number): boolean {
    const units = this.stage.state.table("units");
    return this.client.seat !== 0 && units.column("seat")[units.find(unit)] === this.client.seat;
  }

  choose(units: readonly number[]): void {
    if (units[0] !== this.units[0]) this.options = undefined;
    this.units = units;
    this.inspected = 0;
    this.stage.unit = units.length === 1 && !this.stage.manifest.turns ? units[0] : 0;
    this.doubtOptions();
  }

  /** Selects one of the player's own units, or with `adds` puts it in or out. Any other is only looked at. */
  pick(unit: number, adds = false): void {
    if (!this.isOwn(unit)) this.inspected = unit;
    else if (!adds) this.choose([unit]);
    else if (this.units.includes(unit)) this.choose(this.units.filter((each) => each !== unit));
    else this.choose([...this.units, unit]);
  }

  chooseNext(): void {
    const { army } = this;
    if (army.length > 0) this.choose([army[(army.indexOf(this.lead) + 1) % army.length]]);
  }

  /** Lets go of the units that have gone, and takes up one where the player would have no other choice. */
  follow({ state, events, commands, origin }: Ticked): void {
    const kept = this.units.filter((unit) => this.isOwn(unit));
    if (kept.length < this.units.length) this.choose(kept);
    if (this.stage.state.table("units").find(this.inspected) < 0) this.inspected = 0;
    const isNew = (...kinds: EventKind[]) =>
      origin === "snapshot" || events.some(({ kind }) => kinds.includes(kind));

    if (!state.catalog.turns) {
      if (kept.length === 0 && isNew(EventKind.RISE) && this.army.length === 1) this.chooseNext();
      return;
    }
    if (origin === "snapshot" || events.length + commands.length > 0) this.doubtOptions();
    if (!isNew(EventKind.TURN) || !this.client.isMyTurn) return;
    if (state.activeUnit !== 0) this.choose([state.activeUnit]);
    else if (kept.length === 0) this.chooseNext();
  }

  doubtOptions(): void {
    this.areOptionsStale = true;
  }

  refreshOptions(nowMs: number): void {
    const waitMs = this.areOptionsStale
      ? ASK_AT_MOST_EVERY_MS
      : this.stage.manifest.turns
        ? Infinity
        : ASK_EVERY_MS;
    const unit = this.lead;
    if (unit === 0 || !this.client.state || this.isAsking || nowMs - this.askedAtMs < waitMs) return;
    this.isAsking = true;
    this.areOptionsStale = false;
    this.askedAtMs = nowMs;
    void this.client.optionsOf(unit).then((options) => {
      this.isAsking = false;
      if (options && unit === this.lead) this.options = options;
      else this.doubtOptions();
    });
  }
}
