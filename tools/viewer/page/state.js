// The battle's tables, and deltas applied to them as docs/state.md specifies. The program has held every
// tick against its hash before the page sees it.

/** @import { TableSchema } from "./types.js" */
import { lowerBound } from "./search.js";
import { Varints } from "./varints.js";

/** @param {Int32Array} list A place list. */
function expandPlaces(list) {
  let count = 0;
  for (let i = 0; i < list.length; i++) count += list[i] < 0 ? -list[i] : 1;
  const places = new Int32Array(count);
  for (let i = 0, cursor = 0, at = 0; i < list.length; i++) {
    if (list[i] > 0) cursor += list[i];
    for (let run = Math.max(-list[i], 1); run > 0; run--) places[at++] = cursor++;
  }
  return places;
}

export class Table {
  rows = 0;

  /** @param {TableSchema} schema */
  constructor(schema) {
    this.schema = schema;
    this.positions = new Map(schema.columns.map(({ name }, position) => [name, position]));
    /** @type {Int32Array[]} */
    this.cells = schema.columns.map(() => new Int32Array());
  }

  /**
   * It holds until the next delta. A column that the recording lacks reads as zeros.
   * @param {string} name
   */
  column(name) {
    return this.cells[this.positions.get(name) ?? -1] ?? new Int32Array(this.rows);
  }

  /**
   * The first row whose leading key is `key`, or -1.
   * @param {number} key
   */
  find(key) {
    const keys = this.cells[0] ?? [];
    const row = lowerBound(keys, key);
    return keys[row] === key ? row : -1;
  }

  /** @param {Varints} delta */
  apply(delta) {
    const predictions = delta.list();
    this.#remove(expandPlaces(delta.list()));
    this.#predict(predictions);
    this.#change(expandPlaces(delta.list()), delta.list());
    this.#insert(expandPlaces(delta.list()), expandPlaces(delta.list()), delta.list());
  }

  /** @param {Int32Array} rows */
  #remove(rows) {
    if (rows.length === 0) return;
    for (const cells of this.cells) {
      for (let i = 0; i < rows.length; i++) {
        const end = i + 1 < rows.length ? rows[i + 1] : this.rows;
        if (end > rows[i] + 1) cells.copyWithin(rows[i] - i, rows[i] + 1, end);
      }
    }
    this.resize(this.rows - rows.length);
  }

  /** @param {Int32Array} predictions For each, a column and the values before and after. */
  #predict(predictions) {
    for (let i = 0; i < predictions.length; i += 3) {
      const [column, before, after] = predictions.subarray(i, i + 3);
      const cells = this.cells[column];
      for (let row = cells.indexOf(before); row >= 0; row = cells.indexOf(before, row + 1))
        cells[row] = after;
    }
  }

  /** @param {Int32Array} places @param {Int32Array} amounts */
  #change(places, amounts) {
    for (let column = 0, i = 0; i < places.length; column++) {
      const cells = this.cells[column];
      const start = column * this.rows;
      for (; i < places.length && places[i] < start + this.rows; i++) cells[places[i] - start] += amounts[i];
    }
  }

  /** @param {Int32Array} rows @param {Int32Array} places @param {Int32Array} amounts */
  #insert(rows, places, amounts) {
    if (rows.length === 0) return;
    const before = this.rows;
    this.resize(before + rows.length);
    for (let column = 0, filled = 0; column < this.cells.length; column++) {
      const cells = this.cells[column];
      for (let i = rows.length - 1, end = before; end > 0 && i >= 0; end = rows[i] - i, i--) {
        if (end > rows[i] - i) cells.copyWithin(rows[i] + 1, rows[i] - i, end);
      }
      for (let i = 0, above = 0, place = column * rows.length; i < rows.length; i++, place++) {
        if (filled < places.length && places[filled] === place) above = (above + amounts[filled++]) | 0;
        cells[rows[i]] = above;
      }
    }
  }

  /**
   * New rows hold anything. A column keeps its memory, since fresh memory on every tick costs frames.
   * @param {number} rows
   */
  resize(rows) {
    this.rows = rows;
    this.cells = this.cells.map((old) => {
      if (old.buffer.byteLength >= rows * old.BYTES_PER_ELEMENT) return new Int32Array(old.buffer, 0, rows);
      const roomy = new Int32Array(Math.ceil(rows * 1.25));
      roomy.set(old);
      return roomy.subarray(0, rows);
    });
  }
}

export class State {
  /** @param {TableSchema[]} schemas */
  constructor(schemas) {
    this.tables = schemas.map((schema) => new Table(schema));
  }

  /**
   * A table that the recording lacks has no rows.
   * @param {string} name
   */
  table(name) {
    return this.tables.find(({ schema }) => schema.name === name) ?? new Table({ name, columns: [] });
  }

  clear() {
    for (const table of this.tables) table.resize(0);
  }

  /** @param {Uint8Array} bytes */
  apply(bytes) {
    for (const delta = new Varints(bytes); !delta.done;) this.tables[delta.next()].apply(delta);
  }
}
