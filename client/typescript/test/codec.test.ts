import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { xxhash3 } from "hash-wasm";
import { delimit } from "../src/frames.js";
import * as wire from "../src/generated/wire.js";
import { formatHash } from "../src/hash.js";
import { create, fromBinary, type MessageType, toBinary } from "../src/protobuf.js";
import { decodeRules } from "../src/rules.js";
import { xxh3 } from "../src/xxh3.js";

const hex = (text: string) => Uint8Array.from(Buffer.from(text.replaceAll(" ", ""), "hex"));
const parse = <T extends object>(type: MessageType<T>, text: string) => fromBinary(type, hex(text)).message;

test("XXH3 agrees with the reference at every length to past three blocks, and on a long input", async () => {
  const longest = 100_003;
  const noise = createHash("shake256", { outputLength: 4 * longest }).digest();
  // All ones give the largest sums, where a double is least exact.
  for (const bytes of [noise, Buffer.alloc(noise.length), Buffer.alloc(noise.length, 0xff)]) {
    const words = Int32Array.from({ length: longest }, (_, i) => bytes.readInt32LE(4 * i));
    for (const length of [...Array(800).keys(), longest]) {
      const expected = await xxhash3(bytes.subarray(0, 4 * length));
      assert.equal(formatHash(xxh3(words.subarray(0, length))), expected, `${length} words`);
    }
  }
});

function checkBothWays<T extends object>(type: MessageType<T>, members: Partial<T>, bytes: string): void {
  const message = { ...type.blank(), ...members };
  assert.deepEqual(toBinary(type, message as never), hex(bytes));
  assert.deepEqual(parse(type, bytes), message);
}

test("each kind of field has protobuf's bytes", () => {
  checkBothWays(wire.CommandSchema, {}, "");
  checkBothWays(wire.CommandSchema, { unit: -1, x: -(2 ** 31) }, "18 ffffffffffffffffff01 30 ffffffff0f");
  checkBothWays(
    wire.CommandSchema,
    { arguments: [-1, 150], units: [300], queue: true },
    "42 03 01ac02 4a 02 ac02 50 01",
  );
  checkBothWays(
    wire.PingSchema,
    { stamp: 2n ** 64n - 1n, roundTripUs: 2 ** 32 - 1 },
    "08 ffffffffffffffffff01 18 ffffffff0f",
  );
  checkBothWays(wire.TickSchema, { hash: 0xf1020304050607f8n }, "09 f8070605040302f1");
  checkBothWays(
    wire.MetaSchema,
    { value: { case: "integer", value: -(2n ** 63n) } },
    "28 ffffffffffffffffff01",
  );
  checkBothWays(
    wire.MetaSchema,
    { key: "\ufeffé", value: { case: "flag", value: false } },
    "0a 05 efbbbfc3a9 38 00",
  );
  checkBothWays(wire.EventSchema, { effect: 0 }, "28 00");
  checkBothWays(wire.LabelSchema, { tags: ["", "a"] }, "12 00 12 01 61");
  checkBothWays(wire.ClientMessageSchema, { body: { case: "goodbye", value: {} } }, "42 00");
});

test("unknown fields are skipped, lists may be unpacked, and a message that comes twice is merged", () => {
  assert.deepEqual(parse(wire.PongSchema, "10 8001 19 0000000000000000 22 01 08 2d 00000000 08 07"), {
    stamp: 7n,
  });
  assert.deepEqual(parse(wire.CommandSchema, "48 01 4a 02 0203 48 04").units, [1, 2, 3, 4]);
  const { command } = parse(wire.JudgedCommandSchema, "0a 02 1805 0a 02 2006");
  assert.deepEqual(command, create(wire.CommandSchema, { unit: 5, target: 6 }));
});

test("damaged bytes do not parse", () => {
  for (const [bytes, fault] of [
    ["18 80", /cut short/],
    ["09 0102", /cut short/],
    ["12 01 10 01", /cut short/],
    ["12 ffffffff0f", /cut short/],
    ["18 8080808080808080808001", /does not end/],
    ["00 00", /number 0/],
    ["7b", /unknown wire type/],
    ["1a 00", /Tick.tick has the wrong wire type/],
  ] as const) {
    assert.throws(() => parse(wire.TickSchema, bytes), fault, bytes);
  }
});

test("messages nest 100 deep, and no deeper", () => {
  const nested = (depth: number) => {
    let bytes: Uint8Array = hex("");
    for (let level = depth; level > 0; level--)
      bytes = Buffer.concat([hex(level % 2 ? "1a" : "0a"), delimit(bytes)]);
    return bytes;
  };
  assert.equal(fromBinary(wire.MetaSchema, nested(100)).objects, 101);
  assert.throws(() => fromBinary(wire.MetaSchema, nested(101)), /nests too deeply/);
  assert.throws(() => fromBinary(wire.LabelSchema, hex("1200 1200 1200"), 3), /too many members/);
});

test("a number that does not fit its field is named", () => {
  for (const x of [0.5, 2 ** 31, NaN]) {
    assert.throws(() => toBinary(wire.CommandSchema, { x }), { message: `Command.x: ${x} is no sint32` });
  }
  assert.throws(() => toBinary(wire.PingSchema, { stamp: -1n }), RangeError);
});

test("a rules document gives plain values, and a damaged one is bad data", () => {
  const member = (value: string) =>
    `00 01000000 09000000 ${Buffer.from("__proto__").toString("hex")} ${value}`;
  const list = "01 04000000 02 01000000 61 03 feffffffffffffff 04 dc05000000000000 05 0100000000000000";
  const rules = decodeRules(hex(member(list)));
  assert.deepEqual(Object.entries(rules), [["__proto__", ["a", -2, 1.5, true]]]);
  assert.equal(Object.getPrototypeOf(rules), Object.prototype);
  assert.ok(decodeRules(hex(member(`${"01 01000000".repeat(31)} 01 00000000`))));
  for (const [bytes, message] of [
    [member(`${"01 01000000".repeat(32)} 01 00000000`), /nest too deeply/],
    [member("01 ffffffff"), /cut short/],
    [member("02 ffffffff"), /cut short/],
    [member("06"), /no known kind/],
    [`${member(list)} 00`, /bytes follow/],
    [list, /no table/],
  ] as const) {
    assert.throws(() => decodeRules(hex(bytes)), { code: "bad_data", message });
  }
});
