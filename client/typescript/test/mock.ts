import { once } from "node:events";
import net from "node:net";
import type { TestContext } from "node:test";
import { delimit, FrameReader } from "../src/frames.js";
import { hashTables } from "../src/hash.js";
import { fromBinary, type Init, toBinary } from "../src/protobuf.js";
import * as proto from "../src/generated/wire.js";
import { defer } from "./served.js";

type Body = Init<proto.ServerMessage["body"]>;
type Asked = proto.ClientMessage["body"];

export async function listen(t: TestContext, accept: (socket: net.Socket) => void): Promise<number> {
  const sockets: net.Socket[] = [];
  const server = net.createServer({ noDelay: true }, (socket) => {
    sockets.push(socket.on("error", () => {}));
    accept(socket);
  });
  defer(t, () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as net.AddressInfo).port;
}

/** A server that answers each request with the frames that `answer` gives. */
export function mock(t: TestContext, answer: (asked: Asked, socket: net.Socket) => Uint8Array[] | undefined) {
  return listen(t, (socket) => {
    const reader = new FrameReader(65_536);
    socket.on("data", (chunk: Buffer) => {
      for (const request of reader.read(chunk)) {
        const frames = answer(fromBinary(proto.ClientMessageSchema, request).message.body, socket);
        if (frames) socket.write(Buffer.concat(frames));
      }
    });
  });
}

/** Stands before a real server, so that a test can lose bytes, cut the line or put another server behind it. */
export async function relay(t: TestContext, serverPort: number) {
  const sockets: net.Socket[] = [];
  const line = {
    serverPort,
    losesRequests: false,
    losesAnswers: false,
    cut() {
      for (const socket of sockets.splice(0)) socket.destroy();
      line.losesRequests = line.losesAnswers = false;
    },
  };
  const port = await listen(t, (near) => {
    const far = net.connect({ host: "127.0.0.1", port: line.serverPort, noDelay: true });
    sockets.push(near);
    near.on("data", (chunk) => line.losesRequests || far.write(chunk)).on("close", () => far.destroy());
    far.on("data", (chunk) => line.losesAnswers || near.write(chunk)).on("close", () => near.end());
    far.on("error", () => {});
  });
  return Object.assign(line, { port });
}

export const encode = (body: Body) => toBinary(proto.ServerMessageSchema, { body });
export const frame = (body: Body) => delimit(encode(body));

const UNIT_COLUMNS = ["id", "type", "team", "x", "y", "target", "shield", "base.hp"];
const EFFECT_COLUMNS = ["holder", "effect", "uid", "source", "stacks", "flags", "ends_at"];
const table = (name: string, names: string[]) => ({
  name,
  keyColumns: 1,
  columns: names.map((name) => ({ name })),
});

export function welcome(more: Init<proto.Welcome> = {}): Uint8Array {
  const schema = { tables: [table("units", UNIT_COLUMNS), table("effects", EFFECT_COLUMNS)] };
  const limits = { maxCommandsPerTick: 64, maxUnjudgedCommands: 1024, maxMessagesPerSecond: 4096 };
  return frame({ case: "welcome", value: { match: "m", team: 1, catalog: {}, schema, ...limits, ...more } });
}

/** The mock's battle is one unit, whose `base.hp` is 1000 less the tick. */
export function hashAt(tick: number): bigint {
  const units = [1, 0, 0, 0, 0, 0, 0, 1000 - tick].map((cell) => Int32Array.of(cell));
  return hashTables([units, EFFECT_COLUMNS.map(() => new Int32Array(0))]);
}

export function snapshotBody(tick: number, more: Init<proto.Snapshot> = {}): Body {
  const state = { tables: [{ inserted: [0], filled: { places: [0, 6], amounts: [1, 1000 - tick] } }] };
  return { case: "snapshot", value: { tick, hash: hashAt(tick), state, ...more } };
}

export const snapshot = (...given: Parameters<typeof snapshotBody>) => frame(snapshotBody(...given));

export function tick(
  tick: number,
  change: Init<proto.TableDelta> = { changed: { places: [7], amounts: [-1] } },
): Uint8Array {
  return frame({
    case: "tick",
    value: { tick, baseTick: tick - 1, hash: hashAt(tick), delta: { tables: [change] } },
  });
}

export const refusal = (reason: proto.Reason, tryAgain = false, address = "") =>
  frame({ case: "refusal", value: { reason, tryAgain, address } });

export const end = (tick: number) => frame({ case: "end", value: { tick, hash: hashAt(tick) } });
