import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Browser, eventually } from "./browser.mjs";
import { inRepository, phalanx, record, scratch, view } from "./programs.mjs";
import { goTo, openAll, tickOn } from "./reading.mjs";

/** The page begins anew for another view, and no script can run in it meanwhile. */
async function switchTo(browser, team) {
  await browser.run((value) => {
    const chooser = Object.assign(document.getElementById("viewpoint"), { value });
    globalThis.isOld = true;
    setTimeout(() => chooser.dispatchEvent(new Event("change")));
  }, team);
  await eventually(() => browser.run(() => !globalThis.isOld).catch(() => false), "the other view");
  await browser.settle();
}

/** How light the field is in the middle of each of these cells of row 0, as the camera fits the map. */
function lightOf(columns) {
  const canvas = document.getElementById("field");
  const cellPixels = (canvas.width - 88) / 40;
  return columns.map((column) => {
    const pixel = canvas
      .getContext("2d")
      .getImageData(44 + (column + 0.5) * cellPixels, canvas.height / 2 - cellPixels, 1, 1);
    return pixel.data[2];
  });
}

test("a long battle's forgotten units", async (t) => {
  const wasps = JSON.stringify(inRepository("tests/tools/wasps.toml"));
  writeFileSync(scratch("wasps.toml"), `include = [${wasps}]\nrules.fog = true\n`);
  const browser = await Browser.open();
  t.after(() => browser.close());
  const { url } = await view(t, record(scratch("wasps.toml"), "wasps.phx"));
  await browser.visit(url);
  await browser.waitForText("#status", /Complete/);

  await goTo(browser, 60, 62);
  assert.equal(await browser.text("#unit-title"), "wasp #62 team 1");
  assert.match(await browser.text("#unit .sight"), /team 2sees it since tick 60#62 in its view/);
  await goTo(browser, 60, 12);
  assert.match(await browser.text("#unit"), /It has died and been forgotten/);
  await goTo(browser, 10, 12);
  assert.match(await browser.text("#unit"), /summoned byhive #1/);

  await switchTo(browser, 2);
  assert.equal(await browser.text("#unit-title"), "wasp #12 (true #12) team 1");
  await browser.press("End");
  await browser.waitForText("#unit", /Team 2 has forgotten it/);
  await browser.visit(`${url}#tick=60&unit=13&team=2`);
  assert.match(await browser.text("#unit"), /Team 2 has not seen, or has forgotten, true unit #13/);
});

// The scenario's first lines say what happens on which tick.
test("a team's point of view", async (t) => {
  const file = record(inRepository("tests/client/dusk.toml"), "dusk.phx");
  const cells = [{ table: "units", row: [4], column: "base.hp", client: 1, server: 2 }];
  writeFileSync(scratch("dusk.desync-1.json"), JSON.stringify({ tick: 7, team: 1, view: 1, cells }));
  const hashOf = (tick) =>
    JSON.parse(phalanx("replay", "show", file, "--tick", tick, "--team", 1).stdout).hash;
  const browser = await Browser.open();
  t.after(() => browser.close());
  const { url } = await view(t, file);
  await browser.visit(url);
  await browser.waitForText("#status", /Complete/);

  await t.test("the all-seeing view says who sees a unit, and whose ids a desync report has", async () => {
    await goTo(browser, 7, 2);
    assert.match(await browser.text("#unit .sight"), /team 1sees it since tick 2#4 in its view/);
    assert.match(await browser.text("#desync"), /rogue #2 \(#4 of team 1's view\)/);
    await goTo(browser, 25, 1);
    assert.match(await browser.text("#unit .sight"), /team 1has never seen it/);
  });

  await t.test("the switch keeps the tick and the unit", async () => {
    await goTo(browser, 25, 2);
    await switchTo(browser, 1);
    assert.equal(await tickOn(browser), 25);
    assert.equal(await browser.text("#hash"), hashOf(25));
    assert.equal(await browser.text("#unit-title"), "rogue #4 (true #2) team 2");
    assert.match(await browser.text("#unit"), /Out of sight.*lost it on tick 20.*last seen at cell 5, 1/);
    await browser.choose("#log-kind", "death");
    await browser.press("Escape");
    assert.match(await browser.text("#damage"), /^imp #3 \(true #4\)1K$/);
    assert.match(await browser.text("#log .text"), /^imp #3 \(true #4\)[^\n]*$/);
  });

  await t.test("it hides what the team does not know, and shades the ground", async () => {
    await browser.visit(`${url}#tick=7&unit=2&team=1`);
    assert.match(await browser.text("#unit"), /aim hidden.*target and ordershidden.*goldhidden/);
    await browser.visit(`${url}#tick=45&unit=1&team=1`);
    assert.match(await browser.text("#unit"), /Team 1 has not seen true unit #1 by this tick/);
    const [now, before, never] = await browser.run(lightOf, [29, 4, 15]);
    assert.ok(now > before && before > never, `${now}, ${before}, ${never}`);
  });

  await t.test("its health chart has only the units in sight", async () => {
    for (const tick of [1, 7, 25]) {
      await openAll(browser, `${url}#tick=${tick}&team=1`);
      const { units } = JSON.parse(phalanx("replay", "show", file, "--tick", tick, "--team", 1).stdout);
      const sums = [1, 2].map((side) =>
        units.filter(({ team }) => team === side).reduce((sum, { attributes }) => sum + attributes.hp, 0),
      );
      assert.equal(await browser.text("#health-title"), "Health in sight");
      assert.deepEqual(await browser.texts("#health-now span"), sums.map(String));
    }
  });

  await t.test("an exported page has the views", async () => {
    assert.equal(phalanx("replay", "view", file, "--out", scratch("dusk.html")).status, 0);
    await browser.visit(`${pathToFileURL(scratch("dusk.html"))}#tick=45`);
    await switchTo(browser, 1);
    assert.equal(await browser.text("#hash"), hashOf(45));
  });
});
