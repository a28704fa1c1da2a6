import { ZSTDDecoder } from "zstddec";
import { badData } from "./failure.js";

const decoder = new ZSTDDecoder();
await decoder.init();

const MAGIC = 0xfd2fb528;

// The frame header of RFC 8878, read here so that the size is judged before anything is allocated.
function statedBytes(frame: Buffer): number {
  if (frame.length < 6 || frame.readUInt32LE(0) !== MAGIC) throw badData("something other than a zstd frame");
  const descriptor = frame[4];
  const singleSegment = (descriptor >> 5) & 1;
  const offset = 6 - singleSegment + [0, 1, 2, 4][descriptor & 3];
  const fieldBytes = [singleSegment, 2, 4, 8][descriptor >> 6];
  if (fieldBytes === 0 || offset + fieldBytes > frame.length) throw badData("a zstd frame with no size");
  if (fieldBytes === 8) return Number(frame.readBigUInt64LE(offset));
  return frame.readUIntLE(offset, fieldBytes) + (fieldBytes === 2 ? 256 : 0);
}

export function decompress(frame: Uint8Array, maxBytes: number): Uint8Array {
  const sizeBytes = statedBytes(Buffer.from(frame.buffer, frame.byteOffset, frame.length));
  if (sizeBytes > maxBytes) throw badData(`a zstd frame that holds over ${maxBytes} bytes`);
  // The decoder takes a size of 0 as leave to find the size by itself.
  if (sizeBytes === 0) throw badData("an empty zstd frame");
  const content = decoder.decode(frame, sizeBytes);
  if (content.length !== sizeBytes) throw badData("a damaged zstd frame");
  return content;
}
