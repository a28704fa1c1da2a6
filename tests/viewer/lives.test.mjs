import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser } from "./browser.mjs";
import { inRepository, record, view } from "./programs.mjs";
import { goTo, watchField } from "./reading.mjs";

const [BLUE, ORANGE] = ["#5aa9ff", "#ff9352"];

// The scenario's first lines say what happens on which tick.
test("forms, sides, props, corpses, zones and channels", async (t) => {
  const browser = await Browser.open();
  t.after(() => browser.close());
  await browser.visit((await view(t, record(inRepository("tests/client/coven.toml"), "coven.phx"))).url);
  await browser.waitForText("#status", /Complete/);
  await browser.run(watchField);
  const drawnOn = async (tick) => {
    await browser.run(() => globalThis.drawn.clear());
    await goTo(browser, tick, 0);
    return browser.run(() => Object.fromEntries(globalThis.drawn));
  };

  await t.test("the log has a sentence for each", async () => {
    for (const [kind, sentence] of [
      ["cast", /^witch #1 casts blink at 2, 2$/m],
      ["move", /^witch #1 teleports to 2, 2$/],
      ["zone", /^witch #1 leaves a zone of scorched at 10, 4 \(radius 2, enemies\)$/],
      ["transform", /^ogre #3 takes the form of sheep\nogre #3 has its own form again$/],
      ["convert", /^ogre #4 now fights for team 1\nogre #4 now fights for team 2$/],
      ["copy", /^might @\d+ is transferred from ogre #3 to witch #1$/],
      ["cooldown", /^witch #1 sets the wait of witch #1 for blink to 2.2 s$/],
      ["channel", /^witch #1 channels drain on ogre #3$/],
      ["rise", /^hero #2 rises with 60 hp\nimp #5 rises with 25 hp, raised by witch #1\n/],
      ["death", /^totem #6 is dismissed$/m],
    ]) {
      await browser.choose("#log-kind", kind);
      assert.match(await browser.text("#log .text"), sentence);
    }
    await browser.choose("#log-kind", "");
  });

  await t.test("the field has their labels, and a convert has its new side's colour", async () => {
    const drawn = await drawnOn(35);
    for (const label of ["scorched: enemies, 1.0 s", "rises in 0.3 s", "drain 0.9 s"])
      assert.ok(label in drawn, `${label} in ${Object.keys(drawn)}`);
    assert.deepEqual([drawn.Sh.body, drawn.Og.body], [ORANGE, BLUE]);
    assert.deepEqual(await browser.texts("#teams .team"), ["Team 12 units", "Team 21 unit"]);
  });

  await t.test("a click on a corpse tells when it rises, and nothing of a later death", async () => {
    const label = (await drawnOn(34))["rises in 0.4 s"];
    const corner = await browser.pointIn("#field", 0, 0);
    const point = { x: corner.x + label.left, y: corner.y + label.top + 20 };
    await browser.drag(point, point);
    assert.match(await browser.text("#unit .corpse"), /corpse at10, 0risesin 0.4 s.*with60 hp/);
    assert.doesNotMatch(await browser.text("#unit"), /tick 70/);
  });

  await t.test("the inspector tells what each unit has become", async () => {
    for (const [unit, selector, words] of [
      [1, ".vitals", /channelsdrainon ogre #3, 0.9 s left/],
      [1, ".abilities", /blink1 chargeone more on tick 92/],
      [1, ".zones", /scorchedenemies, 1.0 sat 10, 4, radius 2/],
      [3, ".vitals", /formsheep/],
      [4, ".vitals", /ownerseat 1fights forteam 1/],
      [6, ".vitals", /isa propsummoned bywitch #1time left1.1 s/],
    ]) {
      await goTo(browser, 35, unit);
      assert.match(await browser.text(`#unit ${selector}`), words);
    }
  });
});
