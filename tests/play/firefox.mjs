// Drives headless Firefox over WebDriver BiDi, as far as a `Player` needs. FIREFOX names another program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createRequire } from "node:module";
import { Browser, eventually } from "../viewer/browser.mjs";
import { inRepository, scratch } from "../viewer/programs.mjs";

const WebSocket = createRequire(inRepository("client/typescript/"))("ws");
const BUTTONS = { left: 0, right: 2 };

export class Firefox {
  #calls = new Map();
  problems = [];
  settle = Browser.prototype.settle;
  texts = Browser.prototype.texts;
  text = Browser.prototype.text;
  waitForText = Browser.prototype.waitForText;
  pointIn = Browser.prototype.pointIn;

  static async open() {
    const browser = new Firefox();
    const flags = [
      "--headless",
      "--no-remote",
      "--remote-debugging-port=0",
      "--profile",
      mkdtempSync(scratch("firefox-")),
    ];
    const env = { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" };
    browser.process = spawn(process.env.FIREFOX ?? "firefox-esr", flags, {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    let said = "";
    browser.process.stderr.on("data", (text) => (said += text));
    const [, address] = await eventually(() => /(ws:\S+)\s/.exec(said), "Firefox to listen");
    browser.socket = new WebSocket(`${address}/session`).on("message", (text) =>
      browser.#take(JSON.parse(text)),
    );
    await once(browser.socket, "open");
    await browser.#call("session.new", { capabilities: {} });
    await browser.#call("session.subscribe", { events: ["log.entryAdded"] });
    browser.context = (await browser.#call("browsingContext.create", { type: "tab" })).context;
    return browser;
  }

  #take({ id, result, error, message, params }) {
    if (error) this.#calls.get(id).reject(new Error(message));
    else if (id) this.#calls.get(id).resolve(result);
    // Firefox counts a lost connection among the errors of the page.
    else if (params.type === "javascript" && params.level === "error" && !params.text.includes(" ws://"))
      this.problems.push(params.text);
  }

  #call(method, params) {
    const id = this.#calls.size + 1;
    this.socket.send(JSON.stringify({ id, method, params }));
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  async close() {
    this.#call("browser.close", {});
    await once(this.process, "exit");
  }

  resize(width, height) {
    return this.#call("browsingContext.setViewport", { context: this.context, viewport: { width, height } });
  }

  async visit(url) {
    await this.#call("browsingContext.navigate", { context: this.context, url, wait: "complete" });
    await this.settle();
  }

  async run(action, ...values) {
    const expression = `(async () => JSON.stringify([await (${action})(...${JSON.stringify(values)})]))()`;
    const answer = await this.#call("script.evaluate", {
      expression,
      target: { context: this.context },
      awaitPromise: true,
    });
    assert.equal(answer.exceptionDetails?.text, undefined);
    return JSON.parse(answer.result.value)[0];
  }

  mouse(type, { x, y }, button) {
    const step =
      type === "mouseMoved"
        ? { type: "pointerMove", x: Math.round(x), y: Math.round(y) }
        : { type: type === "mousePressed" ? "pointerDown" : "pointerUp", button: BUTTONS[button] };
    return this.#call("input.performActions", {
      context: this.context,
      actions: [{ type: "pointer", id: "mouse", actions: [step] }],
    });
  }

  async screenshot() {
    return (await this.#call("browsingContext.captureScreenshot", { context: this.context })).data;
  }
}
