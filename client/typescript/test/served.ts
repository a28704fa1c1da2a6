import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { Client, type ClientEvents, type ClientOptions } from "../src/index.js";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
export const PACKS = join(PACKAGE, "../../content/packs");
export const TIMED = { timeout: 30_000 };

function program(): string {
  assert.ok(process.env.PHALANX, "set PHALANX to the path of the phalanx program");
  return process.env.PHALANX;
}

export function phalanx(...words: string[]): string {
  return execFileSync(program(), words, { encoding: "utf8", stdio: "pipe" });
}

const cleanups = new WeakMap<TestContext, (() => unknown)[]>();

/** Last in, first out, so that a client leaves before its server stops, and that before its folder goes. */
export function defer(t: TestContext, cleanup: () => unknown): void {
  const stack = cleanups.get(t) ?? [];
  if (stack.push(cleanup) > 1) return;
  cleanups.set(t, stack);
  t.after(async () => {
    for (const next of stack.reverse()) await next();
  });
}

export function scratchFolder(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "phalanx-typescript-"));
  defer(t, () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Two teams that cannot hurt each other. Units 1 and 2 are team 1's. */
export function drill(t: TestContext, ticks: number, more = ""): string {
  const path = join(scratchFolder(t), "drill.toml");
  const text = `ticks = ${ticks}
spawn = [
  { unit = "monk", team = 1, at = [-5, 0], count = 2, spacing = [0, 2] },
  { unit = "monk", team = 2, at = [5, 0] },
]
${more}
[unit.monk]
max_hp = 80
move_speed = 1
attack = 1
armor = 7
hp_regen = 50
`;
  writeFileSync(path, text);
  return path;
}

/** Makes a certificate that signs itself, for a name such as `IP:127.0.0.1`. */
export function certificate(t: TestContext, name: string): { key: string; cert: string } {
  const [key, cert] = ["key.pem", "cert.pem"].map((file) => join(scratchFolder(t), file));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj".split(" ");
  const names = [`/CN=${name}`, "-addext", `subjectAltName=${name}`];
  execFileSync("openssl", [...request, ...names, "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { key, cert };
}

export async function serve(t: TestContext, scenario: string, flags: string[], folder = scratchFolder(t)) {
  const listen = flags.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const words = ["serve", scenario, ...listen, "--replays", folder, "--threads", "1", ...flags];
  const child = spawn(program(), words, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals) => (child.kill(signal), exited);
  defer(t, () => stop("SIGKILL"));
  const lines = createInterface(child.stderr)[Symbol.asyncIterator]();
  const readAfter = async (start: RegExp) => {
    const line = String((await lines.next()).value);
    assert.match(line, start);
    return line.replace(start, "");
  };
  const port = Number(await readAfter(/^listening on .*:/));
  const webSocket = flags.includes("--listen-ws") ? await readAfter(/^websocket on /) : "";
  await lines.return?.();
  child.stderr.resume();
  return { port, webSocket, folder, stop, exited };
}

export function connect(t: TestContext, port: number, options: Partial<ClientOptions> = {}): Client {
  const client = new Client({ host: "127.0.0.1", port, ...options });
  defer(t, () => client.leave());
  return client;
}

type First<Name extends keyof ClientEvents> = ClientEvents[Name][0];

export function collect<Name extends keyof ClientEvents>(client: Client, name: Name): First<Name>[] {
  const seen: First<Name>[] = [];
  (client as NodeJS.EventEmitter).on(name, (value: First<Name>) => seen.push(value));
  return seen;
}

export async function next<Name extends keyof ClientEvents>(
  client: Client,
  name: Name,
): Promise<First<Name>> {
  const ended = client.finished.then(({ failure }) => assert.fail(failure ?? `it ended with no '${name}'`));
  const [value] = (await Promise.race([once(client, name), ended])) as [First<Name>];
  return value;
}
