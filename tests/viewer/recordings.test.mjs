import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { Browser, eventually } from "./browser.mjs";
import {
  AMBUSH,
  DEMO,
  chunksOf,
  forge,
  phalanx,
  record,
  run,
  scratch,
  start,
  verify,
  view,
} from "./programs.mjs";
import { assertShows, goTo, tickOn } from "./reading.mjs";

function exported(file, ...options) {
  const page = scratch("page.html");
  const { status, stderr } = phalanx("replay", "view", file, "--out", page, ...options);
  assert.equal(status, 0, stderr);
  return pathToFileURL(page);
}

test("recordings", async (t) => {
  const browser = await Browser.open();
  t.after(() => browser.close());
  const ambush = record(AMBUSH, "ambush.phx");
  const foreign = forge(AMBUSH, "other-revision");
  const bytes = readFileSync(foreign);
  /** The chunk of ticks 41 to 60. */
  const third = chunksOf(bytes).filter(({ holdsTicks }) => holdsTicks)[2];

  await t.test("an exported page plays its ticks with no request", async () => {
    const demo = record(DEMO, "demo.phx");
    await browser.visit(`${exported(demo, "--from", 50, "--to", 360)}#unit=6`);
    await assertShows(browser, demo, 50, 6);
    await browser.press("End");
    assert.equal(await tickOn(browser), 360);
    const { id } = JSON.parse(phalanx("replay", "show", demo, "--tick", 355).stdout).units[0];
    await goTo(browser, 355, id);
    await assertShows(browser, demo, 355, id);
    assert.equal(browser.requests.filter((url) => !url.startsWith("data:")).length, 1);
  });

  await t.test("an exported page shows a unit named <script> as text", async () => {
    await browser.visit(`${exported(ambush)}#tick=30&unit=1`);
    assert.equal(await browser.text("#unit-title"), "<script> #1 team 1");
    assert.deepEqual(await browser.texts("img, main script"), []);
  });

  await t.test("kinds, values and columns that the page does not know are shown as they come", async () => {
    const page = exported(ambush);
    const rewrite = (_, opening, packed) => {
      const text = String(gunzipSync(Buffer.from(packed, "base64")));
      const manifest = JSON.parse(text.replace('"death"', '"rout"').replace('"shield"', '"morale"'));
      manifest.names.removal = [];
      return opening + gzipSync(JSON.stringify(manifest)).toString("base64");
    };
    writeFileSync(page, readFileSync(page, "utf8").replace(/(id="manifest">)([^<]*)/, rewrite));
    await browser.visit(`${page}#tick=71&unit=1`);
    await browser.run(() => (document.getElementById("raw").open = true));
    await browser.waitForText("#raw-cells", /morale0/);
    await browser.press("Escape");
    assert.match(await browser.text("#log .line"), /^71rout<script> #1 → <\/script>/m);
    assert.match(await browser.text("#log .line"), /loses smite @3 \(removal \d\)/);
  });

  await t.test("another revision's plays from its deltas", async (t) => {
    assert.equal(verify(foreign).fault, "other_revision");
    await browser.visit(`${(await view(t, foreign)).url}#tick=28&unit=2`);
    await assertShows(browser, ambush, 28, 2);
    assert.match(await browser.text("#notices"), /revision \d+, and played from its deltas/);
  });

  await t.test("one with only commands is simulated", async (t) => {
    await browser.visit(`${(await view(t, forge(AMBUSH, "commands-only"))).url}#tick=36&unit=2`);
    await assertShows(browser, ambush, 36, 2);
    assert.deepEqual(await browser.texts("#log .now .kind"), ["damage", "remove"]);
  });

  await t.test("a flipped byte is reported, and no tick after it is shown", async (t) => {
    const flipped = Buffer.from(bytes);
    flipped[third.end - 5] ^= 1;
    writeFileSync(scratch("flipped.phx"), flipped);
    const viewer = await view(t, scratch("flipped.phx"));
    await browser.visit(`${viewer.url}#tick=50&unit=2`);
    assert.match(await browser.text("#notices"), /^damaged: .* Nothing after tick 40 is shown/);
    await assertShows(browser, ambush, 40, 2);
    assert.equal(await viewer.stop(), 1);
    assert.match(viewer.stderr, /flipped.phx: .*damaged/);
  });

  await t.test("a cut one opens to its last whole chunk, and is followed as it grows", async (t) => {
    const growing = scratch("growing.phx");
    writeFileSync(growing, bytes.subarray(0, third.end - 1));
    await browser.visit(`${(await view(t, growing)).url}#unit=1`);
    await browser.waitForText("#notices", /cut off after tick 40/);
    appendFileSync(growing, bytes.subarray(third.end - 1, third.end + 7));
    await browser.waitForText("#status", /Live/);
    await browser.settle();
    await assertShows(browser, ambush, 60, 1);
    appendFileSync(growing, bytes.subarray(third.end + 7));
    await browser.waitForText("#teams", /victory for team 1/);
    await assertShows(browser, ambush, 71, 1);
  });

  await t.test("a server's match is followed from before it starts, and its desync is marked", async (t) => {
    const folder = scratch("replays");
    const options = ["--listen", "127.0.0.1:0", "--replays", folder, "--wait-for", 1, "--speed", 20];
    const server = start(t, ["serve", AMBUSH, ...options]);
    const findAddress = () => /127\.0\.0\.1:[1-9]\d*/.exec(server.stdout + server.stderr);
    const [address] = await eventually(findAddress, "the server's address");
    await eventually(() => verify(`${folder}/ambush.phx`).fault === "cut", "the recording");
    const viewer = start(t, ["replay", "view", `${folder}/ambush.phx`, "--no-open"]);
    await eventually(() => viewer.stderr, "the viewer");
    writeFileSync(`${folder}/ambush.desync-9.json`, "{");

    assert.equal(run(process.env.CLIENT, "--connect", address, "--spectate", "--corrupt-at", 5).status, 0);
    await browser.visit(`${(await eventually(() => viewer.stdout, "its address")).trim()}#tick=0`);
    await browser.waitForText("#notices", /1 desync reported, on tick 5.*desync-9.json/);
    await browser.waitForText("#status", /Complete · (victory|finished)/);
    await browser.press("]");
    assert.equal(await tickOn(browser), 5);
    assert.match(await browser.text("#desync"), /units.base.hp of <script> #1client 51, server 50$/);
  });
});
