// When the zones of the rules come and go.

/** @import { Stage, Zone } from "./types.js" */
import { timeLeft } from "./lives.js";

/**
 * Whether a zone is there on the tick shown, and its `timing`, such as "2.0 s left". That is "" for one that is
 * always there. A zone that is to begin with the battle counts as there on tick 0.
 * @param {Stage} session @param {Zone} zone
 */
export function zoneNow(session, { ticks }) {
  const { after = 0, duration = 0, every = 0 } = ticks ?? {};
  const age = Math.max(session.tick, 1) - after - 1;
  const first = after + 1 + (every > 0 && age > 0 ? age - (age % every) : 0);
  if (age < 0) return { isActive: false, timing: `comes in ${timeLeft(session, first)}` };
  if (duration === 0) return { isActive: true, timing: "" };
  if (session.tick < first + duration)
    return { isActive: true, timing: `${timeLeft(session, first + duration)} left` };
  return { isActive: false, timing: every > 0 ? `back in ${timeLeft(session, first + every)}` : "over" };
}

/** Such as "on ticks 61 to 600, and again every 900 ticks". @param {Zone} zone */
export function scheduleText({ ticks }) {
  const { after = 0, duration = 0, every = 0 } = ticks ?? {};
  if (duration === 0) return after === 0 ? "all the time" : `from tick ${after + 1}`;
  return `on ticks ${after + 1} to ${after + duration}${every > 0 ? `, and again every ${every} ticks` : ""}`;
}

/** @param {Zone} zone */
export const isEverywhere = ({ at, from }) => !at && !from;
