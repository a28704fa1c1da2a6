/** @import { Columns, Manifest, StretchHead } from "./types.js" */
import { Varints } from "./varints.js";

/**
 * @param {Uint8Array} bytes Rows, one after another.
 * @param {string[]} fields
 * @returns {Columns}
 */
function readColumns(bytes, fields) {
  let numbers = 0;
  for (let i = 0; i < bytes.length; i++) if (bytes[i] < 128) numbers++;
  const rows = numbers / fields.length;
  const columns = fields.map(() => new Int32Array(rows));
  const reader = new Varints(bytes);
  for (let row = 0; row < rows; row++) {
    for (let field = 0; field < columns.length; field++) columns[field][row] = reader.next();
  }
  return Object.fromEntries(fields.map((field, i) => [field, columns[i]]));
}

/** Consecutive ticks that play without any others. tools/src/view/stretch.hpp has the encoding. */
export class Stretch {
  /** @param {Uint8Array} bytes @param {Manifest} manifest */
  constructor(bytes, manifest) {
    const reader = new Varints(bytes);
    /** @type {StretchHead} */
    const head = JSON.parse(new TextDecoder().decode(reader.block(reader.next())));
    this.first = head.last - head.hashes.length + 1;
    this.last = head.last;
    this.hashes = head.hashes;
    this.met = head.met;
    this.health = head.health;
    /** What seats and the scenario put in: commands and messages, by tick. */
    this.inputs = [...head.commands, ...head.said].sort((a, b) => a.tick - b.tick);
    this.deltas = head.deltaBytes.map((length) => reader.block(length).slice());
    this.events = readColumns(reader.block(head.eventBytes), manifest.eventFields);
    this.spans = readColumns(reader.block(head.spanBytes), manifest.spanFields);
    const held = [...this.deltas, ...Object.values(this.events), ...Object.values(this.spans)];
    this.memoryBytes = held.reduce((sum, array) => sum + array.byteLength, 0);
  }
}
