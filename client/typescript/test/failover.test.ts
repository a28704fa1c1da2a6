import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type net from "node:net";
import { test, type TestContext } from "node:test";
import tls from "node:tls";
import { hashTables } from "../src/hash.js";
import { type Client, Reason } from "../src/index.js";
import { nodePlatform } from "../src/node.js";
import { withDefaults } from "../src/options.js";
import { Servers } from "../src/servers.js";
import { end, frame, listen, mock, refusal, snapshot, tick, welcome } from "./mock.js";
import { certificate, collect, connect, defer, TIMED } from "./served.js";

const WHOLE = [welcome(), snapshot(0), tick(1), end(1)];
const UNKNOWN = [refusal(Reason.UNKNOWN_MATCH)];
const at = (port: number) => `127.0.0.1:${port}`;
const redirect = (port: number) => refusal(Reason.SUSPENDED, true, at(port));
const serversOf = (...otherAddresses: string[]) =>
  new Servers(withDefaults({ host: "a", port: 1, otherAddresses }, nodePlatform(false)));

/** Servers that note their names in `visits`, and give their answers in turn and then the last for good. */
async function fleet<Name extends string>(t: TestContext, ...names: Name[]) {
  const visits: string[] = [];
  const ports = {} as Record<Name, number>;
  const answers = {} as Record<Name, Uint8Array[][]>;
  for (const name of names) {
    ports[name] = await mock(t, (asked, socket) => {
      if (asked.case !== "hello") return undefined;
      visits.push(name);
      const frames = answers[name].length > 1 ? answers[name].shift()! : answers[name][0];
      socket.end(Buffer.concat(frames));
    });
  }
  return { visits, ports, answers };
}

test("a first connection passes over each server that cannot help", TIMED, async (t) => {
  const { visits, ports, answers } = await fleet(t, "dead", "unknown", "full", "knows", "unasked", "has");
  Object.assign(answers, {
    dead: [[]],
    unknown: [UNKNOWN],
    full: [[refusal(Reason.TOO_MANY_CONNECTIONS, true)]],
    knows: [[redirect(ports.has)]],
    has: [WHOLE],
  });
  const otherAddresses = [ports.unknown, ports.full, ports.knows, ports.unasked].map(at);
  const client = connect(t, ports.dead, { otherAddresses, reconnectForMs: 0 });
  const links = collect(client, "link");
  assert.ok((await client.finished).endVerified);
  assert.deepEqual(visits, ["dead", "unknown", "full", "knows", "has"]);
  assert.deepEqual([client.address, links], [at(ports.has), []]);
});

test("a redirect is remembered, and given up when its server dies", TIMED, async (t) => {
  const { visits, ports, answers } = await fleet(t, "a", "b", "x");
  answers.a = [[welcome(), snapshot(0), redirect(ports.x)], UNKNOWN];
  answers.x = [[welcome(), snapshot(1)], []];
  answers.b = [[welcome(), snapshot(2), end(2)]];
  assert.ok((await connect(t, ports.a, { otherAddresses: [at(ports.b)] }).finished).endVerified);
  assert.deepEqual(visits, ["a", "x", "x", "a", "b"]);
});

test("an attempt that gets no answer times out, and the next server is tried", TIMED, async (t) => {
  const silent = await listen(t, () => {});
  const otherAddresses = [at(await mock(t, (asked) => (asked.case === "hello" ? WHOLE : undefined)))];
  const options = { otherAddresses, answerWithinMs: 1000 };
  assert.ok((await connect(t, silent, options).finished).endVerified);
});

test("a match is unknown only when every server says so", TIMED, async (t) => {
  const { ports, answers } = await fleet(t, "a", "b");
  const options = { otherAddresses: [at(ports.b)] };
  Object.assign(answers, { a: [[], [], WHOLE], b: [UNKNOWN] });
  assert.ok((await connect(t, ports.a, options).finished).endVerified);
  answers.a = [UNKNOWN];
  assert.equal((await connect(t, ports.a, options).finished).failure?.refusal?.reason, Reason.UNKNOWN_MATCH);
});

for (const [how, before] of [
  ["at once", []],
  ["after a welcome", [welcome(), snapshot(0)]],
] as const) {
  test(`servers that name each other ${how} are not asked without a backoff`, TIMED, async (t) => {
    const { visits, ports, answers } = await fleet(t, "a", "b");
    Object.assign(answers, { a: [[...before, redirect(ports.b)]], b: [[...before, redirect(ports.a)]] });
    const client = connect(t, ports.a);
    await new Promise((resolve) => setTimeout(resolve, 300));
    await client.leave();
    // The shortest backoffs are 25, 50, 100 and 200 ms, so there is time for four rounds at most.
    assert.ok(visits.length <= 8, visits.join());
  });
}

