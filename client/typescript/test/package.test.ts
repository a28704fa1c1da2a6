import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { drill, PACKAGE, scratchFolder, serve } from "./served.js";

const run = promisify(execFile);
const read = (path: string) => readFileSync(join(PACKAGE, path), "utf8");

test("the guide holds the example as it is", () => {
  assert.ok(read("../../docs/typescript.md").includes("```ts\n" + read("example/game.ts") + "```\n"));
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(read("package-lock.json"), /"resolved"/);
});

test(
  "the example compiles and plays against the tarball, in another folder",
  { timeout: 90_000 },
  async (t) => {
    const game = scratchFolder(t);
    const packed = await run("npm", ["pack", "--json", "--pack-destination", game], { cwd: PACKAGE });
    const [{ filename, files }] = JSON.parse(packed.stdout) as [
      { filename: string; files: { path: string }[] },
    ];
    const others = files.map(({ path }) => path).filter((path) => !/^dist\/(node|src)\//.test(path));
    assert.deepEqual(others.sort(), ["README.md", "example/game.ts", "package.json"]);

    // Links to the declared dependencies stand in for `npm install`, so that the test needs no registry.
    const installed = join(game, "node_modules/@phalanx/client");
    mkdirSync(installed, { recursive: true });
    await run("tar", ["-xzf", join(game, filename), "-C", installed, "--strip-components=1"]);
    const { dependencies } = JSON.parse(read("package.json")) as { dependencies: object };
    for (const name of [...Object.keys(dependencies), "@types/node"]) {
      const link = join(game, "node_modules", name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(PACKAGE, "node_modules", name), link);
    }
    writeFileSync(join(game, "package.json"), '{"type": "module"}');
    copyFileSync(join(installed, "example/game.ts"), join(game, "game.ts"));
    const tsc = join(PACKAGE, "node_modules/typescript/bin/tsc");
    const flags = "--strict --skipLibCheck --module nodenext --target es2022 --lib es2022".split(" ");
    await run(process.execPath, [tsc, ...flags, "game.ts"], { cwd: game });

    const { port } = await serve(t, drill(t, 200), ["--speed", "8", "--wait-for", "1"]);
    const { stdout } = await run(process.execPath, ["game.js", `127.0.0.1:${port}`, "20"], { cwd: game });
    assert.match(stdout, /^joined as team 1$/m);
    assert.match(stdout, /^command 1: done$/m);
    assert.match(stdout, /^desync on tick 20: units base\.hp$/m);
    assert.match(stdout, /^ended on tick 200: finished, hash [0-9a-f]{16}, 199 ticks verified$/m);
  },
);
