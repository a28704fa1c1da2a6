// Reads the page as a person would: from its text.

import assert from "node:assert/strict";
import { show } from "./programs.mjs";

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
