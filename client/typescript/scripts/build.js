// Builds dist/src, the ES modules that browsers get, and dist/node, which Node gets. That is CommonJS, which both
// `require` and `import` can load, so that a program which uses both has one copy of each class.

import { spawnSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import process from "node:process";
import { buildSync } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
if (tsc.status !== 0) process.exit(1);

cpSync("dist/src", "dist/node", { recursive: true, filter: (path) => !path.endsWith(".js") });
writeFileSync("dist/node/package.json", '{ "type": "commonjs" }\n');
buildSync({
  entryPoints: ["dist/src/index.js"],
  outfile: "dist/node/index.js",
  bundle: true,
  packages: "external",
  platform: "node",
  target: "node18.18",
});
