import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { defer, drill, PACKAGE, scratchFolder, serve } from "./served.js";

/** What is used here of tests/viewer/browser.mjs. */
interface Browser {
  problems: unknown[];
  call(method: string, parameters: object): Promise<unknown>;
  waitForText(selector: string, pattern: RegExp): Promise<void>;
  close(): Promise<void>;
}

const SLOW = { timeout: 180_000 };
const TSC = [join(PACKAGE, "node_modules/typescript/bin/tsc"), "--strict", "--target", "es2022"];
const run = promisify(execFile);
const node = (cwd: string, ...words: string[]) => run(process.execPath, words, { cwd });
const read = (path: string) => readFileSync(join(PACKAGE, path), "utf8");

const copy = mkdtempSync(join(tmpdir(), "phalanx-typescript-"));
after(() => rmSync(copy, { recursive: true, force: true }));
let packing: Promise<{ filename: string; files: { path: string }[] }> | undefined;

/** Builds and packs a copy of the folder, which has no .proto files near it. */
async function pack() {
  cpSync(PACKAGE, copy, { recursive: true, filter: (path) => !/\/(node_modules|dist)$/.test(path) });
  symlinkSync(join(PACKAGE, "node_modules"), join(copy, "node_modules"));
  await run("npm", ["run", "build"], { cwd: copy });
  const { stdout } = await run("npm", ["pack", "--json"], { cwd: copy });
  return (JSON.parse(stdout) as Awaited<NonNullable<typeof packing>>[])[0];
}

/** Makes a game's folder. Links to the declared dependencies stand in for `npm install`, so it needs no registry. */
async function install(t: TestContext, ...more: string[]): Promise<string> {
  const { filename } = await (packing ??= pack());
  const game = scratchFolder(t);
  const installed = join(game, "node_modules/@phalanx/client");
  mkdirSync(installed, { recursive: true });
  await run("tar", ["-xzf", join(copy, filename), "-C", installed, "--strip-components=1"]);
  const { dependencies } = JSON.parse(read("package.json")) as { dependencies: object };
  for (const name of [...Object.keys(dependencies), ...more]) {
    const link = join(game, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(PACKAGE, "node_modules", name), link);
  }
  writeFileSync(join(game, "package.json"), '{"type": "module"}');
  cpSync(join(installed, "example"), game, { recursive: true });
  return game;
}

test("the guide holds the examples as they are", () => {
  for (const name of ["game", "page"]) {
    assert.ok(
      read("../../docs/typescript.md").includes("```ts\n" + read(`example/${name}.ts`) + "```\n"),
      name,
    );
  }
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(read("package-lock.json"), /"resolved"/);
});

test("the generated messages are those of the .proto files", async () => {
  await assert.doesNotReject(node(PACKAGE, "scripts/generate.js", "--check"));
});

test("a copy of the folder builds, and packs only what a game needs", SLOW, async () => {
  const paths = (await (packing ??= pack())).files.map(({ path }) => path);
  const others = paths.filter((path) => !/^dist\/(node|src)\/.*\.(js|d\.ts)$/.test(path)).sort();
  assert.deepEqual(others, [
    "README.md",
    "dist/node/package.json",
    "example/game.ts",
    "example/page.ts",
    "package.json",
  ]);
});

test("the example compiles and plays against the tarball, and so does CommonJS", SLOW, async (t) => {
  const game = await install(t, "@types/node");
  const both = `import { EventEmitter } from "node:events";
import phalanx = require("@phalanx/client");
const client = new phalanx.Client({ url: process.argv[2], seat: 2 });
void Promise.all([import("@phalanx/client"), client.finished]).then(([imported, { endVerified }]) => {
  const isOneCopy = client instanceof imported.Client && phalanx.Failure === imported.Failure;
  console.log(endVerified, isOneCopy, client instanceof EventEmitter);
});`;
  writeFileSync(join(game, "both.cts"), both);
  await node(game, ...TSC, ..."--skipLibCheck --module node16 --lib es2022 game.ts both.cts".split(" "));

  const flags = ["--speed", "8", "--wait-for", "2", "--listen-ws", "127.0.0.1:0"];
  const { port, webSocket } = await serve(t, drill(t, 200), flags);
  const [{ stdout }, required] = await Promise.all([
    node(game, "game.js", `127.0.0.1:${port}`, "20"),
    node(game, "both.cjs", `ws://${webSocket}`),
  ]);
  assert.match(stdout, /^joined as team 1$/m);
  assert.match(stdout, /^command 1: done$/m);
  assert.match(stdout, /^desync on tick 20: units base\.hp$/m);
  assert.match(stdout, /^ended on tick 200: finished, hash [0-9a-f]{16}, 199 ticks verified$/m);
  assert.equal(required.stdout, "true true true\n");
});

test("the browser's entry bundles from source with no package but zstd, which it loads late", async () => {
  const options = {
    bundle: true,
    packages: "external",
    format: "esm",
  } as const;
  const { metafile } = await build({
    ...options,
    entryPoints: ["src/browser.ts"],
    absWorkingDir: PACKAGE,
    write: false,
    metafile: true,
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  assert.deepEqual(imports, [{ path: "zstddec", kind: "dynamic-import", external: true }]);
});

test("the page compiles without Node's types, bundles, and plays in Chromium", SLOW, async (t) => {
  const game = await install(t);
  await node(
    game,
    ...TSC,
    ..."--noEmit --module esnext --moduleResolution bundler --lib es2022,dom page.ts".split(" "),
  );
  const options = { bundle: true, splitting: true, format: "esm", outdir: "out" } as const;
  await build({ ...options, entryPoints: ["page.ts"], absWorkingDir: game });

  const fetched: string[] = [];
  const site = http.createServer(({ url = "" }, response) => {
    const script = /^\/([\w-]+\.js)$/.exec(url)?.[1];
    if (script) fetched.push(script);
    response.setHeader("content-type", script ? "text/javascript" : "text/html");
    response.end(
      script
        ? readFileSync(join(game, "out", script))
        : '<body><script type="module" src="page.js"></script>',
    );
  });
  defer(t, () => site.close());
  await once(site.listen(0, "127.0.0.1"), "listening");
  const driver = pathToFileURL(join(PACKAGE, "../../tests/viewer/browser.mjs")).href;
  const browser = await ((await import(driver)) as { Browser: { open(): Promise<Browser> } }).Browser.open();
  defer(t, () => browser.close());

  const { webSocket } = await serve(t, drill(t, 90), [
    "--speed",
    "4",
    "--wait-for",
    "1",
    "--listen-ws",
    "127.0.0.1:0",
  ]);
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/?server=ws://${webSocket}`;
  await browser.call("Page.navigate", { url });
  await browser.waitForText("body", /^90 ticks verified$/);
  assert.deepEqual(browser.problems, []);
  assert.ok(fetched.some((script) => script.startsWith("zstddec")));
});
