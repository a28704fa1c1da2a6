// A person at the game's page. They may look at anything, but act only with the mouse.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { once } from "node:events";
import { basename, join } from "node:path";
import { Browser, eventually } from "../viewer/browser.mjs";
import { inRepository, scratch, start } from "../viewer/programs.mjs";

/** A port that is free together with the next, and below those that the system hands out. */
export async function freePorts() {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    const servers = [port, port + 1].map((each) => createServer().listen(each, "127.0.0.1"));
    const opened = await Promise.allSettled(servers.map((server) => once(server, "listening")));
    await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
    if (opened.every(({ status }) => status === "fulfilled")) return port;
  }
}

/** Starts `phalanx play`. `links` has the host's first. */
export async function host(test, scenario, ...options) {
  const listen = options.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const game = start(test, [
    "play",
    scenario,
    "--no-open",
    "--replays",
    scratch("replays"),
    ...listen,
    ...options,
  ]);
  await eventually(() => /Ctrl-C|error/.test(game.stderr), "the game's address");
  await eventually(
    () => game.stdout.endsWith("\n") || assert.doesNotMatch(game.stderr, /error/),
    "its links",
  );
  return Object.assign(game, { links: game.stdout.match(/http:\S+/g) });
}

/** `crash` kills the server, sees the page say so, and starts the same command again. */
export async function playAlone(test, scenario, ...options) {
  const words = [
    inRepository(`content/packs/${scenario}.toml`),
    "--listen",
    `127.0.0.1:${await freePorts()}`,
    ...options,
  ];
  const game = await host(test, ...words);
  const player = await Player.join(test, game.links[0]);
  const crash = async () => {
    await game.stop("SIGKILL");
    await player.sees("#proof", /Reconnecting/);
    await player.look(`${basename(scenario)}-reconnecting`);
    assert.deepEqual((await host(test, ...words)).links, game.links);
    await player.sees("#proof", /verified/);
  };
  const name = basename(scenario);
  return { player, crash, link: game.links[0], recording: scratch(`replays/play-${name}/${name}.phx`) };
}

export class Player {
  /** With SCREENSHOTS set to a folder, `look` saves a picture there. */
  static async join(test, link) {
    const browser = await (
      process.env.BROWSER_UNDER_TEST === "firefox" ? (await import("./firefox.mjs")).Firefox : Browser
    ).open();
    test.after(() => browser.close());
    await browser.resize(1280, 720);
    await browser.visit(link);
    return Object.assign(new Player(), { browser });
  }

  async look(name) {
    assert.deepEqual(this.browser.problems, []);
    if (!process.env.SCREENSHOTS) return;
    const data = await this.browser.screenshot();
    writeFileSync(join(process.env.SCREENSHOTS, `${name}.png`), data, "base64");
  }

  read(action, ...values) {
    return this.browser.run(action, ...values);
  }

  until(what, action, ...values) {
    return eventually(() => {
      assert.deepEqual(this.browser.problems, []);
      return this.read(action, ...values);
    }, what);
  }

  sees(selector, pattern) {
    return this.browser.waitForText(selector, pattern);
  }

  /** The units on the field, with places in wholes. */
  units() {
    return this.read(() => {
      const units = game.stage.state.table("units");
      return Array.from(units.column("id"), (id, row) => {
        const cell = (name) => units.column(name)[row];
        const [x, y, hp, ap] = ["x", "y", "base.hp", "base.ap"].map((name) => cell(name) / 1000);
        const type = game.book.unitTypes[cell("type")].name;
        return { id, type, team: cell("team"), isOwn: game.selection.isOwn(id), x, y, hp, ap };
      });
    });
  }

  async unit(id) {
    return (await this.units()).find((unit) => unit.id === id);
  }

  /** The pixel of a selector's element, or of a place on the field. */
  pixel(target) {
    if (typeof target === "string") return this.browser.pointIn(target);
    const onScreen = ({ x, y }) => {
      const { left, top } = field.camera.surface.canvas.getBoundingClientRect();
      return { x: left + field.camera.left(x * 1000), y: top + field.camera.top(y * 1000) };
    };
    return this.read(onScreen, target);
  }

  async hover(target) {
    await this.browser.mouse("mouseMoved", await this.pixel(target));
  }

  async click(target, button = "left") {
    const pixel = await this.pixel(target);
    await this.browser.mouse("mouseMoved", pixel);
    await this.browser.mouse("mousePressed", pixel, button);
    await this.browser.mouse("mouseReleased", pixel, button);
    await this.browser.settle();
  }

  async drag(from, to) {
    const [first, last] = [await this.pixel(from), await this.pixel(to)];
    await this.browser.mouse("mouseMoved", first);
    await this.browser.mouse("mousePressed", first, "left");
    await this.browser.mouse("mouseMoved", last, "left");
    await this.browser.mouse("mouseReleased", last, "left");
    await this.browser.settle();
  }

  /** The selector of the button that has this name. */
  async action(name) {
    await this.sees("#actions", new RegExp(name));
    return `[data-action="${(await this.browser.texts("#actions .name")).indexOf(name)}"]`;
  }

  /** Waits for the end, checks that the page had every tick right, and gives the result's heading. */
  async result() {
    await this.sees("#dialog", /Watch the replay/);
    const { tick, desyncs } = await this.read(() => ({
      tick: game.client.state.tick,
      desyncs: game.desyncs,
    }));
    assert.equal(desyncs, 0);
    assert.match(
      await this.browser.text("#dialog .proof"),
      /ticks verified\. The last hash, [0-9a-f]{16}, is the server's/,
    );
    const verified = await this.read(async () => (await game.client.finished).verifiedTicks);
    return { heading: await this.browser.text("#dialog h1"), tick, verified };
  }
}
