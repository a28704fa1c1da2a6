import type { Client, CombatEvent, Deployment, Ticked } from "@phalanx/client";
import { State } from "viewer/state.js";
import { TerrainMap } from "viewer/terrain-map.js";
import { AFTERGLOW_TICKS, Traces } from "viewer/traces.js";
import type { Columns, MatchManifest, Stage } from "viewer/types.js";
import { Words } from "viewer/words.js";
import { manifestOf } from "./manifest.js";
import type { RuleBook } from "./rule-book.js";

const EVENT_FIELDS = ["kind", "source", "target", "subject", "amount", "raw", "reacted"] as const;

function columnsOf(tick: number, events: readonly CombatEvent[]): Columns {
  const columns: Columns = { tick: new Int32Array(events.length).fill(tick) };
  for (const name of EVENT_FIELDS) columns[name] = Int32Array.from(events, (event) => event[name]);
  return columns;
}

/** Hands the client's verified states to the viewer's drawing. */
export class LiveStage implements Stage {
  readonly manifest: MatchManifest;
  readonly map: TerrainMap | null;
  readonly words: Words;
  readonly team: number;
  readonly state: State;
  readonly traces: Traces;
  readonly playing = true;
  tick = 0;
  glide = 1;
  unit = 0;
  loaded: Stage["loaded"] = [];
  private tickCameAtMs = 0;

  constructor(
    private readonly client: Client,
    private readonly book: RuleBook,
  ) {
    this.manifest = manifestOf(client, book);
    this.map = this.manifest.map && client.map ? new TerrainMap(this.manifest.map, client.map.cells) : null;
    this.team = client.view;
    this.words = new Words(this.manifest, this.map, this.team);
    this.state = new State(this.manifest.tables);
    this.traces = new Traces(this.manifest, this.state, this.team);
  }

  showTick({ state, events, origin }: Ticked): void {
    if (origin !== "snapshot") this.traces.remember();
    // The client never writes to a state again, so its columns need no copy.
    this.state.tables.forEach((table, i) => {
      table.cells = [...state.tables[i]];
      table.rows = table.cells[0].length;
    });
    this.words.learnRoster(this.state, { forgets: true });
    this.map?.takeChanges(this.state.table("terrain_changes"));
    this.moveTo(state.tick, events);
  }

  /** There is no state yet, so the units that are being placed are drawn from a table of their own. */
  showDeployment({ units, alliedUnits }: Deployment): void {
    const { team, seat } = this.client;
    const placed = [...units, ...alliedUnits].sort((a, b) => a.unit - b.unit);
    const own = new Set(units);
    const cellOf: Record<string, ((each: (typeof placed)[number]) => number) | undefined> = {
      id: ({ unit }) => unit,
      type: ({ type }) => type,
      x: ({ x }) => x,
      y: ({ y }) => y,
      team: () => team,
      allegiance: () => team,
      seat: (each) => (own.has(each) ? seat : 0),
      "value.radius": ({ type }) => (this.book.unitTypes[type].number("radius") ?? 0.5) * 1000,
    };
    const table = this.state.table("units");
    table.cells = table.schema.columns.map(({ name }) => Int32Array.from(placed, cellOf[name] ?? (() => 0)));
    table.rows = placed.length;
  }

  /** Once the match is over no tick comes, so the stage goes on alone until the last blows have faded. */
  advance(nowMs: number, isOver: boolean): void {
    this.glide = Math.min(Math.max(((nowMs - this.tickCameAtMs) * this.manifest.tickRate) / 1000, 0), 1);
    if (!isOver || this.glide < 1 || this.tick > (this.client.state?.tick ?? 0) + AFTERGLOW_TICKS) return;
    this.traces.remember();
    this.moveTo(this.tick + 1, []);
    this.glide = 0;
  }

  private moveTo(tick: number, events: readonly CombatEvent[]): void {
    const columns = columnsOf(tick, events);
    this.tick = tick;
    this.tickCameAtMs = performance.now();
    this.loaded = [
      ...this.loaded.filter(({ last }) => last > tick - AFTERGLOW_TICKS && last < tick),
      { events: columns, first: tick, last: tick },
    ];
    this.traces.take(tick, columns);
    this.traces.fade(tick);
  }
}
