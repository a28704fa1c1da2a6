// Judges `phalanx schema` with a validator that knows nothing of Phalanx.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parse } from "smol-toml";
import { inRepository, phalanx, run, scratch } from "../viewer/programs.mjs";

function schemaOf(program, ...paths) {
  const { status, stdout, stderr } = run(program, "schema", ...paths);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** Gives a function from a file's text to its faults, which is empty if there are none. */
function validatorOf(schema) {
  const ajv = new Ajv({
    strictTypes: false,
    strictRequired: false,
    inlineRefs: false,
    keywords: ["x-taplo"],
  });
  const validate = ajv.compile(schema);
  return (text) => (validate(parse(text)) ? "" : JSON.stringify(validate.errors));
}

function tomlFilesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".")) return [];
    return entry.isDirectory() ? tomlFilesIn(path) : path.endsWith(".toml") ? [path] : [];
  });
}

function assertAcceptsAll(faultsOf, folder) {
  const files = tomlFilesIn(folder);
  assert.notEqual(files.length, 0, folder);
  for (const file of files) assert.equal(faultsOf(readFileSync(file, "utf8")), "", file);
}

function saved(name, text) {
  writeFileSync(scratch(name), text);
  return scratch(name);
}

const general = schemaOf(process.env.PHALANX);
const generalFaults = validatorOf(general);

test("it accepts every shipped file, case and released pack, with their path and without", () => {
  const folders = [inRepository("content/packs"), inRepository("tests/cases")];
  for (const name of readdirSync(inRepository("tests/released"))) {
    if (!name.endsWith(".tar.gz")) continue;
    mkdirSync(scratch(name));
    assert.equal(run("tar", "-xzf", inRepository(`tests/released/${name}`), "-C", scratch(name)).status, 0);
    folders.push(scratch(name));
  }
  assert.ok(folders.length > 2);
  for (const folder of folders) {
    assertAcceptsAll(generalFaults, folder);
    assertAcceptsAll(validatorOf(schemaOf(process.env.PHALANX, folder)), folder);
  }
});

test("a game's own program knows its components and commands, and the plain one does not", () => {
  const own = schemaOf(process.env.OWN_GAME, inRepository("examples"));
  const faultsOf = validatorOf(own);
  assertAcceptsAll(faultsOf, inRepository("examples"));
  assert.match(own.definitions["component.momentum"].properties.most.description, /attacks/);
  assert.deepEqual(own.definitions["command-name"].enum, ["rally"]);
  const momentum = (keys) => `effect.focus.components = [{ kind = "momentum", ${keys} }]`;
  assert.equal(faultsOf(momentum("percent = 5, most = 100")), "");
  for (const keys of ["percent = 5, mots = 2", "percent = 5, most = 101", "most = 2", 'percent = "5"'])
    assert.notEqual(faultsOf(momentum(keys)), "", keys);
  assert.notEqual(faultsOf('rules.commands = ["rely"]'), "");
  assert.notEqual(generalFaults(momentum("percent = 5")), "");
});

// Each % is a table that must refuse a key which nobody reads.
const EVERY_LEVEL = `
ticks = 10
format = 1
%
seat = [{ team = 1 % }]
spawn = [{ unit = "imp", team = 1, luck = 2, at = { cell = [0, 0] % } % }]
zone = [{ effect = "hex" % }]
command = [{ tick = 1, unit = 1, move = [1, 0] % }]
expect = [{ tick = 1, unit = 1, luck = 2, hp = { min = 1 % }, stacks = { hex = { max = 9 % } } % }]
deployment = { time = "5s", zones = { team = 1, from = [0, 0], to = [1, 0] % } % }
rules = { tick_rate = 20 % }
computer = { variety = 0 % }
map = { rows = ["..~"] % }
terrain.mud = { symbol = "~" % }
attribute.luck = { default = 1 % }
damage.fire = { formula = "amount" % }
selector.near = { within = 3 % }
conduct.flee = { retreat = "home" % }
item.herb = { consume = "hex", computer = { score = 1 % } % }
ability.zap = { effects = "hex", target = { within = 4 % }, area = { within = 1 % } % }
unit.imp = { luck = 3, conduct = ["flee", { guard = "here" % }], target = { count = 1 % } % }
ability.blink = { target = "point", do = [{ move = "onto", anchor = "spot", to = "holder" % }] % }
unit.elder = { extends = "imp" % }
effect.lone = { components = { kind = "periodic", every = "1s", do = { heal = 1 % } % } }
effect.hex = { meta = { icon = "any" }, components = [
  { kind = "modifier", attribute = "luck", add = 1 % },
  { kind = "trigger", on = "death", do = [{ damage = 1, to = { within = 2 % } % }] % },
] % }
`;

function withKeyAt(place, key) {
  let seen = 0;
  return EVERY_LEVEL.replace(/ ?%/g, (mark) => (seen++ !== place ? "" : mark === "%" ? key : `, ${key}`));
}

const sound = saved("sound.toml", withKeyAt(-1));
const knowing = schemaOf(process.env.PHALANX, sound);
const knowingFaults = validatorOf(knowing);

