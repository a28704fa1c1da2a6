// All that differs between Node and a browser.

import type { Failure } from "./failure.js";
import type { Destination } from "./servers.js";

export type Timer = ReturnType<typeof setTimeout>;

/** A socket calls none of these before its opener has returned. */
export interface SocketListener {
  /** With TLS this waits for the certificate's check, since the hello may hold a token. */
  opened(): void;
  /** Bytes have come. Going through the frames that they complete throws a `Failure` at a bad one. */
  received(frames: Iterable<Uint8Array>): void;
  /** The server has sent what cannot be a frame. */
  rejected(failure: Failure): void;
  /** It may be called more than once. */
  closed(why: string): void;
}

export interface Socket {
  send(frames: readonly Uint8Array[]): void;
  /** Closes after what has been sent. */
  end(): void;
  destroy(): void;
}

export interface Platform {
  open(destination: Destination, maxFrameBytes: number, listener: SocketListener): Socket;
  randomId(): bigint;
}
