/** @import { Session } from "./session.js" */
import { byId, fill, make, tinted, titled } from "./dom.js";

/** Names the colour of each terrain that the map began with or has now. */
export class Legend {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** By terrain, 1 if the map began with it. */
    this.isOriginal = new Uint8Array(256);
    const cells = session.map?.cells ?? new Uint8Array();
    for (let i = 0; i < cells.length; i++) this.isOriginal[cells[i]] = 1;
  }

  draw() {
    const { map, words, terrainColors } = this.session;
    if (!map) return;
    const laid = new Set(map.changes.values());
    const entries = terrainColors.map((color, terrain) => {
      if (!this.isOriginal[terrain] && !laid.has(terrain)) return false;
      const entry = tinted(make("span.chip.terrain", words.name("terrain", terrain)), color);
      return titled(entry, words.terrainRules(terrain));
    });
    fill(byId("legend"), ...entries);
  }
}