test("without redirects it goes only to the addresses that it was given", TIMED, async (t) => {
  const { visits, ports, answers } = await fleet(t, "a", "x");
  answers.a = [[redirect(ports.x)], WHOLE];
  assert.ok((await connect(t, ports.a, { followRedirects: false }).finished).endVerified);
  assert.deepEqual(visits, ["a", "a"]);
});

test("a malformed address is none in a redirect, and an error in the options", () => {
  const malformed = ["", "x", ":1", "x:0", "x:65536", "x:1\n", "x y:1", "[x]:1", "::1:1"];
  for (const text of [...malformed, "0.0.0.0:1", "[::]:1", `${"x".repeat(254)}:1`]) {
    assert.ok(!serversOf().redirected(text), text);
  }
  assert.ok(serversOf().redirected("[2001:db8::1]:7"));
  assert.throws(() => serversOf("nowhere"), /nowhere/);
});

test("an endless chain of redirects ends its round, and leaves four addresses behind", () => {
  const servers = serversOf("b:1");
  const round = (namesTheNext: boolean) => {
    const visited = [];
    servers.beginRound();
    do {
      const { host, port, serverName } = servers.current;
      visited.push(`${host}${port}/${serverName}`);
      servers.failed(false);
      if (namesTheNext && host !== "b") servers.redirected(`x:${port + 1}`);
    } while (servers.advance());
    return visited.join(" ");
  };
  assert.equal(round(true), "a1/a x2/a x3/a x4/a x5/a b1/b");
  assert.equal(round(false), "x6/a x5/a x4/a x3/a a1/a b1/b");
});

test("a later welcome with another schema is taken", TIMED, async (t) => {
  const { ports, answers } = await fleet(t, "a");
  answers.a = [[welcome(), snapshot(0)], []];
  const client = connect(t, ports.a);
  const [{ schema }] = (await once(client, "joined")) as [NonNullable<Client["welcome"]>];
  const weather = { name: "weather", keyColumns: 1, columns: [{ name: "id" }] };
  const wider = { tables: [...schema!.tables, weather] };
  const units = [1, 0, 0, 0, 0, 0, 0, 1000].map((cell) => Int32Array.of(cell));
  const empty = (columns: number) => Array.from({ length: columns }, () => new Int32Array(0));
  const hash = hashTables([units, empty(7), empty(1)]);
  answers.a = [[welcome({ schema: wider }), snapshot(0, { hash }), frame({ case: "end", value: { hash } })]];
  assert.ok((await client.finished).endVerified);
  assert.equal(client.state!.column("weather", "id").length, 0);
});

/** Serves TLS on 127.0.0.1 with a certificate for `name`, and notes the SNI of each client that says hello. */
async function secureMock(t: TestContext, name: string, answers: (port: number) => Uint8Array[][]) {
  const { key, cert } = certificate(t, name);
  const hellos: unknown[] = [];
  const server = tls.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) => {
    socket.on("error", () => {});
    socket.once("data", () => {
      const count = hellos.push((socket as { servername?: unknown }).servername);
      socket.end(Buffer.concat(answers(port)[count - 1]));
    });
  });
  defer(t, () => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as net.AddressInfo;
  return { port, hellos, ca: readFileSync(cert) };
}

test("a redirected client verifies the name that its user gave", TIMED, async (t) => {
  const { port, hellos, ca } = await secureMock(t, "DNS:localhost", (own) => [[redirect(own)], WHOLE]);
  const client = connect(t, port, { host: "localhost", tls: { ca, family: 4 } as tls.ConnectionOptions });
  assert.ok((await client.finished).endVerified);
  assert.deepEqual([client.address, ...hellos], [at(port), "localhost", "localhost"]);
});

test("a server that is reached by its IP is verified by the name in the options", TIMED, async (t) => {
  const { port, hellos, ca } = await secureMock(t, "DNS:battle.test", () => [WHOLE]);
  for (const servername of [undefined, "other.test"]) {
    const { failure } = await connect(t, port, { tls: { ca, servername } }).finished;
    assert.match(failure!.message, /altnames/);
  }
  assert.ok((await connect(t, port, { tls: { ca, servername: "battle.test" } }).finished).endVerified);
  assert.deepEqual(hellos, ["battle.test"]);
});

test("a redirect cannot choose the name, so a stranger gets no hello", TIMED, async (t) => {
  const stranger = await secureMock(t, "DNS:localhost", () => [WHOLE]);
  const elsewhere = refusal(Reason.SUSPENDED, true, `localhost:${stranger.port}`);
  const ours = await secureMock(t, "IP:127.0.0.1", () => [[elsewhere], WHOLE]);
  const secure = { ca: [ours.ca, stranger.ca], family: 4 } as tls.ConnectionOptions;
  assert.ok((await connect(t, ours.port, { tls: secure }).finished).endVerified);
  assert.deepEqual([ours.hellos.length, stranger.hellos.length], [2, 0]);
});
