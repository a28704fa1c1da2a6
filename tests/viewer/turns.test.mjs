import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { inRepository, record, scratch, view } from "./programs.mjs";
import { goTo, openAll, smallBrowser, watchField } from "./reading.mjs";

const TURNS = inRepository("tests/viewer/turns.toml");

/** Plays to the end, and gives the tick and the turn's chip of each frame. */
async function playThrough() {
  const frames = [];
  document.getElementById("play").click();
  while (frames.at(-1)?.[0] !== 60) {
    await new Promise(requestAnimationFrame);
    frames.push([
      document.getElementById("tick").valueAsNumber,
      document.querySelector("#teams .turn")?.textContent,
    ]);
  }
  return frames;
}

// The scenario's first line says what happens on which tick.
test("turns", async (t) => {
  const browser = await smallBrowser(t);
  const open = async (rule) => {
    writeFileSync(scratch("turns.toml"), readFileSync(TURNS, "utf8").replace("[rules]", `[rules]\n${rule}`));
    await openAll(browser, (await view(t, record(scratch("turns.toml"), `${rule.length}.phx`))).url);
  };

  await t.test("the chip has the turn's number on every frame, however turns are counted", async () => {
    const teams = (turn) => `Turn ${Math.floor(turn / 2) + 1}: team ${(turn % 2) + 1}`;
    const units = (turn) =>
      `Round ${Math.floor(turn / 2) + 1}: the turn of ${["mage #1", "post #2"][turn % 2]}`;
    for (const [rule, chip] of [
      ["", teams],
      ['turn_end = "enemy"', teams],
      ['turn_order = "holder.max_hp"', units],
    ]) {
      await open(rule);
      for (const [tick, text] of (await browser.run(playThrough)).filter(([tick]) => tick < 60))
        assert.equal(text, chip(Math.floor(tick / 10)), `tick ${tick} with ${rule}`);
    }
  });

  await t.test("each time is told in turns or in ticks, as the rules count it", async () => {
    for (const [rule, tick, turns] of [
      ["", 5, 0],
      ["fog = true", 15, 1],
    ]) {
      await open(rule);
      await browser.run(watchField);
      await goTo(browser, tick, 1);
      const [two, three] = [["2 turns", "1 turn"][turns], ["3 turns", "2 turns"][turns]];
      assert.deepEqual(await browser.texts("#unit .effects .note"), [
        "from mage #1, until tick 31",
        `from mage #1, ${three} left`,
      ]);
      assert.deepEqual(await browser.texts("#unit .abilities .pair"), [
        `beam${three} left`,
        `dart1 chargeone more in ${two}`,
        turns ? "wardready" : "ward1 turn left",
      ]);
      assert.match(await browser.text("#unit .vitals"), new RegExp(`channelsbeamon post #2, ${two} left`));
      assert.ok(await browser.run((label) => globalThis.drawn.has(label), `beam ${two}`));
    }
  });
});
