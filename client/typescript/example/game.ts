import { Client, CommandKind, EndReason, formatHash, nameOf } from "@phalanx/client";

const [address = "", corruptAt] = process.argv.slice(2);
const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? [];
if (!host) {
  console.error("usage: game HOST:PORT [CORRUPT_AT_TICK]");
  process.exit(1);
}

const client = new Client({
  host,
  port: Number(port),
  corruptAt: corruptAt ? Number(corruptAt) : undefined,
});

client.on("joined", ({ team }) => console.log(`joined as team ${team}`));
client.on("link", (state) => console.log(`link: ${state}`));
client.on("fate", ({ sequence, text }) => console.log(`command ${sequence}: ${text}`));

client.on("desync", ({ tick, cells }) => {
  for (const { table, column } of cells) console.log(`desync on tick ${tick}: ${table} ${column}`);
});

client.on("tick", ({ state, origin }) => {
  if (origin === "mended" || state.tick % 100 !== 10) return;
  const mine = state.units.find((unit) => unit.seat === client.seat);
  const enemy = state.units.find((unit) => unit.team !== client.team);
  if (mine && enemy) void client.send({ kind: CommandKind.ATTACK, unit: mine.id, target: enemy.id });
});

const { end, endVerified, verifiedTicks, failure } = await client.finished;
if (failure) console.error(`failed: ${failure.message}`);
if (end) {
  const how = `${nameOf(EndReason, end.reason)}, hash ${formatHash(end.hash)}`;
  console.log(`ended on tick ${end.tick}: ${how}, ${verifiedTicks} ticks verified`);
}
process.exitCode = endVerified ? 0 : 1;
