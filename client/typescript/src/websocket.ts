import { badData } from "./failure.js";
import { frameTooLarge } from "./frames.js";
import type { Socket, SocketListener } from "./platform.js";

/** What a browser's WebSocket and that of the `ws` package share. */
export interface WebSocketLike {
  binaryType: string;
  addEventListener(type: "open" | "close" | "error" | "message", listener: (event: object) => void): void;
  send(data: Uint8Array): void;
  close(): void;
  terminate?(): void;
}

function* framesIn({ data }: { data?: unknown }, maxBytes: number): Generator<Uint8Array> {
  if (typeof data === "string") throw badData("a text message");
  const frame = new Uint8Array(data as ArrayBuffer);
  if (frame.length > maxBytes) throw frameTooLarge(maxBytes);
  yield frame;
}

/** One binary message is one frame. */
export function openWebSocket(
  make: () => WebSocketLike,
  maxFrameBytes: number,
  listener: SocketListener,
): Socket {
  let socket: WebSocketLike | undefined;
  try {
    socket = make();
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => listener.opened());
    socket.addEventListener("message", (event) => listener.received(framesIn(event, maxFrameBytes)));
    socket.addEventListener("close", () => listener.closed("the server closed the connection"));
    // A browser does not tell a page the cause.
    socket.addEventListener("error", ({ message }: { message?: string }) =>
      listener.closed(message || "the WebSocket failed"),
    );
  } catch (error) {
    // A browser throws at an address that it will not try, such as ws:// from a page on https.
    queueMicrotask(() => listener.closed((error as Error).message));
  }
  return {
    send: (frames) => frames.forEach((frame) => socket?.send(frame)),
    end: () => socket?.close(),
    destroy: () => (socket?.terminate ? socket.terminate() : socket?.close()),
  };
}
