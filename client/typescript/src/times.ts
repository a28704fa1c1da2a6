// How long is left. The state has only the end of a time, and the rules say whether that counts ticks or turns.

import type { Span, TimeLeft } from "./facts.js";
import type { Layout } from "./layout.js";
import type { MetaTable } from "./meta.js";
import { NEVER, type Reader } from "./rows.js";
import type { State } from "./state.js";

const KEYS = {
  cooldown: "cooldown",
  castTime: "cast_time",
  channel: "channel",
  recharge: "recharge",
} as const;

export class Times {
  constructor(
    private readonly state: State,
    private readonly layout: Layout,
  ) {}

  /** Of a row of `effects`. */
  ofEffect(cell: Reader): TimeLeft | undefined {
    const isInField = (cell("flags") & 4) !== 0;
    if (isInField || cell("ends_at") === NEVER) return undefined;
    const info = this.layout.facts.effects[cell("effect")];
    const name = this.layout.catalog.effects[cell("effect")]?.name;
    const inTurns = info ? isInTurns(info.duration) : this.isWrittenInTurns("effect", name, "duration");
    return this.until(cell("ends_at"), inTurns, cell("holder"));
  }

  /** Of a row of `casts`. */
  ofCast(cell: Reader): TimeLeft {
    return this.ofAbility(cell, "ends_at", cell("next_pulse_at") === 0 ? "castTime" : "channel");
  }

  /** Of a row of `cooldowns`. An ability with no charge left also waits for the next. */
  ofCooldown(cell: Reader): Span {
    const isSpent = cell("charges") === 0 && cell("recharged_at") !== 0;
    if (cell("ready_at") === NEVER || (isSpent && cell("recharged_at") === NEVER)) return "permanent";
    const waits = [this.ofAbility(cell, "ready_at", "cooldown")];
    if (isSpent) waits.push(this.ofAbility(cell, "recharged_at", "recharge"));
    // A turn counts as longer than any number of ticks.
    const longestFirst = (a: TimeLeft, b: TimeLeft) =>
      Number(b.inTurns) - Number(a.inTurns) || b.count - a.count;
    return waits.filter(({ count }) => count > 0).sort(longestFirst)[0];
  }

  /** Which of the team's turns the present one is. */
  turnNumber(team: number, turnsEnded: number): number {
    const settings = this.layout.rules.rules as MetaTable | undefined;
    if (settings?.turn_end !== "enemy" || settings.turn_order !== undefined) return turnsEnded + 1;
    // With that setting the count rises as each turn begins, but for the battle's first.
    const teams = this.state.column("teams", "id");
    const opener = teams.find((id) => id >= Number(settings.first_team ?? 1)) ?? teams[0];
    return turnsEnded + Number(team === opener);
  }

  private ofAbility(cell: Reader, column: string, time: keyof typeof KEYS): TimeLeft {
    const info = this.layout.facts.abilities[cell("ability")];
    const name = this.layout.catalog.abilities[cell("ability")]?.name;
    const inTurns = info ? isInTurns(info[time]) : this.isWrittenInTurns("ability", name, KEYS[time]);
    return this.until(cell(column), inTurns, cell("unit"));
  }

  private until(end: number, inTurns: boolean, unit: number): TimeLeft {
    return { count: Math.max(0, end - (inTurns ? this.state.turnsEnded(unit) : this.state.tick)), inTurns };
  }

  /** For a server that sends no facts. */
  private isWrittenInTurns(kind: string, name: string, key: string): boolean {
    if (!this.layout.catalog.turns) return false;
    const definition = (this.layout.rules[kind] as MetaTable | undefined)?.[name] as MetaTable | undefined;
    const written = definition?.[key];
    return typeof written === "string" && /turn|step/.test(written);
  }
}

const isInTurns = (span: Span) => typeof span === "object" && span.inTurns;
