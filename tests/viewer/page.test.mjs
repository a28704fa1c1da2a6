import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser, eventually } from "./browser.mjs";
import { AMBUSH, DEMO, inRepository, record, show, verify, view } from "./programs.mjs";
import { assertShows, goTo, openAll, tickOn } from "./reading.mjs";

const VICTIM = "</script><img src=x onerror=alert(1)> #2";

test("the page", async (t) => {
  const browser = await Browser.open();
  t.after(() => browser.close());
  const demo = record(DEMO, "demo.phx");
  const demoTicks = verify(demo).ticks;
  const demoUrl = (await view(t, demo)).url;
  const ambushUrl = (await view(t, record(AMBUSH, "ambush.phx"))).url;
  const open = (url) => openAll(browser, url);

  await t.test("opens on a link's tick and unit, and shows what replay show prints, either way", async () => {
    await open(`${demoUrl}#tick=90&unit=3`);
    await assertShows(browser, demo, 90, 3);
    // Both sides of a stretch's edge, and back.
    for (const tick of [299, 300, demoTicks, 150, 0]) {
      const { units, events } = show(demo, tick);
      const busiest = [...units].sort((a, b) => b.effects.length - a.effects.length)[0];
      const picked = [
        busiest,
        units.at(-1),
        units.find(({ shield }) => shield),
        units.find(({ blocked }) => blocked[0]),
      ];
      for (const { id } of new Set(picked.filter(Boolean))) {
        await goTo(browser, tick, id);
        await assertShows(browser, demo, tick, id);
        const kinds = events
          .filter(({ source, target }) => source === id || target === id)
          .map(({ kind }) => kind);
        assert.deepEqual((await browser.texts("#log .now .kind")).slice(0, 10), kinds.slice(0, 10));
      }
    }
  });

  await t.test("obeys a new address even if it writes its own before it hears of that", async () => {
    await open(`${demoUrl}#tick=90&unit=3`);
    const race = async () => {
      const { setTimeout: realTimeout } = window;
      const rewrite = await new Promise((caught) => {
        window.setTimeout = (due, ms) =>
          String(due).includes("replaceState") ? caught(due) : realTimeout(due, ms);
        document.getElementById("step-on").click();
      });
      window.setTimeout = realTimeout;
      location.hash = "tick=150&unit=3";
      rewrite();
      await new Promise((heard) => addEventListener("hashchange", heard, { once: true }));
    };
    await browser.run(race);
    await browser.settle();
    assert.equal(await tickOn(browser), 150);
    await eventually(() => browser.run(() => location.hash === "#tick=150&unit=3"), "the address");
  });

  await t.test("scrubs by dragging, and keeps the place in its address", async () => {
    const { id } = show(demo, demoTicks).units[0];
    await open(`${demoUrl}#unit=${id}`);
    await browser.drag(
      await browser.pointIn("#scrubber", 0.9, 0.75),
      await browser.pointIn("#scrubber", 0.5, 0.75),
    );
    const tick = await tickOn(browser);
    assert.ok(Math.abs(tick - demoTicks / 2) <= 1, `tick ${tick} is the middle`);
    await assertShows(browser, demo, tick, id);
    await eventually(
      () => browser.run((is) => location.hash === is, `#tick=${tick}&unit=${id}`),
      "the address",
    );
  });

  await t.test("steps, plays, pauses and changes speed by keyboard", async () => {
    await open(demoUrl);
    for (const [keys, tick] of [
      [["ArrowRight", "ArrowRight", "ArrowLeft"], 1],
      [["Shift+ArrowRight"], 31],
      [["End"], demoTicks],
      [["Home", "ArrowLeft"], 0],
      [["g", "4", "2", "Enter"], 42],
    ]) {
      await browser.press(...keys);
      assert.equal(await tickOn(browser), tick);
    }
    await browser.press("n", "n", " ");
    await eventually(async () => (await tickOn(browser)) > 42, "play");
    await browser.press(" ");
    await assertShows(browser, demo, await tickOn(browser), 2);
    await browser.press("PageDown", "PageDown", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", " ");
    assert.equal(await browser.text("#speed :checked"), "16×");
    await browser.waitForText("#teams", /victory for team/);
    assert.equal(await browser.text("#hash"), verify(demo).hash);
  });

  await t.test("selects the unit under a click, and shows names as text", async () => {
    await open(`${ambushUrl}#tick=30`);
    // The two stand 10 apart about the middle, and the camera comes no closer than 50 pixels a length.
    const middle = await browser.pointIn("#field");
    for (const [across, title] of [
      [-250, "<script> #1 team 1"],
      [0, "Units"],
      [250, `${VICTIM} team 2`],
    ]) {
      const point = { x: middle.x + across, y: middle.y };
      await browser.drag(point, point);
      assert.equal(await browser.text("#unit-title"), title);
    }
    assert.match(await browser.text("#unit"), /<b>burn<\/b> @2×1from <script> #1/);
    assert.deepEqual(await browser.texts("img, main script"), []);
  });

  await t.test("has a row of the timeline for each instance, which filters the log", async () => {
    await open(`${ambushUrl}#unit=2`);
    assert.deepEqual(await browser.texts("#timeline .effect"), [
      "<b>burn</b> @1",
      "<b>burn</b> @2",
      "smite @3",
    ]);
    // A burn put on at tick T pays on T + 1 and T + 11, and goes with its last segment.
    const titles = await browser.run(() => [...document.querySelectorAll(".span")].map(({ title }) => title));
    assert.deepEqual(
      titles.map((title) => title.split(":")[0]),
      ["Ticks 10–20", "Ticks 25–35", "Ticks 70–70"],
    );
    await browser.click("#timeline [data-uid='2']");
    assert.deepEqual(await browser.texts("#log .tick"), ["25", "26", "36", "36"]);
    await browser.click("#log .line:nth-child(2) .tick");
    assert.equal(await tickOn(browser), 26);
  });

  await t.test("has a row for an instance that came and went within one tick", async (t) => {
    await open((await view(t, record(inRepository("tests/viewer/last-gasp.toml"), "gasp.phx"))).url);
    assert.deepEqual(await browser.texts("#timeline .effect"), ["curse @1"]);
  });

  await t.test("filters the log by name, unit and kind", async () => {
    await open(ambushUrl);
    await browser.press("/", ..."SMITE #2");
    assert.deepEqual(await browser.texts("#log .kind"), ["command", "apply", "damage", "remove"]);
    await browser.choose("#log-kind", "damage");
    assert.deepEqual(await browser.texts("#log .text"), [
      `<script> #1 hits ${VICTIM} for 84 true by smite @3`,
    ]);
    await browser.choose("#log-text", "refused");
    await browser.choose("#log-kind", "command");
    assert.deepEqual(await browser.texts("#log .text"), [
      "The scenario orders <script> #1: move to 5, 5 refused: cannot_move",
    ]);
  });

  await t.test("words casts that take time, shoves and narrow escapes", async (t) => {
    for (const [mechanic, kind, lines] of [
      ["interruptible-cast", "interrupt", ["mage #4 stops casting meteor (control)"]],
      ["interruptible-cast", "cast", ["mage #1 casts meteor at 6, 0"]],
      ["knockback", "move", ["dummy #2 is moved away from brute #1 by knockback (5)"]],
      ["cheat-death", "survive", ["dummy #2 survives with 1 hp"]],
    ]) {
      const file = record(inRepository(`tests/cases/cookbook/${mechanic}.toml`), `${kind}.phx`);
      await open((await view(t, file)).url);
      await browser.choose("#log-kind", kind);
      assert.deepEqual(await browser.texts("#log .text"), lines);
    }
  });

  await t.test("words misses, and tells an ally that is followed from a target", async (t) => {
    const { url } = await view(t, record(inRepository("tests/tools/dodge.toml"), "dodge.phx"));
    await open(url);
    await browser.choose("#log-kind", "miss");
    const line = "rogue #2 evades the attack of archer #1 by blur @1";
    assert.deepEqual(await browser.texts("#log .text"), [line, line]);
    await goTo(browser, 10, 1);
    assert.match(await browser.text("#unit"), /targetrogue #2/);
    await goTo(browser, 10, 3);
    assert.match(await browser.text("#unit"), /followsrogue #2/);
  });

  await t.test("goes from mark to mark, and charts health and damage up to the playhead", async () => {
    await open(ambushUrl);
    for (const tick of [10, 25, 40]) {
      await browser.press("]");
      assert.equal(await tickOn(browser), tick);
    }
    // Four segments of 4 have landed.
    assert.deepEqual(await browser.texts("#health-now span"), ["50", "84"]);
    await browser.choose("#damage-of", "all");
    assert.deepEqual(await browser.texts("#damage .bar-row"), ["<script> #116"]);
    await browser.press("]", "]");
    assert.equal(await tickOn(browser), 71);
    assert.match(await browser.text("#unit"), /^Dead.*is killed by <script> #1/);
    for (const [grouping, bars] of [
      ["effect", ["smite84", "<b>burn</b>16"]],
      ["type", ["<script>100"]],
      ["unit", ["<script> #1100"]],
    ]) {
      await browser.choose("#damage-by", grouping);
      assert.deepEqual(await browser.texts("#damage .bar-row"), bars);
    }
  });

  await t.test("charts damage and health that pass the range of a cell", async (t) => {
    const titans = record(inRepository("tests/tools/titans.toml"), "titans.phx");
    await open(`${(await view(t, titans)).url}#tick=151`);
    assert.equal((await browser.texts("#health-now span"))[0], "2.7M");
    // The titan has landed six hits of 900,000.001.
    for (const grouping of ["unit", "type", "effect"]) {
      await browser.choose("#damage-by", grouping);
      assert.equal(await browser.run(() => document.querySelector("#damage .figure").title), "5400000.006");
    }
  });

  await t.test("says so when a link's tick is past the end", async () => {
    await open(`${ambushUrl}#tick=500&unit=nonsense`);
    assert.equal(await browser.text("#notices"), "There is no tick 500 here, only 0 to 71.");
  });

  await t.test("opens late in field-10k with that tick's stretch, and shows its values", async (t) => {
    const field = record(inRepository("tests/bench/field-10k.toml"), "field.phx", "--ticks", 80);
    await browser.visit(`${(await view(t, field)).url}#tick=75&unit=5071`);
    await assertShows(browser, field, 75, 5071);
    assert.doesNotMatch(
      browser.requests.find((url) => url.includes("/stretch/")),
      /\/0$/,
    );
    await goTo(browser, 50, 10140);
    await assertShows(browser, field, 50, 10140);
  });
});
