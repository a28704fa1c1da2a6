// The first two teams, blue and orange, stay apart under the common kinds of colour blindness.
const TEAMS = ["#5aa9ff", "#ff9352", "#58d6a5", "#d68cff", "#f2d45c", "#ff7fa8", "#62d9e8", "#b5c46a"];

export const COLORS = {
  ground: "#0c1016",
  grid: "#171e29",
  rule: "#273142",
  text: "#e3e9f2",
  muted: "#8d9bb0",
  health: "#63d68b",
  wounded: "#f2c14e",
  danger: "#ff6470",
  shield: "#d5f1ff",
  magic: "#c9a2ff",
};

export const MARK_COLORS = { death: "#c3ccda", command: "#63d68b", refusal: "#f2c14e", desync: "#ff6470" };

export const FONT = "system-ui, sans-serif";

/** @param {number} team */
export const teamColor = (team) => (team > 0 ? TEAMS[(team - 1) % TEAMS.length] : COLORS.muted);

/**
 * Steps of the golden angle keep neighbouring ids apart.
 * @param {number} effect
 */
export const effectColor = (effect) => `hsl(${Math.round(effect * 137.5 + 90) % 360} 65% 68%)`;

/**
 * Floor and wall are grey. The others are dark, so that units stand out on them.
 * @param {number} terrain
 */
export const terrainColor = (terrain) =>
  ["#1b2431", "#626d7e"][terrain] ??
  `hsl(${Math.round(terrain * 137.5 + 115) % 360} 42% ${[25, 33, 29][terrain % 3]}%)`;

/** Red is the lowest byte, as in an image. @param {string} color As "#rrggbb". */
export function pixelOf(color) {
  const rgb = parseInt(color.slice(1), 16);
  return (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16);
}

/** @param {number} share Of full health. */
export const healthColor = (share) =>
  share > 0.5 ? COLORS.health : share > 0.25 ? COLORS.wounded : COLORS.danger;
