import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Strides } from "../../tools/viewer/page/strides.js";
import { State } from "../../tools/viewer/page/state.js";
import { Browser } from "./browser.mjs";
import { inRepository, phalanx, record, scratch, view } from "./programs.mjs";
import { goTo } from "./reading.mjs";

const [FLOOR, WALL, PATH] = ["#1b2431", "#626d7e", "#e3e9f2"];

/** The field's colours at these offsets, in pixels, from its middle. */
function colorsAt(browser, ...offsets) {
  const read = (offsets) => {
    const canvas = document.getElementById("field");
    return offsets.map(([right, down]) => {
      const [x, y] = [canvas.width / 2 + right, canvas.height / 2 + down].map(Math.floor);
      const bytes = [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
      return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    });
  };
  return browser.run(read, offsets);
}

async function vitals(browser) {
  const [names, values] = await Promise.all(["dt", "dd"].map((tag) => browser.texts(`#unit .vitals ${tag}`)));
  return Object.fromEntries(names.map((name, i) => [name, values[i]]));
}

test("maps", async (t) => {
  const browser = await Browser.open();
  t.after(() => browser.close());
  const keep = record(inRepository("tests/client/keep.toml"), "keep.phx");
  assert.equal(phalanx("replay", "view", keep, "--out", scratch("keep.html")).status, 0);
  // A small board is centred, with 50 pixels to a cell.
  const inKeep = (column, row) => [(column - 2) * 50, (row - 1) * 50];

  for (const [how, url] of [
    ["served", (await view(t, keep)).url],
    ["exported", pathToFileURL(scratch("keep.html"))],
  ]) {
    await t.test(`the ${how} page draws the terrain of the tick shown, with row 0 at the top`, async () => {
      await browser.visit(`${url}#tick=9`);
      const [top, gate, mud] = await colorsAt(browser, inKeep(1, 0), inKeep(4, 1), inKeep(1, 2));
      assert.deepEqual([top, gate], [WALL, "#a06020"]);
      assert.ok(
        ![FLOOR, WALL, gate, "#000000"].includes(mud),
        "text that is no colour gives way to one of ours",
      );
      assert.deepEqual(await browser.texts("#legend .terrain"), ["floor", "wall", "gate", "mud"]);
      await goTo(browser, 10, 0);
      assert.deepEqual(await colorsAt(browser, inKeep(4, 1)), [FLOOR]);
      await browser.waitForText("#log", /post #2 turns 1 cell into floor by breach/);
      await browser.waitForText("#log", /move to cell 4, 0/);
      await goTo(browser, 9, 0);
      assert.deepEqual(await colorsAt(browser, inKeep(4, 1)), [gate]);
    });
  }

  await t.test("a selected unit shows its cell, its terrain and its path", async () => {
    const onPath = [inKeep(2, 1), inKeep(3, 0)];
    assert.deepEqual(await colorsAt(browser, ...onPath), [FLOOR, FLOOR]);
    await goTo(browser, 9, 1);
    assert.deepEqual(await colorsAt(browser, ...onPath), [PATH, PATH]);
    const { cell, terrain, "path to": goal } = await vitals(browser);
    assert.deepEqual([cell, terrain, goal], ["0, 0", "floor", "cell 4, 0"]);
  });

  await t.test("hexes have points, and odd rows lie to the right", async () => {
    const hexes = record(inRepository("tests/client/hexes.toml"), "hexes.phx");
    await browser.visit(`${(await view(t, hexes)).url}#tick=0`);
    // From the centre of the forest in cell [2, 0]: under its point, and beside that in cell [2, 1].
    const fromForest = (right, down) => [12.5 + right, -43.3 + down];
    const colors = await colorsAt(browser, fromForest(0, 0), fromForest(0, 25), fromForest(20, 21));
    assert.deepEqual(colors, ["#005a1e", "#005a1e", FLOOR]);
  });

  await t.test("the largest map is all in view", async () => {
    const rows = Array.from({ length: 2048 }, (_, row) => (row < 1024 ? "." : "#").repeat(2048));
    const spawn = [1, 2].map((team) => `{ unit = "post", team = ${team}, at = [${team}, 0] }`);
    writeFileSync(
      scratch("large.toml"),
      `ticks = 1\nspawn = [${spawn}]\nmap.rows = ${JSON.stringify(rows)}\n[unit.post]`,
    );
    await browser.visit((await view(t, record(scratch("large.toml"), "large.phx"))).url);
    const half = (await browser.run(() => document.getElementById("field").height)) / 2 - 44;
    const colors = await colorsAt(browser, [0, -half - 3], [0, -half + 3], [0, half - 3], [0, half + 3]);
    assert.deepEqual(colors, ["#000000", FLOOR, WALL, "#000000"]);
  });
});

test("a unit on cells is drawn on its way for as long as a step takes", () => {
  const names = ["id", "x", "y", "value.move_speed"];
  const state = new State([{ name: "units", columns: names.map((name) => ({ name })) }]);
  state.table("units").resize(1);
  [7, 1000, 0, 5000].forEach((cell, column) => (state.table("units").cells[column][0] = cell));
  const strides = new Strides({ map: { movement: "cells" }, turns: false, tickRate: 20 });
  strides.take(state, 10, { x: [0], y: [0] });
  assert.deepEqual(
    [10, 11, 13, 14].map((tick) => strides.placeOf(7, tick, 1).x),
    [250, 500, 1000, 1000],
  );
});
