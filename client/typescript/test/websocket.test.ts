import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";
import WebSocket, { WebSocketServer } from "ws";
import { Client as PageClient } from "../src/browser.js";
import { FrameReader } from "../src/frames.js";
import { Client, type ClientOptions, CommandKind, Reason } from "../src/index.js";
import { fromBinary } from "../src/protobuf.js";
import { type ClientMessage, ClientMessageSchema } from "../src/protocol.js";
import { end, frame, refusal, snapshot, tick, welcome } from "./mock.js";
import { certificate, collect, connect, defer, drill, next, serve, TIMED } from "./served.js";

type Answer = (asked: ClientMessage["body"], socket: WebSocket) => Uint8Array[] | void;

const WHOLE = [welcome(), snapshot(0), tick(1), end(1)];
const WS = ["--listen-ws", "127.0.0.1:0"];
const onHello =
  (frames: Uint8Array[]): Answer =>
  (asked) =>
    asked.case === "hello" ? frames : undefined;

// The browser's entry finds these in place of a browser's.
Object.assign(globalThis, { WebSocket }, "crypto" in globalThis ? {} : { crypto: webcrypto });

/** A server that answers each request with the frames that `answer` gives, and notes each path that is asked for. */
async function mock(t: TestContext, answer: Answer, files?: { key: string; cert: string }) {
  const server = files
    ? https.createServer({ key: readFileSync(files.key), cert: readFileSync(files.cert) })
    : http.createServer();
  const paths: unknown[] = [];
  const sockets = new WebSocketServer({ server }).on("connection", (socket, { url }) => {
    paths.push(url);
    socket.on("error", () => {});
    socket.on("message", (request: Buffer) => {
      const frames = answer(fromBinary(ClientMessageSchema, request).message.body, socket) ?? [];
      for (const message of new FrameReader(Infinity).read(Buffer.concat(frames))) socket.send(message);
    });
  });
  defer(t, () => (server.close(), sockets.clients.forEach((socket) => socket.terminate())));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { paths, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function join(t: TestContext, url: string, options: ClientOptions = {}): Client {
  const client = new Client({ url, ...options });
  defer(t, () => client.leave());
  return client;
}

test("a WebSocket client and a TCP client play through a kill of the server", TIMED, async (t) => {
  const scenario = drill(t, 150);
  const flags = ["--speed", "4", "--wait-for", "2"];
  const first = await serve(t, scenario, [...flags, ...WS]);
  const clients = [
    join(t, `ws://${first.webSocket}`, { seat: 1, corruptAt: 5 }),
    connect(t, first.port, { seat: 2 }),
  ];
  const [links, desyncs] = [collect(clients[0], "link"), collect(clients[0], "desync")];
  await next(clients[0], "desync");
  assert.equal((await clients[0].send({ kind: CommandKind.STOP, unit: 1 })).text, "done");
  await first.stop("SIGKILL");
  const same = ["--listen", `127.0.0.1:${first.port}`, "--listen-ws", first.webSocket, "--once"];
  const second = await serve(t, scenario, [...flags, ...same], first.folder);
  assert.equal((await clients[0].send({ kind: CommandKind.STOP, unit: 2 })).text, "done");
  for (const client of clients) assert.ok((await client.finished).endVerified);
  assert.deepEqual(links, ["reconnecting", "online"]);
  assert.equal(desyncs[0].cells[0].column, "base.hp");
  // Without both goodbyes it would wait for longer than this test may take.
  assert.deepEqual(await second.exited, [0, null]);
});

test("wss checks the server's certificate", TIMED, async (t) => {
  const { key, cert } = certificate(t, "IP:127.0.0.1");
  const flags = ["--speed", "20", "--wait-for", "1", "--tls-cert", cert, "--tls-key", key, ...WS];
  const url = `wss://${(await serve(t, drill(t, 30), flags)).webSocket}`;
  assert.match((await join(t, url).finished).failure!.message, /self.signed/);
  assert.ok((await join(t, url, { tls: { ca: readFileSync(cert) } }).finished).endVerified);
});

test("other addresses and redirects keep the url's scheme and path", TIMED, async (t) => {
  const files = certificate(t, "IP:127.0.0.1");
  const last = await mock(t, onHello(WHOLE), files);
  const plain = await mock(t, onHello(WHOLE));
  const redirects = [`ws://${plain.address}`, plain.address, last.address];
  const second = await mock(t, () => [refusal(Reason.SUSPENDED, true, redirects.shift())], files);
  const first = await mock(t, onHello([refusal(Reason.UNKNOWN_MATCH)]), files);
  const options = { otherAddresses: [second.address], tls: { ca: readFileSync(files.cert) } };
  const client = join(t, `wss://${first.address}/battle?a=1`, options);
  assert.ok((await client.finished).endVerified);
  assert.deepEqual([client.address, last.paths, plain.paths], [last.address, ["/battle?a=1"], []]);
});

test("options that contradict each other throw", () => {
  const url = "wss://127.0.0.1:1";
  for (const [options, fault] of [
    [{}, /either a url, or a host and a port/],
    [{ url, port: 1 }, /either a url/],
    [{ url: "127.0.0.1:1" }, /is not a WebSocket's/],
    [{ url: "https://127.0.0.1:1" }, /is not a WebSocket's/],
    [{ url: " WS://127.0.0.1:1", tls: true }, /must begin with wss/],
    [{ url, otherAddresses: ["ws://127.0.0.1:2"] }, /begins with wss/],
    [{ host: "127.0.0.1", port: 1, otherAddresses: [url] }, /is not HOST:PORT/],
  ] as const) {
    assert.throws(() => new Client(options), fault);
  }
  assert.throws(() => new PageClient({ host: "127.0.0.1", port: 1 } as never), /cannot open TCP/);
});

for (const [entry, Entry] of [
  ["Node", Client],
  ["a browser", PageClient],
] as const) {
  test(`in ${entry}, a text message and an oversized one are bad data`, TIMED, async (t) => {
    for (const [sent, fault] of [
      ["hello", /a text message/],
      [Buffer.alloc(1001), /over 1000 bytes/],
    ] as const) {
      const { address } = await mock(t, (_, socket) => socket.send(sent));
      const { failure } = await new Entry({ url: `ws://${address}`, maxMessageBytes: 1000 }).finished;
      assert.equal(failure?.code, "bad_data");
      assert.match(failure.message, fault);
    }
  });
}

test("a browser's client has on, once and off", TIMED, async (t) => {
  const client = new PageClient({ url: `ws://${(await mock(t, onHello(WHOLE))).address}` });
  const heard: string[] = [];
  const dropped = () => heard.push("dropped");
  client.once("tick", ({ state }) => heard.push(`once ${state.tick}`));
  client.on("tick", ({ state }) => heard.push(`on ${state.tick}`));
  client.on("tick", dropped).off("tick", dropped);
  assert.ok((await client.finished).endVerified);
  assert.deepEqual(heard, ["once 0", "on 0", "on 1"]);
});

test("a WebSocket that a browser will not open is a failure", TIMED, async (t) => {
  const refuse = function () {
    throw new Error("insecure");
  };
  Object.assign(globalThis, { WebSocket: refuse });
  defer(t, () => Object.assign(globalThis, { WebSocket }));
  const { failure } = await new PageClient({ url: "ws://127.0.0.1:1" }).finished;
  assert.deepEqual([failure?.code, failure?.message], ["no_connection", "insecure"]);
});

test("pings go on in a hidden tab, where a timer that timers have set does not fire", TIMED, async (t) => {
  let pings = 0;
  const { address } = await mock(t, (asked) => {
    if (asked.case === "hello") return [welcome({ idleTimeoutMs: 400 }), snapshot(0)];
    if (asked.case !== "ping") return undefined;
    return ++pings < 8 ? [frame({ case: "pong", value: asked.value })] : [end(0)];
  });
  const { setTimeout } = globalThis;
  let depth = 0;
  const throttled = (action: () => void, delayMs: number) => {
    const ownDepth = depth + 1;
    const run = () => ((depth = ownDepth), action(), (depth = 0));
    return setTimeout(ownDepth < 5 ? run : () => {}, delayMs);
  };
  Object.assign(globalThis, { setTimeout: throttled });
  defer(t, () => Object.assign(globalThis, { setTimeout }));
  assert.ok((await join(t, `ws://${address}`).finished).endVerified);
});
