// `./dev bench [ROUNDS] [PART...]`, once that has built the programs. docs/speed.md gives the method.
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { PARTS } from "./parts.mjs";
import { OUTPUT } from "./programs.mjs";
import { chart, table } from "./report.mjs";

const words = process.argv.slice(2);
const rounds = /^[1-9]\d*$/.test(words[0]) ? Number(words.shift()) : 3;
if (!words.every((word) => Object.hasOwn(PARTS, word))) {
  console.error(`usage: ./dev bench [ROUNDS] [PART...]\nThe parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

mkdirSync(OUTPUT, { recursive: true });
const rows = [];
for (const part of words.length > 0 ? words : Object.keys(PARTS)) {
  console.error(part);
  try {
    rows.push(...(await PARTS[part](rounds)));
  } catch (error) {
    // The other parts have taken minutes, so their rows are still printed.
    console.error(`The part ${part} failed: ${error.message}`);
    process.exitCode = 1;
  }
}
writeFileSync(`${OUTPUT}/speed.json`, JSON.stringify(rows));
writeFileSync(`${OUTPUT}/speed.svg`, chart(rows));
console.log(
  `${table(rows)}\n\nRounds: ${rounds}. Cores: ${availableParallelism()} of ${cpus()[0].model}. The chart is ${OUTPUT}/speed.svg.`,
);
