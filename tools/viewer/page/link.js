/** @import { Session } from "./session.js" */
import { byId, fill } from "./dom.js";

/** Browsers refuse a page that rewrites its address too often. */
const SETTLE_MS = 200;

/** Keeps `#tick=90&unit=3` in the address, and obeys it. */
export class Link {
  #timer = 0;
  #pending = "";

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.#obey(location.href);
    // By the time this event comes, the timer may have put an older place back in the address.
    addEventListener("hashchange", ({ newURL }) => this.#obey(newURL));
    byId("copy-link").onclick = () => this.copy();
  }

  get #fragment() {
    const { wanted, unit } = this.session;
    return `#tick=${wanted}${unit ? `&unit=${unit}` : ""}`;
  }

  /** @param {string} address */
  #obey(address) {
    clearTimeout(this.#timer);
    this.#pending = "";
    const asked = new URLSearchParams(new URL(address).hash.slice(1));
    const [tick, unit] = ["tick", "unit"].map((name) => /^\d{1,10}$/.exec(asked.get(name) ?? "")?.[0]);
    this.session.select(Number(unit ?? 0));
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
    if (playing || !(touched || unit) || this.#fragment === this.#pending) return;
    this.#pending = this.#fragment;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => history.replaceState(null, "", this.#pending), SETTLE_MS);
  }
}
