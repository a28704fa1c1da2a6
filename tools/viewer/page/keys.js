/** @import { Field } from "./field.js" */
/** @import { Link } from "./link.js" */
/** @import { Session } from "./session.js" */
import { byId, fill, find, make } from "./dom.js";
import { clamp, lowerBound } from "./search.js";
import { SPEEDS } from "./session.js";

/** @type {Record<string, string>} */
const KEY_CAPS = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/**
 * Keys, what they do, and how. Of a pair, the first goes back and the second on.
 * @param {Session} session @param {Field} field @param {Link} link
 * @returns {[string[], string, (way: 1 | -1, shift: boolean) => void][]}
 */
function bindings(session, field, link) {
  const second = session.manifest.tickRate;
  /** @param {number} way */
  const changeSpeed = (way) =>
    session.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(session.speed) + way, 0, SPEEDS.length - 1)]);
  /** @param {number} way */
  const changeUnit = (way) => {
    const ids = session.state.table("units").column("id");
    const row = way > 0 ? lowerBound(ids, session.unit + 1) : lowerBound(ids, session.unit) - 1;
    session.select(ids.at(row % ids.length) ?? 0);
  };
  const views = [0, ...session.manifest.views];
  return [
    [[" "], "Play or pause", () => session.setPlaying(!session.playing)],
    [
      ["ArrowLeft", "ArrowRight"],
      "Step a tick, or with Shift a second",
      (way, shift) => session.step(way * (shift ? second : 1)),
    ],
    [["PageUp", "PageDown"], "Step ten seconds", (way) => session.step(way * 10 * second)],
    [["Home", "End"], "First or last tick", (way) => session.step(way * Infinity)],
    [["ArrowDown", "ArrowUp"], "Slower or faster", changeSpeed],
    [["[", "]"], "Previous or next mark", (way) => session.stepToMark(way)],
    [["p", "n"], "Previous or next unit", changeUnit],
    [["g"], "Go to a tick", () => byId("tick").focus()],
    [["u"], "Find a unit by its id", () => byId("find-unit").focus()],
    [["/"], "Filter the log", () => byId("log-text").focus()],
    [["-", "+"], "Zoom out or in", (way) => field.zoom(1.4 ** way)],
    [["f"], "Fit the map, or all units", () => field.fit()],
    [["t"], "Track the selected unit", () => field.track()],
    [
      ["v"],
      "Under fog: the next team's view",
      () => link.showView(views[views.indexOf(session.team) + 1] ?? 0),
    ],
    [["l"], "Catch up with a running match", () => session.goLive()],
    [["c"], "Copy a link to this tick and unit", () => link.copy()],
    [["Escape"], "Clear the selection", () => session.select(0)],
    [["?"], "Show these keys", () => find("keys", HTMLDialogElement).showModal()],
  ];
}

/**
 * Whether the focused control has its own use for a key. Only a box for text has, unless Tab led there: a
 * button or a list also keeps the focus after a click, and gets it back from a dialog.
 * @param {KeyboardEvent} event @param {boolean} isTabbing
 */
function isForControl({ target, key }, isTabbing) {
  if (target instanceof HTMLInputElement && target.type !== "checkbox") return true;
  if (target instanceof HTMLSelectElement) return isTabbing || isOpen(target);
  return (
    isTabbing && key === " " && target instanceof HTMLElement && target.matches("button, input, summary")
  );
}

/** A browser without `:open` sends the page no keys while a list is open. @param {HTMLSelectElement} list */
const isOpen = (list) => CSS.supports("selector(:open)") && list.matches(":open");

/**
 * Enter leaves a box, and so takes its number. Esc leaves any control, and drops the number.
 * @param {KeyboardEvent} event
 */
function leaveControl({ target, key }) {
  if (!(target instanceof HTMLElement)) return;
  const isBox = target instanceof HTMLInputElement;
  if (key === "Escape" && isBox && target.type === "number") target.value = "";
  if (key === "Escape" || (key === "Enter" && isBox)) target.blur();
}

/** @param {Session} session @param {Field} field @param {Link} link */
export function takeKeys(session, field, link) {
  const all = bindings(session, field, link);
  const dialog = find("keys", HTMLDialogElement);
  const rows = all.map(([keys, meaning]) =>
    make(
      "div.pair",
      make("dt", meaning),
      make("dd", ...keys.map((key) => make("kbd", KEY_CAPS[key] ?? key))),
    ),
  );
  fill(byId("key-list"), ...rows);
  byId("show-keys").onclick = () => dialog.showModal();

  dialog.onclick = ({ target, clientX, clientY }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const isOutside = clientX < left || clientX > right || clientY < top || clientY > bottom;
    if (target === dialog && isOutside) dialog.close();
  };

  let isTabbing = false;
  addEventListener("pointerdown", () => (isTabbing = false));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || dialog.open || event.key === "Shift") return;
    isTabbing ||= event.key === "Tab";
    if (isForControl(event, isTabbing)) return leaveControl(event);
    if (!isTabbing && event.target instanceof HTMLElement) event.target.blur();
    const pressed = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const binding = all.find(([keys]) => keys.includes(pressed));
    if (!binding) return;
    event.preventDefault();
    const [keys, , act] = binding;
    act(pressed === keys.at(-1) ? 1 : -1, event.shiftKey);
  });
}