test("it refuses a wrong key at each level, as `check` does", () => {
  assert.equal(phalanx("check", sound).status, 0);
  assert.equal(knowingFaults(withKeyAt(-1)), "");
  for (let place = 0; place < EVERY_LEVEL.split("%").length - 1; ++place) {
    const text = withKeyAt(place, "wrong = 1");
    assert.match(knowingFaults(text), /"additionalProperty":"wrong"/, text);
    assert.match(phalanx("check", saved("wrong.toml", text)).stderr, /unknown key 'wrong'/);
  }
});

test("it refuses a key of another kind or verb, a wrong value and a missing key", () => {
  const action = (keys) => `effect.a.components = [{ kind = "periodic", every = "1s", do = [{ ${keys} }] }]`;
  assert.equal(generalFaults(action('add = 1, attribute = "mana"')), "");
  for (const text of [
    action('heal = 1, attribute = "mana"'),
    action("heal = 1, damage = 1"),
    action('move = "sideways"'),
    'effect.a.components = [{ kind = "shield", amount = 1, every = "1s" }]',
    'effect.a.components = [{ kind = "sheild", amount = 1 }]',
    'effect.a.components = [{ kind = "work", function = "digest" }]',
    'effect.a.stacking = "stacks"',
    'effect.a.until = ["death", "tuesday"]',
    "effect.a.duration = 3",
    'ability.a.mana = "much"',
    "rules.tick_rate = 0",
    'spawn = [{ unit = "a", team = 1 }]',
    'spawn = [{ unit = "a", team = 1, at = [1, 2, 3] }]',
    "include = [1]",
  ])
    assert.notEqual(generalFaults(text), "", text);
});

test("it offers the game's names, and takes newer ones", () => {
  assert.deepEqual(knowing.definitions["effect-name"].enum, ["hex", "lone"]);
  assert.deepEqual(knowing.definitions["damage-name"].enum, ["fire", "magic", "physical", "true"]);
  assert.match(JSON.stringify(knowing.definitions.unit.properties.on_hit), /effect-name/);
  assert.equal(knowingFaults('unit.orc.on_hit = ["new"]\n[effect.new]'), "");
});

test("with no path any number may be an attribute, and nothing else", () => {
  assert.equal(generalFaults("unit.orc.rage = 1"), "");
  assert.notEqual(knowingFaults("unit.orc.rage = 1"), "");
  assert.notEqual(generalFaults('unit.orc.pasives = ["a"]'), "");
});

test("an attribute may have the name of a key that is not reserved", () => {
  const text = 'attribute.every = {}\nspawn = [{ unit = "a", team = 1, at = [0, 0], every = 2 }]\n[unit.a]';
  assert.equal(validatorOf(schemaOf(process.env.PHALANX, saved("every.toml", text)))(text), "");
});

test("every key and every kind of component is explained in a sentence", () => {
  const unexplained = [];
  const judge = (name, { description }) => /^[A-Z`].*\.$/s.test(description ?? "") || unexplained.push(name);
  for (const [name, table] of Object.entries({ file: knowing, ...knowing.definitions })) {
    if (name.startsWith("component.") && table.properties.kind) judge(name, table);
    for (const [key, value] of Object.entries(table.properties ?? {})) judge(`${name}: ${key}`, value);
  }
  assert.deepEqual(unexplained, []);
});

test("a file that cannot be read is an error and leaves the old schema, but a mistake in the rules is none", () => {
  const out = saved("kept.json", "old");
  const broken = phalanx("schema", saved("broken.toml", "ticks = 1\nunit = ["), "--out", out);
  assert.equal(broken.status, 2);
  assert.match(broken.stderr, /broken\.toml:2: error/);
  assert.equal(phalanx("schema", scratch("absent"), "--out", out).status, 2);
  assert.equal(readFileSync(out, "utf8"), "old");
  assert.equal(phalanx("schema", "--out", sound).status, 2);
  assert.equal(phalanx("schema", saved("slip.toml", "unit.a.atack = 1"), "--out", out).status, 0);
  assert.deepEqual(JSON.parse(readFileSync(out, "utf8")).definitions["unit-name"].enum, ["a"]);
});

test("`init` points every file at a schema that accepts it, and renewing that changes nothing", () => {
  const game = scratch("my game");
  assert.equal(phalanx("init", game, "--pack", "survival").status, 0);
  const schema = join(game, "phalanx.schema.json");
  for (const file of tomlFilesIn(game)) {
    const [, path] = /^#:schema (.*)\n\n/.exec(readFileSync(file, "utf8"));
    assert.equal(resolve(dirname(file), path), schema);
  }
  assert.equal(
    parse(readFileSync(join(game, ".taplo.toml"), "utf8")).rule[0].schema.path,
    "phalanx.schema.json",
  );
  assert.equal(parse(readFileSync(join(game, ".tombi.toml"), "utf8")).schemas[0].path, "phalanx.schema.json");
  const text = readFileSync(schema, "utf8");
  assertAcceptsAll(validatorOf(JSON.parse(text)), game);
  assert.equal(phalanx("schema", game).stdout, text);
});
