import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually } from "./browser.mjs";
import { DEMO, inRepository, phalanx, scratch } from "./programs.mjs";
import { smallBrowser } from "./reading.mjs";

/** Each chart by its title, as rows. */
function readCharts() {
  const read = (row) => ({
    name: row.querySelector(".name").textContent,
    figure: parseFloat(row.querySelector(".figure").textContent),
    color: getComputedStyle(row.querySelector(".bar")).backgroundColor,
  });
  const charts = [...document.querySelectorAll(".charts > div")];
  return Object.fromEntries(
    charts.map((chart) => [chart.firstChild.textContent, [...chart.querySelectorAll(".row")].map(read)]),
  );
}

/** The headings of figures that the list beside their table does not explain. */
function unexplainedHeadings() {
  return [...document.querySelectorAll("section")].flatMap((section) => {
    const terms = [...section.querySelectorAll("dt")].flatMap((term) => term.textContent.split(", "));
    const headings = [...section.querySelectorAll("th.number")].map((cell) =>
      cell.textContent.replace(/ [AB]$/, ""),
    );
    return headings.filter((heading) => !terms.includes(heading));
  });
}

test("the balance page", async (t) => {
  const browser = await smallBrowser(t);
  const open = async (name, ...words) => {
    const finished = phalanx("balance", ...words, "--json", "--html", scratch(name));
    assert.equal(finished.status, 0, finished.stderr);
    await browser.call("Page.navigate", { url: pathToFileURL(scratch(name)) });
    const isLoaded = (file) => location.href.endsWith(file) && document.readyState === "complete";
    await eventually(() => browser.run(isLoaded, name).catch(() => false), "the page");
    return finished;
  };

  await t.test("has every warning that stderr has, above the win rates", async () => {
    const ambush = readFileSync(inRepository("tests/tools/ambush.toml"), "utf8");
    writeFileSync(scratch("idle.toml"), `team_seeds = [1, 1]\n${ambush}\n[unit.spare]\narmor = 0.00001\n`);
    const { stdout, stderr } = await open("alike.html", scratch("idle.toml"), "--runs", 100);
    const warnings = stderr.split("\n").filter((line) => line.includes("warning: "));
    for (const words of [/every run ended alike/, /team_seeds/, /idle.toml:\d+: warning/])
      assert.match(stderr, words);
    const shown = await browser.texts("h1 + .warnings p");
    assert.deepEqual([...shown].sort(), warnings.sort());
    assert.deepEqual(JSON.parse(stdout).warnings, shown);
  });

  await t.test("sorts its bars, and colours them by team and by what an effect does", async () => {
    await open("demo.html", DEMO, "--runs", 6);
    const { "How many battles lasted this long": lengths, ...ranked } = await browser.run(readCharts);
    assert.equal(
      lengths.reduce((sum, { figure }) => sum + figure, 0),
      6,
    );
    for (const rows of Object.values(ranked)) {
      const figures = rows.map(({ figure }) => figure);
      assert.deepEqual(
        figures,
        [...figures].sort((a, b) => b - a),
      );
    }
    const colorsOf = (...names) => {
      const rows = Object.values(ranked)
        .flat()
        .filter(({ name }) => names.some((each) => name.startsWith(each)));
      return new Set(rows.map(({ color }) => color)).size;
    };
    assert.deepEqual([colorsOf("team 1"), colorsOf("team 2"), colorsOf("team")], [1, 1, 2]);
    assert.equal(colorsOf("venom", "mending", "chill"), 3);
  });

  await t.test("explains each heading, and keeps a rate clear of its whisker", async () => {
    writeFileSync(scratch("patch.toml"), '[unit.knight]\nextends = "knight"\nmax_hp = 900');
    await open("both.html", DEMO, "--runs", 4, "--against", scratch("patch.toml"));
    assert.deepEqual(await browser.run(unexplainedHeadings), []);
    const gaps = await browser.run(() =>
      [...document.querySelectorAll(".track:has(.interval)")].map(
        (track) => track.getBoundingClientRect().left - track.previousSibling.getBoundingClientRect().right,
      ),
    );
    assert.equal(gaps.filter((gap) => gap > 0).length, 6);
    assert.match((await browser.texts(".figure"))[0], /^[\d.]+% \([\d.]+% to [\d.]+%\)$/);
  });
});
