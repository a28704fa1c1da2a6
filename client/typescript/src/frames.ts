import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { Gatherer } from "./bytes.js";
import { badData } from "./failure.js";
import { ClientMessageSchema } from "./protocol.js";

export type Request = NonNullable<MessageInitShape<typeof ClientMessageSchema>["body"]>;

const MAX_REQUEST_BYTES = 256 * 1024;
const MAX_LENGTH_BYTES = 5;

/** Throws if a number does not fit its field, or if a server would refuse the frame for its size. */
export function encodeFrame(body: Request): Uint8Array {
  const message = toBinary(ClientMessageSchema, create(ClientMessageSchema, { body }));
  if (message.length > MAX_REQUEST_BYTES) {
    throw new RangeError(`the ${body.case} takes ${message.length} bytes, of at most ${MAX_REQUEST_BYTES}`);
  }
  return new BinaryWriter().bytes(message).finish();
}

/** Cuts a stream into frames. */
export class FrameReader {
  private length = 0;
  private lengthBytes = 0;
  private body?: Gatherer;

  constructor(private readonly maxFrameBytes: number) {}

  *read(chunk: Uint8Array): Generator<Uint8Array> {
    let offset = 0;
    while (offset < chunk.length) {
      this.body ??= this.readLength(chunk[offset++]);
      if (!this.body) continue;
      const piece = chunk.subarray(offset, offset + this.body.missingBytes);
      offset += piece.length;
      const frame = this.body.add(piece);
      if (!frame) return;
      this.body = undefined;
      yield frame;
    }
  }

  private readLength(byte: number): Gatherer | undefined {
    this.length += (byte & 0x7f) * 128 ** this.lengthBytes++;
    if (this.length > this.maxFrameBytes) throw badData(`a frame of over ${this.maxFrameBytes} bytes`);
    if (byte & 0x80) {
      if (this.lengthBytes === MAX_LENGTH_BYTES) throw badData("a frame whose length does not end");
      return undefined;
    }
    const body = new Gatherer(this.length);
    this.length = this.lengthBytes = 0;
    return body;
  }
}
