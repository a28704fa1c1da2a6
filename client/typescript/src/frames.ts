import { Gatherer } from "./bytes.js";
import { badData } from "./failure.js";
import { type Init, toBinary } from "./protobuf.js";
import { type ClientMessage, ClientMessageSchema } from "./protocol.js";
import { Writer } from "./scalars.js";

export type Request = Init<ClientMessage["body"]>;

const MAX_REQUEST_BYTES = 256 * 1024;
const MAX_LENGTH_BYTES = 5;

/** Throws if a number does not fit its field, or if a server would refuse the frame for its size. */
export function encodeFrame(body: Request): Uint8Array {
  const message = toBinary(ClientMessageSchema, { body });
  if (message.length > MAX_REQUEST_BYTES) {
    throw new RangeError(`the ${body.case} takes ${message.length} bytes, of at most ${MAX_REQUEST_BYTES}`);
  }
  return message;
}

/** Puts a frame's length before it, as a stream needs. */
export const delimit = (frame: Uint8Array): Uint8Array => new Writer().delimited(frame).finish();

export const frameTooLarge = (maxBytes: number) => badData(`a frame of over ${maxBytes} bytes`);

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
    if (this.length > this.maxFrameBytes) throw frameTooLarge(this.maxFrameBytes);
    if (byte & 0x80) {
      if (this.lengthBytes === MAX_LENGTH_BYTES) throw badData("a frame whose length does not end");
      return undefined;
    }
    const body = new Gatherer(this.length);
    this.length = this.lengthBytes = 0;
    return body;
  }
}
