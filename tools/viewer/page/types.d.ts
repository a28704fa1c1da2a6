// What the program hands to the page, which tools/src/view writes, and what the drawing needs.

import type { State } from "./state.js";
import type { TerrainMap } from "./terrain-map.js";
import type { Traces } from "./traces.js";
import type { Words } from "./words.js";

export interface ColumnSchema {
  name: string;
  /** A name of the `ColumnType` message enum. */
  type: string;
}

export interface TableSchema {
  name: string;
  columns: ColumnSchema[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Cell {
  column: number;
  row: number;
}

/** Lengths and costs are in thousandths. The cells come apart from this, as a byte each. */
export interface MapLayout {
  grid: "square" | "hex";
  movement: "free" | "cells";
  steps: number;
  width: number;
  height: number;
  cellSize: number;
  rowHeight: number;
  origin: Point;
  /** `blocks` has a bit for each of `names.blocks`, `effect` is -1 for none, and `color` is any text. */
  terrains: { cost: number; blocks: number; effect: number; color: string }[];
}

/** An x and a y in whole lengths, or a column and a row. */
export type WrittenPlace = number[] | { cell: number[] };

/** As the scenario wrote it, in whole lengths. */
export interface Zone {
  name?: string;
  effect?: string;
  at?: WrittenPlace;
  radius?: number;
  from?: WrittenPlace;
  to?: WrittenPlace;
  team?: number;
  /** The program adds its times in ticks. A `duration` of 0 is for good, and an `every` of 0 is once. */
  ticks?: { after: number; duration: number; every: number };
}

/** One of the rules' lengths of time. */
export interface Span {
  inTurns: boolean;
}

/** How to read the times in the state, which may count ticks or turns. The lists are in the catalog's order. */
export interface Facts {
  effects: { duration: Span }[];
  abilities: { cooldown: Span; castTime: Span; channel: Span; recharge: Span }[];
  corpseTime: Span;
  firstTeam: number;
  turnEndsWithEnemy: boolean;
}

export interface Manifest {
  name: string;
  file: string;
  seed: string;
  revision: number;
  viewerRevision: number;
  hashesChecked: boolean;
  hasEvents: boolean;
  tickRate: number;
  turns: boolean;
  fog: boolean;
  /** The teams whose views can be had. */
  views: number[];
  privateAttributes: string[];
  stretchTicks: number;
  eventFields: string[];
  spanFields: string[];
  tables: TableSchema[];
  zones: Zone[];
  /** Null in real time, where every time counts ticks. */
  facts: Facts | null;
  map: MapLayout | null;
  /** By seat, the `name` in the `meta` that the backend gave it. */
  seatNames: Record<number, string | undefined>;
  /** The effects whose actions apply others. */
  applications?: { effect: string; applies: string[] }[];
  /** The unit types whose attacks are projectiles. */
  shooters: string[];
  /** The abilities whose projectiles fly straight, each with its width in whole lengths. */
  straightFlights: { ability: string; width: number }[];
  /** The catalog's lists and the simulation's enums, each in the order of its ids. */
  names: Record<string, string[]>;
}

/** The first of `count` things that happened close together. */
export interface Mark {
  kind: "death" | "command" | "refusal" | "desync";
  tick: number;
  unit: number;
  count: number;
}

export interface DesyncReport {
  tick: number;
  team?: unknown;
  seat?: unknown;
  /** The team whose view the client had, and whose ids the cells have. */
  view?: unknown;
  mode?: unknown;
  build?: unknown;
  cells: { table?: unknown; row?: unknown; column?: unknown; client?: unknown; server?: unknown }[];
}

export interface Overview {
  status: "reading" | "live" | "complete" | "cut" | "excerpt" | "faulty";
  first: number;
  last: number;
  /** How the match ended, such as "surrender"; empty until that is known. */
  reason: string;
  fault: { kind: string; message: string } | null;
  /** The ticks at which `health` was sampled. */
  ticks: number[];
  /** By team, in thousandths. */
  health: Record<string, number[]>;
  marks: Mark[];
  desyncs: { reports: DesyncReport[]; unreadable: string[] };
}

export interface Command {
  tick: number;
  kind: number;
  /** A seat, or 0 for the scenario or the server. */
  sender: number;
  unit: number;
  /** A group, in place of `unit`. */
  units: number[];
  queue: boolean;
  target: number;
  subject: number;
  x: number;
  y: number;
  verdict: number;
}

/** What a seat said after this tick. A message that is not printable text is written in hex. */
export interface Said {
  tick: number;
  seat: number;
  text: string;
  toAll: boolean;
}

export interface StretchHead {
  last: number;
  hashes: string[];
  commands: Command[];
  said: Said[];
  /** In a team's view: each unit that it has seen by the last tick, by id from 1. */
  met: [id: number, type: number, team: number, trueId: number][];
  /** In a team's view: by team, the health in sight on each tick. A list ends early where the rest is 0. */
  health: Record<string, number[] | undefined>;
  deltaBytes: number[];
  eventBytes: number;
  spanBytes: number;
}

/** Rows of integers, by column name. */
export type Columns = Record<string, Int32Array>;

/** All that the drawing reads. The viewer's `Session` is one, and so is the game's `LiveStage`. */
export interface Stage {
  readonly manifest: MatchManifest;
  readonly map: TerrainMap | null;
  readonly words: Words;
  /** Whose view it is, or 0 for everything. */
  readonly team: number;
  readonly state: State;
  readonly traces: Traces;
  readonly tick: number;
  /** How far the field has glided from the tick before to this one. */
  readonly glide: number;
  readonly playing: boolean;
  /** The selected unit, or 0. */
  readonly unit: number;
  /** Runs of ticks with their events, in order, which cover the last few ticks. */
  readonly loaded: readonly { events: Columns; first: number; last: number }[];
}

/** The part of a manifest that a running match has too. */
export type MatchManifest = Pick<
  Manifest,
  | "tickRate"
  | "turns"
  | "tables"
  | "zones"
  | "map"
  | "seatNames"
  | "shooters"
  | "straightFlights"
  | "names"
  | "applications"
> & { facts: Pick<Facts, "abilities"> | null };
