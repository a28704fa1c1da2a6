import { DamageChart } from "./damage-chart.js";
import { byId, fill, make } from "./dom.js";
import { Field } from "./field.js";
import { HealthChart } from "./health-chart.js";
import { Inspector } from "./inspector.js";
import { takeKeys } from "./keys.js";
import { Legend } from "./legend.js";
import { Link, teamIn } from "./link.js";
import { Log } from "./log.js";
import { Score } from "./score.js";
import { Scrubber } from "./scrubber.js";
import { Session } from "./session.js";
import { isExported, request } from "./source.js";
import { Status } from "./status.js";
import { TerrainMap } from "./terrain-map.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

/** While playing, the panels of text are drawn this seldom, and one a frame, to leave the time to the field. */
const PANEL_MS = 200;
const POLL_MS = { growing: 250, settled: 2000 };

/** @typedef {{ draw(): void }} Panel */

/**
 * Even a complete recording may get a desync report later.
 * @param {Session} session
 */
async function followOverview(session) {
  for (let known = ""; ;) {
    await new Promise((wake) => setTimeout(wake, session.isGrowing ? POLL_MS.growing : POLL_MS.settled));
    const text = await request("overview").then(
      (response) => response.text(),
      () => "",
    );
    // It does not try again: whatever listens there next may serve another recording.
    if (text === "") break;
    if (text !== known) session.takeOverview(JSON.parse(text));
    known = text;
  }
  session.connected = false;
  session.version++;
}

/**
 * A link within a line of the log does its own work, and the line still goes to its tick.
 * @param {Session} session @param {Log} log
 */
function takeLinkClicks(session, log) {
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const [tick, unit, uid] = ["data-tick", "data-unit", "data-uid"].map((name) =>
      target.closest(`[${name}]`)?.getAttribute(name),
    );
    if (tick) session.step(Number(tick) - session.wanted);
    if (unit) session.select(Number(unit));
    if (uid) log.showInstance(Number(uid));
  });
}

/** @param {Session} session @param {Field} field @param {Panel[]} controls @param {Panel[]} panels */
function runFrames(session, field, controls, panels) {
  const drawn = panels.map((panel) => ({ panel, version: -1, at: 0 }));
  let controlsVersion = -1;
  let before = performance.now();
  // A link that was replaced between the press and the release would get no click.
  let isPressed = false;
  addEventListener("pointerdown", ({ target }) => {
    isPressed = target instanceof Element && !target.matches("canvas, select");
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (isPressed = false));

  /** @param {number} now */
  const frame = (now) => {
    session.advance(Math.max(now - before, 0));
    before = now;
    field.draw();
    if (controlsVersion !== session.version) for (const control of controls) control.draw();
    controlsVersion = session.version;

    const stale = drawn.filter(({ version }) => version !== session.version).sort((a, b) => a.at - b.at);
    const due = session.isMoving
      ? stale.filter(({ at }) => now - at >= PANEL_MS).slice(0, isPressed ? 0 : 1)
      : stale;
    for (const entry of due) {
      entry.panel.draw();
      Object.assign(entry, { version: session.version, at: now });
    }
    const busy = String(session.wanted !== session.tick);
    if (document.body.ariaBusy !== busy) document.body.ariaBusy = busy;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

/** @param {unknown} error */
function showFailure(error) {
  fill(
    byId("notices"),
    make("p.bad", `The viewer has failed: ${error instanceof Error ? error.message : error}`),
  );
}

async function start() {
  const [manifest, overview] = await Promise.all(
    ["manifest", "overview"].map(async (path) => (await request(path)).json()),
  );
  const cells = manifest.map && new Uint8Array(await (await request("cells")).arrayBuffer());
  const session = new Session(
    manifest,
    overview,
    cells && new TerrainMap(manifest.map, cells),
    teamIn(location.href, manifest.views),
  );
  const link = new Link(session);
  session.takeOverview(overview);
  const field = new Field(session);
  const log = new Log(session);
  takeKeys(session, field, link);
  takeLinkClicks(session, log);
  const panels = [Status, Inspector, Timeline, HealthChart, DamageChart].map((Panel) => new Panel(session));
  // What lies over the field is drawn with it, so that the two never disagree.
  const controls = [Transport, Scrubber, Score, Legend].map((Control) => new Control(session));
  runFrames(session, field, [...controls, link], [...panels, log]);
  if (!isExported) await followOverview(session);
}

addEventListener("error", ({ error }) => error && showFailure(error));
start().catch(showFailure);
