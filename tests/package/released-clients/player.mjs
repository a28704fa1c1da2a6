// Plays one team with the TypeScript client whose index.js is given, and prints what came of it.
// usage: node player.mjs INDEX_JS HOST:PORT TEAM

import { pathToFileURL } from "node:url";

const [index, address, team] = process.argv.slice(2);
const { Client, CommandKind, formatHash } = await import(pathToFileURL(index).href);
const [host, port] = address.split(":");
const client = new Client({ host, port: Number(port), seat: Number(team) });

let playedTurn = -1;
client.on("tick", ({ state }) => {
  const clock = (/** @type {string} */ column) => state.column("clock", column)[0];
  const { turns } = state.catalog;
  if (
    turns ? clock("active_team") !== client.team || clock("turn_began_tick") === playedTurn : state.tick !== 1
  )
    return;
  playedTurn = clock("turn_began_tick");
  const own = state.units.find((unit) => unit.team === client.team);
  const enemy = state.units.find((unit) => unit.team !== client.team);
  if (own && enemy) {
    client.send({ kind: CommandKind.STOP, unit: enemy.id });
    client.send({ kind: CommandKind.ATTACK, unit: own.id, target: enemy.id });
  }
  if (turns) client.send({ kind: CommandKind.END_TURN });
});
client.on("fate", ({ text }) => console.log(`verdict ${text}`));

const { end, endVerified, verifiedTicks, failure } = await client.finished;
if (failure) throw failure;
console.log(`${end.tick} ticks, ${verifiedTicks} verified, hash ${formatHash(end.hash)}`);
process.exitCode = endVerified ? 0 : 1;
