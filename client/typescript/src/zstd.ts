import { badData } from "./failure.js";

const MAGIC = 0xfd2fb528;

let decoder: { decode(frame: Uint8Array, sizeBytes: number): Uint8Array } | undefined;

/** Gives false if the decoder cannot be had, as on a page whose policy forbids WebAssembly. */
export async function loadZstd(): Promise<boolean> {
  if (decoder) return true;
  try {
    const { ZSTDDecoder } = await import("zstddec");
    const loading = new ZSTDDecoder();
    await loading.init();
    decoder = loading;
    return true;
  } catch {
    return false;
  }
}

const littleEndian = (bytes: Uint8Array) => bytes.reduceRight((value, byte) => 256 * value + byte, 0);

// The frame header of RFC 8878, read here so that the size is judged before anything is allocated.
function statedBytes(frame: Uint8Array): number {
  if (frame.length < 6 || littleEndian(frame.subarray(0, 4)) !== MAGIC) {
    throw badData("something other than a zstd frame");
  }
  const descriptor = frame[4];
  const singleSegment = (descriptor >> 5) & 1;
  const offset = 6 - singleSegment + [0, 1, 2, 4][descriptor & 3];
  const fieldBytes = [singleSegment, 2, 4, 8][descriptor >> 6];
  if (fieldBytes === 0 || offset + fieldBytes > frame.length) throw badData("a zstd frame with no size");
  return littleEndian(frame.subarray(offset, offset + fieldBytes)) + (fieldBytes === 2 ? 256 : 0);
}

export function decompress(frame: Uint8Array, maxBytes: number): Uint8Array {
  if (!decoder) throw badData("a zstd frame that nobody asked for");
  const sizeBytes = statedBytes(frame);
  if (sizeBytes > maxBytes) throw badData(`a zstd frame that holds over ${maxBytes} bytes`);
  // The decoder takes a size of 0 as leave to find the size by itself.
  if (sizeBytes === 0) throw badData("an empty zstd frame");
  const content = decoder.decode(frame, sizeBytes);
  if (content.length !== sizeBytes) throw badData("a damaged zstd frame");
  return content;
}
