// The part of protobuf that Phalanx's messages use, driven by the tables in generated/wire.ts.

import { Reader, type Scalar, WireType, wireTypeOf, Writer } from "./scalars.js";

type Label = "repeated" | "optional" | "oneof";
type Row = [number: number, name: string, type: Scalar | MessageType<object>, label?: Label, oneof?: string];
type Members = Record<string, unknown>;

interface Choice {
  case?: string;
  value?: unknown;
}

interface Field {
  number: number;
  name: string;
  type: Row[2];
  wireType: WireType;
  label?: Label;
  /** The member that holds it, which is its oneof if it is in one. */
  member: string;
}

/** A message with any of its members left out, at any depth. */
export type Init<T> = T extends Uint8Array | bigint | boolean | number | string | undefined
  ? T
  : T extends readonly (infer Entry)[]
    ? readonly Init<Entry>[]
    : T extends { case: string; value: infer Value }
      ? { case: T["case"]; value: Init<Value> }
      : { [Key in keyof T]?: Init<T[Key]> };

/** `NoInfer<Init<T>>`, for compilers before 5.4 too. */
type Given<T> = [Init<T>][T extends unknown ? 0 : never];

const MAX_DEPTH = 100;

export class MessageType<T extends object> {
  private byNumber?: (Field | undefined)[];

  /** `rows` is a function, because a message may hold one that is defined after it. */
  constructor(
    readonly name: string,
    readonly blank: () => T,
    private readonly rows: () => Row[],
  ) {}

  /** By number, with holes. */
  get fields(): readonly (Field | undefined)[] {
    if (this.byNumber) return this.byNumber;
    this.byNumber = [];
    for (const [number, name, type, label, member = name] of this.rows()) {
      const wireType = typeof type === "string" ? wireTypeOf(type) : WireType.DELIMITED;
      this.byNumber[number] = { number, name, type, wireType, label, member };
    }
    return this.byNumber;
  }
}

function valueOf(message: Members, { name, label, member }: Field): unknown {
  if (label !== "oneof") return message[name] ?? undefined;
  const choice = message[member] as Choice | undefined;
  return choice?.case === name ? choice.value : undefined;
}

function store(message: Members, { name, label, member }: Field, value: unknown): void {
  if (label === "repeated") (message[name] as unknown[]).push(value);
  else message[member] = label === "oneof" ? { case: name, value } : value;
}

/** A message with defaults for what `init` leaves out. It shares no list with `init`. */
export function create<T extends object>(type: MessageType<T>, init?: Given<T>): T {
  const message = type.blank();
  for (const field of type.fields) {
    const given = field && init && valueOf(init as Members, field);
    if (!field || given === undefined) continue;
    for (const value of field.label === "repeated" ? (given as unknown[]) : [given]) {
      store(
        message as Members,
        field,
        typeof field.type === "string" ? value : create(field.type, value as object),
      );
    }
  }
  return message;
}

function writeField(writer: Writer, owner: string, field: Field, given: unknown): void {
  const { number, type, wireType, label } = field;
  const values = label === "repeated" ? (given as unknown[]) : [given];
  const write = (to: Writer, value: unknown) => {
    if (typeof type !== "string") to.delimited(toBinary(type, value as object));
    else if (!to.scalar(type, value))
      throw new RangeError(`${owner}.${field.name}: ${String(value)} is no ${type}`);
  };
  if (label === "repeated" && wireType !== WireType.DELIMITED && values.length > 0) {
    const packed = new Writer();
    for (const value of values) write(packed, value);
    writer.tag(number, WireType.DELIMITED).delimited(packed.finish());
  } else {
    for (const value of values) write(writer.tag(number, wireType), value);
  }
}

const isDefault = (value: unknown) =>
  value === 0 ||
  value === 0n ||
  value === false ||
  value === "" ||
  (value instanceof Uint8Array && !value.length);

/** Throws if a value does not fit its field. */
export function toBinary<T extends object>(type: MessageType<T>, message: Given<T>): Uint8Array {
  const writer = new Writer();
  for (const field of type.fields) {
    const value = field && valueOf(message as Members, field);
    if (field && value !== undefined && (field.label || !isDefault(value)))
      writeField(writer, type.name, field, value);
  }
  return writer.finish();
}

class Parser extends Reader {
  objects = 0;

  constructor(
    bytes: Uint8Array,
    private readonly maxObjects: number,
  ) {
    super(bytes);
  }

  message(type: MessageType<object>, message: Members, depth: number): void {
    if (depth > MAX_DEPTH) throw new Error("it nests too deeply");
    this.countObject();
    const { fields } = type;
    while (this.position < this.end) {
      const tag = this.varint();
      const wireType: WireType = tag & 7;
      const field = fields[tag >>> 3];
      if (tag >>> 3 === 0) throw new Error("a field has the number 0");
      if (!field) this.skip(wireType);
      else if (wireType === field.wireType) store(message, field, this.value(field, message, depth));
      else if (wireType === WireType.DELIMITED && field.label === "repeated") {
        this.packed(field.type as Scalar, message[field.name] as unknown[]);
      } else throw new Error(`${type.name}.${field.name} has the wrong wire type`);
    }
  }

  private value(field: Field, owner: Members, depth: number): unknown {
    const { type, label } = field;
    if (typeof type === "string") {
      if (label === "repeated" && field.wireType === WireType.DELIMITED) this.countObject();
      return this.scalar(type);
    }
    // Protobuf merges a message that comes twice.
    const message = (label === "repeated" ? undefined : valueOf(owner, field)) ?? type.blank();
    const outerEnd = this.enter();
    this.message(type, message as Members, depth + 1);
    this.end = outerEnd;
    return message;
  }

  private countObject(): void {
    if (++this.objects > this.maxObjects) throw new Error("it has too many members");
  }
}

/**
 * Leaves out unknown fields. `objects` counts the messages and the texts in lists, and it throws as soon as that
 * passes `maxObjects`. Bytes in the message are views of `bytes`.
 */
export function fromBinary<T extends object>(type: MessageType<T>, bytes: Uint8Array, maxObjects = Infinity) {
  const parser = new Parser(bytes, maxObjects);
  const message = type.blank();
  parser.message(type, message as Members, 0);
  return { message, objects: parser.objects };
}
