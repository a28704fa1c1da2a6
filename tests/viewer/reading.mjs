// Reads the page as a person would: from its text.

import assert from "node:assert/strict";
import { Browser } from "./browser.mjs";
import { show } from "./programs.mjs";

/** A browser with a small laptop's screen, for the length of a test. */
export async function smallBrowser(test) {
  const browser = await Browser.open();
  test.after(() => browser.close());
  const screen = { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false };
  await browser.call("Emulation.setDeviceMetricsOverride", screen);
  return browser;
}

/** Waits until the whole recording is checked and loaded. */
export async function openAll(browser, url) {
  await browser.visit(url);
  await browser.waitForText("#status", /Complete/);
  await browser.waitForText("#log-count", /^[1-9][\d,]* lines?$/);
}

/** From now on, notes each word that the field draws, with its place and with the colour of the last body. */
export function watchField() {
  const pen = document.getElementById("field").getContext("2d");
  const { fill, fillText } = pen;
  let body = "";
  globalThis.drawn = new Map();
  pen.fill = () => ((body = pen.fillStyle), fill.call(pen));
  pen.fillText = (text, left, top) => {
    globalThis.drawn.set(text, { left, top, body });
    fillText.call(pen, text, left, top);
  };
}

export const tickOn = (browser) => browser.run(() => document.getElementById("tick").valueAsNumber);

export async function goTo(browser, tick, unit) {
  await browser.run(
    (fragment) =>
      new Promise((done) => {
        history.replaceState(null, "", "#");
        addEventListener("hashchange", () => done(), { once: true });
        location.hash = fragment;
      }),
    `tick=${tick}&unit=${unit}`,
  );
  await browser.settle();
}

/** The inspector, in the shape of a unit in a trace line. */
function readInspector() {
  const pairs = (section) =>
    [...document.querySelectorAll(`#unit .${section} .pair`)].map(({ children: [name, value] }) => [
      name.textContent,
      value.textContent,
    ]);
  const [, type, id, team] = /^(.*) #(\d+) team (\d+)$/.exec(
    document.getElementById("unit-title").textContent,
  );
  const { position, shield, blocked } = Object.fromEntries(pairs("vitals"));
  const [x, y] = position.split(", ").map(Number);
  const effects = pairs("effects").map(([name, stacks]) => {
    const [effect, uid] = name.split(" @");
    return { uid: Number(uid), effect, stacks: Number(stacks.slice(1)) };
  });
  return {
    ...{ id: Number(id), type, team: Number(team), x, y, shield: Number(shield), effects },
    attributes: Object.fromEntries(pairs("attributes").map(([name, value]) => [name, Number(value)])),
    blocked: blocked?.split(", ") ?? [],
  };
}

/** Holds the page, as it stands, against `phalanx replay show`. */
export async function assertShows(browser, file, tick, unit) {
  const line = show(file, tick);
  assert.equal(await tickOn(browser), tick);
  assert.equal(await browser.text("#hash"), line.hash);
  const { id, type, team, x, y, shield, effects, attributes, blocked } = line.units.find(
    (each) => each.id === unit,
  );
  assert.deepEqual(await browser.run(readInspector), {
    id,
    type,
    team,
    x,
    y,
    shield,
    effects,
    attributes,
    blocked,
  });
}
