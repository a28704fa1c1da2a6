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

function deliver({ data }: { data?: unknown }, maxBytes: number, listener: SocketListener): void {
  if (typeof data === "string") return listener.rejected(badData("a text message"));
  const frame = new Uint8Array(data as ArrayBuffer);
  if (frame.length > maxBytes) listener.rejected(frameTooLarge(maxBytes));
  else listener.received([frame]);
}

/** The `ws` package stops an oversized message before it has come, and tells of that as an error. */
function reportError(
  event: { message?: string; error?: { code?: string } },
  maxBytes: number,
  listener: SocketListener,
) {
  // A browser does not tell a page the cause.
  if (event.error?.code !== "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH")
    listener.closed(event.message || "the WebSocket failed");
  else listener.rejected(frameTooLarge(maxBytes));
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
    socket.addEventListener("message", (event) => deliver(event, maxFrameBytes, listener));
    socket.addEventListener("close", () => listener.closed("the server closed the connection"));
    socket.addEventListener("error", (event) => reportError(event, maxFrameBytes, listener));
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
