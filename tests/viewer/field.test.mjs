import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { inRepository, phalanx, record, scratch, view } from "./programs.mjs";
import { goTo, openAll, smallBrowser, watchField } from "./reading.mjs";

/** How many separate runs of the first team's blue there are across the middle of the field. */
function blueRuns() {
  const canvas = document.getElementById("field");
  const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const isBlue = (x, y) => data[(y * width + x) * 4 + 2] > 215 && data[(y * width + x) * 4 + 3] > 200;
  const runsIn = (y) =>
    Array.from({ length: width }, (_, x) => isBlue(x, y) && !isBlue(x - 1, y)).filter(Boolean).length;
  return runsIn(Math.floor(height / 2));
}

// The scenario's first line says what happens on which tick.
test("zones and crowds", async (t) => {
  const browser = await smallBrowser(t);
  await openAll(
    browser,
    (await view(t, record(inRepository("tests/viewer/weather.toml"), "weather.phx"))).url,
  );

  await t.test("the legend gives each zone's effect, and when it comes and goes", async () => {
    for (const [tick, storm, embers, active] of [
      [1, "comes in 1.0 s", "2.0 s left", 1],
      [30, "comes in 0.1 s", "1.1 s left", 1],
      [31, "1.0 s left", "1.0 s left", 2],
      [60, "0.1 s left", "0.1 s left", 2],
      [61, "back in 2.0 s", "over", 0],
      [121, "1.0 s left", "over", 1],
    ]) {
      await goTo(browser, tick, 0);
      assert.deepEqual(await browser.texts("#legend .zone"), [
        `storm gives hail, everywhere, ${storm}`,
        `embers gives heat, team 2, ${embers}`,
      ]);
      assert.equal((await browser.texts("#legend .active")).length, active);
    }
    assert.equal(
      await browser.run(() => document.querySelector("#legend .zone").title),
      "This zone gives hail to the units in it on ticks 31 to 60, and again every 90 ticks.",
    );
  });

  await t.test("a zone's label is drawn over the units", async () => {
    await browser.run(watchField);
    await goTo(browser, 31, 0);
    const words = await browser.run(() => [...globalThis.drawn.keys()]);
    assert.ok(
      words.includes("Po") && words.indexOf("embers: 1.0 s left") > words.indexOf("Po"),
      String(words),
    );
  });

  await t.test("what a zone does is from that zone, also by way of another effect", async () => {
    await goTo(browser, 55, 2);
    assert.deepEqual(await browser.texts("#damage .bar-row"), ["zone embers7", "zone storm2"]);
    assert.match(await browser.text("#unit .effects"), /hail @\d×1from zone storm, while in range/);
    await browser.choose("#log-text", "embers takes");
    assert.match(await browser.text("#log .text"), /^post #2 takes 7 true by burning @\d from zone embers$/);
    await goTo(browser, 55, 0);
    assert.deepEqual(await browser.texts("#damage .bar-row"), ["zone embers7", "zone storm4"]);
    const story = JSON.parse(
      phalanx("replay", "explain", scratch("weather.phx"), "--unit", 2, "--json").stdout,
    );
    assert.deepEqual(
      story.hits_taken.map((row) => Object.values(row)[0]),
      ["a zone", "a zone"],
    );
  });

  await t.test("units that overlap can be told apart, close up and from afar", async (t) => {
    for (const count of [110, 200]) {
      writeFileSync(
        scratch("file.toml"),
        `ticks = 1\nspawn = [{ unit = "post", team = 1, at = [0, 0], count = ${count}, columns = ${count}, spacing = [0.9, 0.9] }]\n` +
          "[unit.post]\nradius = 0.6",
      );
      await browser.visit((await view(t, record(scratch("file.toml"), `${count}.phx`))).url);
      const runs = await browser.run(blueRuns);
      assert.ok(runs > count * 0.8, `${runs} of ${count}`);
    }
  });
});
