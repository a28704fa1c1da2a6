import { Gatherer } from "./bytes.js";
import { badData } from "./failure.js";
import { plainWelcome } from "./meta.js";
import { fromBinary } from "./protobuf.js";
import { type ServerMessage, ServerMessageSchema, type Welcome } from "./protocol.js";
import { decompress } from "./zstd.js";

type Body = ServerMessage["body"];
export type Received = { weightBytes: number } & (
  Exclude<Body, { case: "part" | "zstd" | "welcome" | undefined }> | { case: "welcome"; value: Welcome }
);

// Two bytes on the wire can become an object of a hundred, so a message's size alone does not bound its memory.
const OBJECT_WEIGHT_BYTES = 32;

/** Turns a server's frames into whole messages, and leaves out those of unknown kinds. */
export class MessageReader {
  private parts?: Gatherer;

  constructor(private readonly maxMessageBytes: number) {}

  *read(frames: Iterable<Uint8Array>): Generator<Received> {
    for (const frame of frames) {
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
      if (body.case === "welcome") yield { ...body, value: plainWelcome(body.value) };
      else if (body.case !== undefined) yield body;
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
      const { message, objects } = fromBinary(
        ServerMessageSchema,
        bytes,
        this.maxMessageBytes / OBJECT_WEIGHT_BYTES,
      );
      return { ...message.body, weightBytes: bytes.length + OBJECT_WEIGHT_BYTES * objects };
    } catch (error) {
      throw badData(`a message that does not parse: ${(error as Error).message}`);
    }
  }
}
