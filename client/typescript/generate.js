import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import process from "node:process";

const protoc = process.env.PROTOC ?? "protoc";
const names = ["catalog", "command", "event", "map", "outcome", "part", "state", "wire"];

mkdirSync("src/generated", { recursive: true });
// npm puts protoc-gen-es on the PATH of its scripts.
const { error, status } = spawnSync(
  protoc,
  [
    "--proto_path=../../proto",
    "--es_out=src/generated",
    "--es_opt=target=ts,import_extension=js",
    ...names.map((name) => `phalanx/v1/${name}.proto`),
  ],
  { stdio: "inherit" },
);
if (error) process.stderr.write(`cannot run ${protoc}: install protobuf-compiler, or set PROTOC\n`);
process.exitCode = status ?? 1;
