/** @import { Session } from "./session.js" */
import { byId, fill, find } from "./dom.js";

/** Browsers refuse a page that rewrites its address too often. */
const SETTLE_MS = 200;

/** The team whose view an address asks for, or 0 if there is no such view. @param {string} address @param {number[]} views */
export function teamIn(address, views) {
  const team = Number(new URLSearchParams(new URL(address).hash.slice(1)).get("team"));
  return views.includes(team) ? team : 0;
}

/** Keeps `#tick=90&unit=3&team=2` in the address, and obeys it. The unit's id is the true one, in any view. */
export class Link {
  #timer = 0;
  #pending = "";
  #isLeaving = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.#obey(location.href);
    // By the time this event comes, the timer may have put an older place back in the address.
    addEventListener("hashchange", ({ newURL }) => this.#obey(newURL));
    byId("copy-link").onclick = () => this.copy();
    const chooser = find("viewpoint", HTMLSelectElement);
    chooser.append(...session.manifest.views.map((team) => new Option(`Team ${team}'s view`, String(team))));
    chooser.value = String(session.team);
    chooser.hidden = session.manifest.views.length === 0;
    chooser.onchange = () => this.showView(Number(chooser.value));
  }

  /** @param {number} team */
  #fragmentFor(team) {
    const { wanted, trueUnit } = this.session;
    return `#tick=${wanted}${trueUnit ? `&unit=${trueUnit}` : ""}${team ? `&team=${team}` : ""}`;
  }

  get #fragment() {
    return this.#fragmentFor(this.session.team);
  }

  /** @param {number} team 0 is everything. */
  showView(team) {
    if (team !== this.session.team) this.#reloadAt(this.#fragmentFor(team));
  }

  /** Another view has other ids in every panel, so the page begins anew. @param {string} fragment */
  #reloadAt(fragment) {
    clearTimeout(this.#timer);
    this.#isLeaving = true;
    history.replaceState(null, "", fragment || "#");
    location.reload();
  }

  /** @param {string} address */
  #obey(address) {
    clearTimeout(this.#timer);
    this.#pending = "";
    if (teamIn(address, this.session.manifest.views) !== this.session.team)
      return this.#reloadAt(new URL(address).hash);
    const asked = new URLSearchParams(new URL(address).hash.slice(1));
    const [tick, unit] = ["tick", "unit"].map((name) => /^\d{1,10}$/.exec(asked.get(name) ?? "")?.[0]);
    this.session.selectByTrueId(Number(unit ?? 0));
    if (tick === undefined) return;
    this.session.setPlaying(false);
    this.session.openAt(Number(tick));
  }

  async copy() {
    history.replaceState(null, "", this.#fragment);
    let outcome = "Copied";
    try {
      await navigator.clipboard.writeText(location.href);
    } catch {
      outcome = "It is in the address bar";
    }
    fill(byId("copy-link"), outcome);
    setTimeout(() => fill(byId("copy-link"), "Copy link"), 1500);
  }

  draw() {
    const { playing, touched, unit } = this.session;
    if (this.#isLeaving || playing || !(touched || unit) || this.#fragment === this.#pending) return;
    this.#pending = this.#fragment;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => history.replaceState(null, "", this.#pending), SETTLE_MS);
  }
}
