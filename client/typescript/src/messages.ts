import { type DescMessage, fromBinary, ScalarType } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { Gatherer } from "./bytes.js";
import { badData } from "./failure.js";
import { FrameReader } from "./frames.js";
import { type ServerMessage, ServerMessageSchema } from "./protocol.js";
import { decompress } from "./zstd.js";

type Body = ServerMessage["body"];
export type Received = Exclude<Body, { case: "part" | "zstd" | undefined }> & { weightBytes: number };

const MAX_DEPTH = 100;
// Two bytes on the wire can become an object of a hundred, so a message's size alone does not bound its memory.
const OBJECT_WEIGHT_BYTES = 32;

function countObjects(schema: DescMessage, bytes: Uint8Array, depth: number): number {
  if (depth > MAX_DEPTH) throw new Error("it nests too deeply");
  const reader = new BinaryReader(bytes);
  let objects = 1;
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    const field = schema.fields.find((field) => field.number === number);
    const isDelimited = wireType === WireType.LengthDelimited;
    // The parser goes by a field's declared type, so it would read a mislabelled one otherwise than this does.
    const fits =
      !field ||
      (field.message ? isDelimited : field.fieldKind === "list" && isDelimited) ||
      (field.scalar !== undefined && wireType === wireTypeOf(field.scalar)) ||
      (field.enum !== undefined && wireType === WireType.Varint);
    if (!fits) throw new Error(`${schema.name}.${field.name} has the wrong wire type`);
    if (field?.message) objects += countObjects(field.message, reader.bytes(), depth + 1);
    else reader.skip(wireType, number);
    if (field?.fieldKind === "list" && field.scalar === ScalarType.STRING) objects++;
  }
  return objects;
}

function wireTypeOf(scalar: ScalarType): WireType {
  if (scalar === ScalarType.STRING || scalar === ScalarType.BYTES) return WireType.LengthDelimited;
  return scalar === ScalarType.FIXED64 ? WireType.Bit64 : WireType.Varint;
}

/** Turns a server's bytes into whole messages, and leaves out those of unknown kinds. */
export class MessageReader {
  private readonly frames: FrameReader;
  private parts?: Gatherer;

  constructor(private readonly maxMessageBytes: number) {
    this.frames = new FrameReader(maxMessageBytes);
  }

  *read(chunk: Uint8Array): Generator<Received> {
    for (const frame of this.frames.read(chunk)) {
      let body = this.parse(frame);
      if (body.case === "part") {
        const whole = this.addPart(Number(body.value.totalBytes), body.value.data);
        if (!whole) continue;
        body = this.parse(whole);
      } else if (this.parts) {
        throw badData("another message between the parts of one");
      }
      if (body.case === "zstd") body = this.parse(decompress(body.value, this.maxMessageBytes));
      if (body.case === "part" || body.case === "zstd") throw badData(`a nested ${body.case} message`);
      if (body.case !== undefined) yield body;
    }
  }

  private addPart(totalBytes: number, data: Uint8Array): Uint8Array | undefined {
    if (totalBytes > this.maxMessageBytes) throw badData(`a message of over ${this.maxMessageBytes} bytes`);
    this.parts ??= new Gatherer(totalBytes);
    if (totalBytes !== this.parts.totalBytes || data.length === 0 || data.length > this.parts.missingBytes) {
      throw badData("parts that do not add up");
    }
    const whole = this.parts.add(data);
    if (whole) this.parts = undefined;
    return whole;
  }

  private parse(bytes: Uint8Array): Body & { weightBytes: number } {
    try {
      const objectBytes = OBJECT_WEIGHT_BYTES * countObjects(ServerMessageSchema, bytes, 0);
      if (objectBytes > this.maxMessageBytes) throw new Error("it has too many members");
      const { body } = fromBinary(ServerMessageSchema, bytes, { readUnknownFields: false });
      return { ...body, weightBytes: bytes.length + objectBytes };
    } catch (error) {
      throw badData(`a message that does not parse: ${(error as Error).message}`);
    }
  }
}
