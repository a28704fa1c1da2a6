/** @import { Session } from "./session.js" */
/** @import { Zone } from "./types.js" */
import { byId, fill, make, tinted, titled } from "./dom.js";
import { leftZones } from "./lives.js";
import { effectColor } from "./palette.js";
import { countText } from "./words.js";
import { isEverywhere, scheduleText, zoneNow } from "./zones.js";

const MAX_ZONES_SHOWN = 6;

/** @param {Session} session @param {Zone} zone */
function describeZone(session, zone) {
  const { name, effect = "", team } = zone;
  const { isActive, timing } = zoneNow(session, zone);
  const facts = [
    name && effect && name !== effect && `gives ${effect}`,
    team && `team ${team}`,
    isEverywhere(zone) && "everywhere",
    timing,
  ];
  const gift = effect
    ? `gives ${effect} to ${team ? `team ${team}'s units` : "the units"} in it`
    : "is there";
  return {
    name: name ?? effect,
    effect: session.manifest.names.effect.indexOf(effect),
    isActive,
    facts: facts.filter(Boolean).join(", "),
    title: `This zone ${gift} ${scheduleText(zone)}.`,
  };
}

/** One entry for all the zones that units have left with one effect. @param {Session} session */
function describeLeftZones(session) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const { effect } of leftZones(session)) counts.set(effect, (counts.get(effect) ?? 0) + 1);
  return Array.from(counts, ([effect, count]) => ({
    name: session.words.name("effect", effect),
    effect,
    isActive: true,
    facts: `${countText(count, "zone")} left by units`,
    title: "A zone's rim has its team's colour. Select the unit that left it to see its time.",
  }));
}

/** Zones that read alike share a chip. If there are too many, those that are there now come first. @param {Session} session */
function zoneChips(session) {
  const all = [
    ...session.manifest.zones.map((zone) => describeZone(session, zone)),
    ...describeLeftZones(session),
  ];
  const zones = [...new Map(all.map((zone) => [`${zone.name}\n${zone.facts}`, zone])).values()];
  if (zones.length > MAX_ZONES_SHOWN) zones.sort((a, b) => Number(b.isActive) - Number(a.isActive));
  const chips = zones.slice(0, MAX_ZONES_SHOWN).map(({ name, effect, isActive, facts, title }) => {
    const chip = make(
      `span.chip.zone${isActive ? ".active" : ""}`,
      name,
      facts !== "" && make("span.muted", ` ${facts}`),
    );
    return titled(tinted(chip, effectColor(effect)), title);
  });
  const more = zones.length - chips.length;
  return [...chips, more > 0 && make("span.chip.muted", countText(more, "more zone"))];
}

/** Names the colour of each zone, and of each terrain that the map began with or has now. */
export class Legend {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** By terrain, 1 if the map began with it. */
    this.isOriginal = new Uint8Array(256);
    const cells = session.map?.cells ?? new Uint8Array();
    for (let i = 0; i < cells.length; i++) this.isOriginal[cells[i]] = 1;
    byId("legend").classList.toggle("beside-scale", !session.map);
  }

  draw() {
    const { map, words, terrainColors } = this.session;
    const laid = new Set(map?.changes.values());
    const entries = terrainColors.map((color, terrain) => {
      if (!this.isOriginal[terrain] && !laid.has(terrain)) return false;
      const entry = tinted(make("span.chip.terrain", words.name("terrain", terrain)), color);
      return titled(entry, words.terrainRules(terrain));
    });
    fill(byId("legend"), ...entries, ...zoneChips(this.session));
  }
}
