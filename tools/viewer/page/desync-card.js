/** @import { Session } from "./session.js" */
/** @import { DesyncReport } from "./types.js" */
import { make, unitLink } from "./dom.js";

/** A report holds what a client sent, so nothing in it is taken to have its proper type. */
const plain = (/** @type {unknown} */ value) =>
  typeof value === "string" ? value : JSON.stringify(value ?? null);

/** @param {Session} session @param {DesyncReport["cells"][number]} cell */
function wrongCell({ manifest, words }, { table, row, column, client, server }) {
  const columns = manifest.tables.find(({ name }) => name === table)?.columns ?? [];
  const type = columns.find(({ name }) => name === column)?.type ?? "";
  const text = (/** @type {unknown} */ value) =>
    typeof value === "number" ? words.cell(type, value) : "no such row";
  const key = (Array.isArray(row) ? row : []).flatMap((cell, i) => [
    " ",
    columns[i]?.type === "COLUMN_TYPE_UNIT" && Number.isInteger(cell) ? unitLink(words, cell) : plain(cell),
  ]);
  return make(
    "p",
    make("code", `${plain(table)}.${plain(column)}`),
    " of",
    ...key,
    make("br"),
    `client ${text(client)}, server ${text(server)}`,
  );
}

/**
 * The desyncs that were reported for the tick on show.
 * @param {Session} session
 */
export function desyncCards(session) {
  return session.overview.desyncs.reports
    .filter(({ tick }) => tick === session.tick)
    .map(({ tick, team, seat, mode, build, cells }) => {
      const client = [
        team ? `team ${plain(team)}` : "spectator",
        Boolean(seat) && seat !== team && `seat ${plain(seat)}`,
        mode,
        build,
      ]
        .filter(Boolean)
        .map(plain);
      return make(
        "div.card",
        make("h3", `Desync on tick ${tick}`),
        make("p.muted", client.join(" · ")),
        ...cells.map((cell) => wrongCell(session, cell)),
      );
    });
}
