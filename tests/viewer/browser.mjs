// Drives headless Chromium over the DevTools protocol, on a pipe. CHROMIUM names another program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Only a failing test waits this long. */
const PATIENCE_MS = 30_000;

/** Asks until the answer is truthy. */
export async function eventually(ask, what) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`gave up waiting for ${what}`);
}

export class Browser {
  #profile = mkdtempSync(join(tmpdir(), "phalanx-chromium-"));
  #calls = new Map();
  #lastId = 0;
  /** Uncaught errors, refusals by the page's policy, and dialogs. */
  problems = [];
  requests = [];

  static async open() {
    const browser = new Browser();
    await once(browser.process, "spawn");
    const { targetId } = await browser.call("Target.createTarget", { url: "about:blank" });
    browser.sessionId = (await browser.call("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.call(`${domain}.enable`);
    await browser.resize(1440, 900);
    return browser;
  }

  constructor() {
    const flags = ["headless", "remote-debugging-pipe", "no-first-run", `user-data-dir=${this.#profile}`];
    for (const part of [
      "gpu",
      "quic",
      "background-networking",
      "component-update",
      "sync",
      "dev-shm-usage",
    ]) {
      flags.push(`disable-${part}`);
    }
    if (process.getuid() === 0) flags.push("no-sandbox");
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.process = spawn(
      process.env.CHROMIUM ?? "chromium",
      flags.map((flag) => `--${flag}`),
      { stdio },
    );
    let unread = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#take(JSON.parse(message));
    });
  }

  #take({ id, result, error, method, params }) {
    const call = this.#calls.get(id);
    if (error) call.reject(new Error(error.message));
    else if (call) call.resolve(result);
    else if (method === "Runtime.exceptionThrown") this.problems.push(params.exceptionDetails);
    else if (method === "Page.javascriptDialogOpening") this.problems.push(params);
    else if (method === "Log.entryAdded" && params.entry.source === "security") this.problems.push(params);
    else if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
  }

  call(method, params = {}) {
    const id = ++this.#lastId;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  async close() {
    this.sessionId = undefined;
    this.call("Browser.close");
    await once(this.process, "exit");
    rmSync(this.#profile, { recursive: true, force: true, maxRetries: 10 });
  }

  resize(width, height) {
    return this.call("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: false,
    });
  }

  /** A PNG, in base64. */
  async screenshot() {
    return (await this.call("Page.captureScreenshot")).data;
  }

  mouse(type, point, button = "none") {
    const buttons = type === "mouseReleased" ? 0 : { left: 1, right: 2 }[button];
    return this.call("Input.dispatchMouseEvent", { type, ...point, button, buttons, clickCount: 1 });
  }

  /** Runs a function in the page. */
  async run(action, ...values) {
    const expression = `(${action})(...${JSON.stringify(values)})`;
    const answer = await this.call("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    assert.equal(answer.exceptionDetails?.exception?.description, undefined);
    return answer.result.value;
  }

  async visit(url) {
    await this.call("Page.navigate", { url: "about:blank" });
    this.requests = [];
    await this.call("Page.navigate", { url });
    await this.settle();
  }

  /** Waits until the page shows the tick that it was asked for. */
  async settle() {
    const isDrawn = async () => {
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
      return document.body?.ariaBusy === "false";
    };
    await eventually(() => this.problems.length > 0 || this.run(isDrawn), "the page to draw");
    assert.deepEqual(this.problems.splice(0), []);
  }

  texts(selector) {
    return this.run((all) => [...document.querySelectorAll(all)].map((each) => each.textContent), selector);
  }

  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  async waitForText(selector, pattern) {
    await eventually(async () => pattern.test(await this.text(selector)), `${pattern} in ${selector}`);
  }

  /** The point at these shares of an element's width and height. */
  pointIn(selector, across = 0.5, down = 0.5) {
    const measure = (one, across, down) => {
      const { left, top, width, height } = document.querySelector(one).getBoundingClientRect();
      return { x: left + width * across, y: top + height * down };
    };
    return this.run(measure, selector, across, down);
  }

  async drag(from, to) {
    const mouse = (type, point) =>
      this.call("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
    await mouse("mousePressed", from);
    if (to !== from) await mouse("mouseMoved", to);
    await mouse("mouseReleased", to);
    await this.settle();
  }

  async click(selector, across, down) {
    const point = await this.pointIn(selector, across, down);
    await this.drag(point, point);
  }

  /** Each is a key's name, such as "g" or "ArrowLeft", after "Shift+" if need be. */
  async press(...keys) {
    for (const written of keys) {
      const key = written.replace("Shift+", "");
      const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
      await this.call("Input.dispatchKeyEvent", {
        type: "keyDown",
        key,
        text,
        modifiers: key === written ? 0 : 8,
      });
      await this.call("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
    await this.settle();
  }

  async choose(selector, value) {
    const set = (one, value) => {
      const control = Object.assign(document.querySelector(one), { value });
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
    };
    await this.run(set, selector, value);
    await this.settle();
  }
}
