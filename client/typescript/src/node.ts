// Node's sockets: TCP and WebSocket, each with or without TLS.

import { randomBytes } from "node:crypto";
import net from "node:net";
import tls from "node:tls";
import WebSocket from "ws";
import { delimit, FrameReader } from "./frames.js";
import type { Platform, Socket, SocketListener } from "./platform.js";
import { type Destination, formatUrl } from "./servers.js";
import { openWebSocket } from "./websocket.js";

type TlsOption = boolean | tls.ConnectionOptions | undefined;

function connect({ host, port, serverName }: Destination, secure: TlsOption): net.Socket {
  if (!secure) return net.connect({ host, port }).setNoDelay(true);
  const given = secure === true ? {} : secure;
  const name = given.servername || serverName;
  const check = given.checkServerIdentity ?? tls.checkServerIdentity;
  const options: tls.ConnectionOptions = {
    ...given,
    host,
    port,
    // SNI cannot hold an IP address, and without SNI Node would check the host that it connects to.
    servername: net.isIP(name) ? undefined : (given.servername ?? name),
    checkServerIdentity: (_host, certificate) => check(name, certificate),
  };
  return tls.connect(options).setNoDelay(true);
}

function openStream(socket: net.Socket, maxFrameBytes: number, listener: SocketListener): Socket {
  const reader = new FrameReader(maxFrameBytes);
  socket.once(socket instanceof tls.TLSSocket ? "secureConnect" : "connect", () => listener.opened());
  socket.on("data", (chunk: Buffer) => listener.received(reader.read(chunk)));
  socket.on("error", (error) => listener.closed(error.message || String((error as { code?: string }).code)));
  socket.on("close", () => listener.closed("the server closed the connection"));
  return {
    send: (frames) => socket.write(Buffer.concat(frames.map(delimit))),
    end: () => socket.end(),
    destroy: () => socket.destroy(),
  };
}

export const nodePlatform = (secure: TlsOption): Platform => ({
  open(destination, maxFrameBytes, listener) {
    if (!destination.webSocket) return openStream(connect(destination, secure), maxFrameBytes, listener);
    // Node's own WebSocket takes no TLS options and no limit on a message, and Node 18 and 20 have none.
    const options = {
      createConnection: () =>
        connect(destination, destination.webSocket?.scheme === "wss" && (secure || true)),
      maxPayload: maxFrameBytes,
      perMessageDeflate: false,
    };
    return openWebSocket(() => new WebSocket(formatUrl(destination), options), maxFrameBytes, listener);
  },
  randomId: () => randomBytes(8).readBigUInt64LE(),
});
