import type { Columns } from "./delta.js";
import { type Facts, readFacts } from "./facts.js";
import { badData } from "./failure.js";
import { BattleMap } from "./map.js";
import type { MetaTable } from "./meta.js";
import type { Catalog, TableSchema, Welcome } from "./protocol.js";
import { decodeRules } from "./rules.js";

const MAX_COLUMNS = 65_536;

// What the typed views read, so that a schema without it fails on joining and not in a game's own code.
const NEEDED_COLUMNS = {
  units: ["id", "type", "team", "x", "y", "target", "shield", "base.hp"],
  effects: ["holder", "effect", "uid", "source", "stacks", "flags", "ends_at"],
};
const NEEDED_SEAT_COLUMNS = {
  units: [...NEEDED_COLUMNS.units, "seat"],
  orders: ["unit", "kind", "target", "subject", "x", "y", "stage"],
};
const NEEDED_MAP_COLUMNS = {
  teams: ["id", "facing"],
  terrain_changes: ["row", "column", "terrain"],
  walkers: ["unit", "route", "leg", "flags"],
  waypoints: ["team", "route", "leg", "x", "y"],
};

interface Position {
  table: number;
  column: number;
}

/** A match's catalog, rules and schema, with its tables and columns by name. */
export class Layout {
  readonly catalog: Catalog;
  readonly map?: BattleMap;
  readonly tables: readonly TableSchema[];
  /** A server that takes the match over may replace them. */
  facts: Facts;
  private readonly encodedRules: Uint8Array;
  private decodedRules?: MetaTable;
  private readonly positions = new Map<string, Map<string, Position>>();

  constructor({ catalog, schema, facts, rules }: Welcome) {
    if (!catalog || !schema) throw badData("a welcome with no catalog or no schema");
    this.catalog = catalog;
    this.facts = readFacts({ catalog, facts });
    this.encodedRules = rules;
    this.map = catalog.map && new BattleMap(catalog.map, catalog);
    this.tables = schema.tables;
    if (this.tables.reduce((sum, { columns }) => sum + columns.length, 0) > MAX_COLUMNS) {
      throw badData(`a schema of over ${MAX_COLUMNS} columns`);
    }
    this.tables.forEach(({ name, keyColumns, columns }, table) => {
      if (keyColumns < 1 || keyColumns > columns.length) throw badData(`a table '${name}' with a bad key`);
      this.positions.set(name, new Map(columns.map(({ name }, column) => [name, { table, column }])));
    });
    for (const [table, columns] of Object.entries({
      ...NEEDED_COLUMNS,
      ...(this.find("seats", "id") && NEEDED_SEAT_COLUMNS),
      ...(this.map && NEEDED_MAP_COLUMNS),
    })) {
      const missing = columns.find((column) => !this.find(table, column));
      if (missing) throw badData(`a schema with no column '${missing}' in '${table}'`);
    }
  }

  get rules(): MetaTable {
    return (this.decodedRules ??= decodeRules(this.encodedRules));
  }

  find(table: string, column: string): Position | undefined {
    return this.positions.get(table)?.get(column);
  }

  emptyTables(): Columns[] {
    return this.tables.map(({ columns }) => columns.map(() => new Int32Array(0)));
  }
}
