import assert from "node:assert/strict";
import { test } from "node:test";
import { DEMO, inRepository, phalanx, record, view } from "./programs.mjs";
import { goTo, openAll, smallBrowser, tickOn } from "./reading.mjs";

/** Scrolls through the log. It gives each line that was ever wholly in sight, and those that hid some text. */
function readWholeLog() {
  const log = document.getElementById("log");
  const [lines, cut] = [[], []];
  for (let first = 0; ; first = lines.length) {
    log.scrollTop = first * 22;
    log.dispatchEvent(new Event("scroll"));
    const start = Math.round(log.scrollTop / 22);
    const rows = [...log.querySelectorAll(".line")].slice(first - start);
    const whole = rows.filter(
      (row) => row.getBoundingClientRect().bottom <= log.getBoundingClientRect().bottom + 0.5,
    );
    if (whole.length === 0) return { lines, cut };
    for (const row of whole) {
      const text = row.querySelector(".text");
      lines.push(text.textContent);
      if (text.scrollWidth > text.clientWidth || text.scrollHeight > text.clientHeight)
        cut.push(text.textContent);
    }
  }
}

/** The least contrast, as WCAG measures it, of any text in the lines after the playhead. */
function faintestFutureText() {
  const channels = (color) =>
    color
      .match(/[\d.]+/g)
      .slice(0, 3)
      .map(Number);
  const light = (rgb) =>
    rgb.reduce(
      (sum, value, i) => sum + [0.2126, 0.7152, 0.0722][i] * ((value / 255 + 0.055) / 1.055) ** 2.4,
      0,
    );
  const ground = channels(getComputedStyle(document.getElementById("log-panel")).backgroundColor);
  const contrasts = [...document.querySelectorAll("#log .future *")].map((element) => {
    const opacity = Number(getComputedStyle(element.closest(".line")).opacity);
    const ink = channels(getComputedStyle(element).color).map(
      (value, i) => ground[i] + (value - ground[i]) * opacity,
    );
    return (light(ink) + 0.05) / (light(ground) + 0.05);
  });
  return contrasts.length > 0 ? Math.min(...contrasts) : 0;
}

test("the log and the damage chart", async (t) => {
  const browser = await smallBrowser(t);
  const demo = record(DEMO, "demo.phx");
  const { url } = await view(t, demo);
  const count = async () => Number(/^[\d,]+/.exec(await browser.text("#log-count"))[0].replace(",", ""));
  const events = phalanx("replay", "events", demo)
    .stdout.trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const linesOf = (unit) => events.filter(({ source, target }) => source === unit || target === unit).length;
  await openAll(browser, url);
  const { lines, cut } = await browser.run(readWholeLog);

  await t.test("every line can be read to its end", async () => {
    assert.equal(lines.length, await count());
    assert.deepEqual(cut, []);
  });

  await t.test("the lines of the tick shown are in sight, however those above them wrap", async () => {
    const isInSight = () => {
      const { top, bottom } = document.getElementById("log").getBoundingClientRect();
      const line = document.querySelector("#log .now").getBoundingClientRect();
      return line.top >= top - 0.5 && line.bottom <= bottom + 0.5;
    };
    for (const { tick } of events.filter((_, i) => i % 100 === 0)) {
      await goTo(browser, tick, 0);
      assert.ok(await browser.run(isInSight), `tick ${tick}`);
    }
  });

  await t.test("the filter finds each word that the lines show", async () => {
    const words = new Set(
      lines
        .join(" ")
        .toLowerCase()
        .match(/[a-z_]{4,}|×2/g),
    );
    for (const word of ["killed", "refreshed", "×2"]) assert.ok(words.has(word), word);
    for (const word of words) {
      await browser.choose("#log-text", word);
      const showing = lines.filter((line) => line.toLowerCase().includes(word)).length;
      assert.ok((await count()) >= showing, `${word} is in ${showing} lines`);
    }
  });

  await t.test("a hit on a shield is shown whole, and found by its words", async (t) => {
    await openAll(
      browser,
      (await view(t, record(inRepository("tests/tools/ambush.toml"), "shield.phx"))).url,
    );
    await browser.choose("#log-text", "hits absorbed");
    assert.deepEqual(await browser.run(readWholeLog), {
      lines: ["archer #1 hits knight #3 for 18 physical (raw 40, reacted 36, absorbed 5)"],
      cut: [],
    });
  });

  await t.test("a search that takes several frames finds all its lines", async (t) => {
    const hill = record(inRepository("content/packs/mass-battle/hold-the-hill.toml"), "hill.phx");
    const attacks = phalanx("replay", "events", hill, "--kind", "attack").stdout.trim().split("\n").length;
    await openAll(browser, (await view(t, hill)).url);
    await browser.choose("#log-text", "attacks");
    await browser.waitForText("#log-count", /lines$/);
    assert.equal(await count(), attacks);
  });

  await t.test("selecting a unit narrows the log, also after a click on an instance", async () => {
    await openAll(browser, `${url}#tick=200&unit=2`);
    assert.equal(await count(), linesOf(2));
    for (const [select, unit] of [
      [() => browser.click("#log [data-unit='2']"), 2],
      [() => browser.press("n"), 3],
    ]) {
      await browser.click("#timeline .line:nth-child(2) [data-uid]");
      const uid = Number(await browser.run(() => document.getElementById("log-text").value.slice(1)));
      assert.equal(await count(), events.filter(({ effect_uid }) => effect_uid === uid).length);
      await select();
      assert.equal(await count(), linesOf(unit));
    }
  });

  await t.test("a click on a link in a line also goes to the line's tick", async () => {
    for (const link of ["[data-unit]", "[data-uid]"]) {
      await openAll(browser, `${url}#tick=200`);
      await browser.choose("#log-kind", "apply");
      const tick = Number(await browser.text("#log .line:first-child .tick"));
      assert.notEqual(tick, 200);
      await browser.click(`#log .line:first-child ${link}`);
      assert.equal(await tickOn(browser), tick);
    }
  });

  await t.test("lines after the playhead are as easy to read as the others", async () => {
    await openAll(browser, `${url}#tick=200&unit=2`);
    assert.ok((await browser.run(faintestFutureText)) >= 4.5);
  });

  await t.test("the damage chart follows the selection, and its title says whose damage it is", async () => {
    const story = JSON.parse(phalanx("replay", "explain", demo, "--unit", 2, "--tick", 200, "--json").stdout);
    const total = () =>
      browser.run(() =>
        [...document.querySelectorAll("#damage .figure")].reduce(
          (sum, { title }) => sum + Math.round(title * 1000),
          0,
        ),
      );
    await openAll(browser, `${url}#tick=200&unit=2`);
    for (const [scope, title, amount] of [
      [null, "Damage to paladin #2", story.damage_taken],
      ["dealt", "Damage by paladin #2", story.damage_dealt],
    ]) {
      if (scope) await browser.choose("#damage-of", scope);
      assert.equal(await browser.text("#damage-of :checked"), title);
      for (const grouping of ["unit", "type", "effect"]) {
        await browser.choose("#damage-by", grouping);
        assert.equal((await total()) / 1000, amount);
      }
    }
    await browser.press("Escape");
    assert.equal(await browser.text("#damage-of :checked"), "Damage to all units");
  });

  await t.test("an instance has the name that explain gives it", async () => {
    await goTo(browser, 200, 2);
    const [name] = await browser.texts("#unit .effects .effect");
    assert.ok(
      phalanx("replay", "explain", demo, "--effect", name.split(" ")[1]).stdout.includes(
        `${name} on paladin 2`,
      ),
    );
  });
});
