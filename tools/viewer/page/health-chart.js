/** @import { Session } from "./session.js" */
import { byId, fill, find, make, tinted } from "./dom.js";
import { COLORS, FONT, teamColor } from "./palette.js";
import { lowerBound } from "./search.js";
import { Surface } from "./surface.js";
import { roughAmountText } from "./words.js";

const PAD = { left: 42, right: 12, top: 8, bottom: 18 };
const MAX_POINTS = 2048;

/**
 * The health that a team had in sight, for the ticks that are loaded, in the shape of an overview's.
 * @param {Session} session
 */
function healthInSight({ loaded, loadedRange: { first, last } }) {
  const stride = Math.ceil((last - first + 1) / MAX_POINTS);
  const teams = new Set(loaded.flatMap(({ health }) => Object.keys(health)));
  const ticks = [];
  /** @type {Record<string, number[]>} */
  const health = Object.fromEntries(Array.from(teams, (team) => [team, []]));
  for (const stretch of loaded) {
    for (let tick = stretch.first; tick <= Math.min(stretch.last, last); tick++) {
      if ((last - tick) % stride !== 0) continue;
      ticks.push(tick);
      for (const team of teams) health[team].push(stretch.health[team]?.[tick - stretch.first] ?? 0);
    }
  }
  return { ticks, health };
}

/** Each team's total health over the recording, or what a team saw of it. A click goes to that tick. */
export class HealthChart {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    if (session.team) fill(byId("health-title"), "Health in sight");
    const canvas = find("health", HTMLCanvasElement);
    this.surface = new Surface(canvas, () => session.version++);
    canvas.onclick = ({ offsetX }) => {
      const { first, last } = session.overview;
      session.seek(
        first + ((offsetX - PAD.left) / (this.surface.width - PAD.left - PAD.right)) * (last - first),
      );
    };
  }

  draw() {
    const { overview, tick } = this.session;
    const { first, last } = overview;
    const { ticks, health } = this.session.team ? healthInSight(this.session) : overview;
    const pen = this.surface.begin();
    const width = this.surface.width - PAD.left - PAD.right;
    const height = this.surface.height - PAD.top - PAD.bottom;
    const lines = Object.entries(health);
    const most = Math.max(1000, ...lines.map(([, sums]) => Math.max(...sums)));
    const left = (/** @type {number} */ at) => PAD.left + ((at - first) / Math.max(last - first, 1)) * width;
    const top = (/** @type {number} */ sum) => PAD.top + (1 - sum / most) * height;

    pen.font = `10px ${FONT}`;
    pen.textAlign = "right";
    for (const sum of [0, most / 2, most]) {
      pen.fillStyle = COLORS.rule;
      pen.fillRect(PAD.left, Math.round(top(sum)), width, 1);
      pen.fillStyle = COLORS.muted;
      pen.fillText(roughAmountText(sum), PAD.left - 6, top(sum) + 4);
    }
    pen.fillText(`tick ${last}`, left(last), top(0) + 14);
    pen.textAlign = "left";
    pen.fillText(String(first), left(first), top(0) + 14);

    pen.lineWidth = 1.5;
    pen.lineJoin = "round";
    for (const [team, sums] of lines) {
      pen.strokeStyle = teamColor(Number(team));
      pen.beginPath();
      sums.forEach((sum, i) => pen.lineTo(left(ticks[i]), top(sum)));
      pen.stroke();
    }
    pen.fillStyle = COLORS.text;
    pen.fillRect(Math.round(left(tick)), PAD.top, 1, height);

    const now = lowerBound(ticks, tick);
    const legend = (now < ticks.length ? lines.slice(0, 4) : []).map(([team, sums]) =>
      tinted(make("span.team", roughAmountText(sums[now])), teamColor(Number(team))),
    );
    fill(byId("health-now"), ...legend);
  }
}
