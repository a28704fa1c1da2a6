// The inspector's lines on who sees a unit.

/** @import { Child } from "./dom.js" */
/** @import { Session } from "./session.js" */
import { make, pair, tickLink } from "./dom.js";
import { SIGHTING, sightingByTrueId, sightingByViewId } from "./fog.js";

/**
 * A line for each team or, in a team's view, for that one. There are none without fog.
 * @param {Session} session
 * @returns {Child[]}
 */
export function sightPairs({ state, words, unit, team: viewer }) {
  return Array.from(state.table("viewers").column("team"), (team) => {
    const known = (viewer ? sightingByViewId : sightingByTrueId)(state, team, unit);
    if (!known) return pair(`team ${team}`, "has never seen it");
    const isInSight = known.status === SIGHTING.inSight;
    const verb = known.status === SIGHTING.dead ? "knows it dead since " : "lost it on ";
    const entry = pair(
      `team ${team}`,
      isInSight ? "sees it since " : verb,
      tickLink(isInSight ? known.came : known.left),
    );
    const place = isInSight ? "" : `, last seen at ${words.place(known)}`;
    entry.append(make("dd.note", `#${known.viewId} in its view${place}`));
    return entry;
  });
}
