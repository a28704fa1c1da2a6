import assert from "node:assert/strict";
import { test } from "node:test";
import { AMBUSH, record, view } from "./programs.mjs";
import { openAll, smallBrowser, tickOn } from "./reading.mjs";

const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, ArrowUp: 38, ArrowDown: 40 };

test("the keys", async (t) => {
  const browser = await smallBrowser(t);
  const url = `${(await view(t, record(AMBUSH, "ambush.phx"))).url}#tick=20&unit=1`;
  const valueOf = (id) => browser.run((one) => document.getElementById(one).value, id);
  const isDialogOpen = () => browser.run(() => document.getElementById("keys").open);
  /** The browser's own controls go by a key's code. */
  const strike = async (...keys) => {
    for (const key of keys) {
      for (const type of ["rawKeyDown", "keyUp"])
        await browser.call("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode: KEY_CODES[key] });
      await browser.settle();
    }
  };

  await t.test("are the page's again after a list was clicked, whether or not it changed", async () => {
    for (const [keys, grouping] of [
      [["ArrowDown", "Enter"], "type"],
      [["Escape"], "unit"],
    ]) {
      await openAll(browser, url);
      await browser.click("#damage-by");
      await strike(...keys, "ArrowUp");
      assert.deepEqual([await valueOf("damage-by"), await valueOf("speed")], [grouping, "2"]);
    }
  });

  await t.test("are a list's own when Tab led to it", async () => {
    await openAll(browser, url);
    await browser.press("/");
    await strike("Tab", "ArrowDown");
    assert.deepEqual([await valueOf("log-kind"), await valueOf("speed")], ["command", "1"]);
  });

  await t.test("are the page's again however the dialog was closed", async () => {
    const corner = { x: 5, y: 5 };
    for (const close of [
      () => browser.click("#keys button"),
      () => strike("Escape"),
      () => browser.drag(corner, corner),
    ]) {
      await openAll(browser, url);
      await browser.click("#show-keys");
      assert.ok(await isDialogOpen());
      await close();
      await browser.press(" ");
      assert.ok(!(await isDialogOpen()));
      assert.notEqual(await tickOn(browser), 20);
      assert.match(await browser.text("#unit-title"), /#1 team 1/);
    }
  });

  await t.test("Esc drops a number that is being typed, and Enter leaves any box", async () => {
    await openAll(browser, url);
    await browser.press("g", "5", "0", "Escape");
    await browser.press("u", "2", "Escape");
    assert.equal(await tickOn(browser), 20);
    assert.match(await browser.text("#unit-title"), /#1 team 1/);
    await browser.press("g", "Enter", "ArrowRight");
    await browser.press("/", "b", "Enter", "ArrowRight");
    assert.deepEqual([await tickOn(browser), await valueOf("log-text")], [22, "b"]);
  });
});
