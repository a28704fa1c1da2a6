/** @import { Session } from "./session.js" */
/** @import { DesyncReport } from "./types.js" */
import { make, unitLink } from "./dom.js";
import { sightingByViewId } from "./fog.js";

/** A report holds what a client sent, so nothing in it is taken to have its proper type. */
const plain = (/** @type {unknown} */ value) =>
  typeof value === "string" ? value : JSON.stringify(value ?? null);

/**
 * A report has the ids of its client's view, which need not be the one on show.
 * @param {Session} session @param {number} view @param {number} id
 * @returns {import("./dom.js").Child[]}
 */
function reportedUnit({ state, words, team }, view, id) {
  if (view === team) return [unitLink(words, id)];
  const known = team === 0 && sightingByViewId(state, view, id);
  const name = view ? `#${id} of team ${view}'s view` : `true #${id}`;
  return known ? [unitLink(words, known.trueId), ` (${name})`] : [name];
}

/** @param {Session} session @param {number} view @param {DesyncReport["cells"][number]} cell */
function wrongCell(session, view, { table, row, column, client, server }) {
  const { manifest, words } = session;
  const isForeign = view !== session.team;
  const columns = manifest.tables.find(({ name }) => name === table)?.columns ?? [];
  const type = columns.find(({ name }) => name === column)?.type ?? "";
  const text = (/** @type {unknown} */ value) =>
    typeof value === "number"
      ? words.cell(isForeign && type === "COLUMN_TYPE_UNIT" ? "" : type, value)
      : "no such row";
  const key = (Array.isArray(row) ? row : []).flatMap((cell, i) => [
    " ",
    ...(columns[i]?.type === "COLUMN_TYPE_UNIT" && Number.isInteger(cell)
      ? reportedUnit(session, view, cell)
      : [plain(cell)]),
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
    .map(({ tick, team, seat, view, mode, build, cells }) => {
      const client = [
        team ? `team ${plain(team)}` : "spectator",
        Boolean(seat) && seat !== team && `seat ${plain(seat)}`,
        Boolean(view) && `in the ids of team ${plain(view)}'s view`,
        mode,
        build,
      ]
        .filter(Boolean)
        .map(plain);
      return make(
        "div.card",
        make("h3", `Desync on tick ${tick}`),
        make("p.muted", client.join(" · ")),
        ...cells.map((cell) => wrongCell(session, Number(view) || 0, cell)),
      );
    });
}
