/** @import { Session } from "./session.js" */
import { byId, fill, find } from "./dom.js";
import { SPEEDS } from "./session.js";

/** The buttons and readouts beside the scrubber. */
export class Transport {
  #speed = find("speed", HTMLSelectElement);
  #tick = find("tick", HTMLInputElement);
  #isTyping = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    byId("play").onclick = () => session.setPlaying(!session.playing);
    byId("step-back").onclick = () => session.step(-1);
    byId("step-on").onclick = () => session.step(1);
    byId("mark-back").onclick = () => session.stepToMark(-1);
    byId("mark-on").onclick = () => session.stepToMark(1);
    byId("live").onclick = () => session.goLive();
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    this.#speed.onchange = () => session.setSpeed(Number(this.#speed.value));
    this.#tick.onfocus = () => {
      session.setPlaying(false);
      this.#tick.select();
    };
    this.#tick.oninput = () => (this.#isTyping = true);
    this.#tick.onchange = () => {
      if (Number.isFinite(this.#tick.valueAsNumber)) session.seek(this.#tick.valueAsNumber);
      this.#tick.blur();
    };
    this.#tick.onblur = () => {
      this.#isTyping = false;
      session.version++;
    };
  }

  draw() {
    const { session } = this;
    byId("play").ariaLabel = session.playing ? "Pause" : "Play";
    byId("live").hidden = !(session.isGrowing && session.overview.status === "live");
    byId("live").ariaPressed = String(session.following);
    this.#speed.value = String(session.speed);
    if (!this.#isTyping && this.#tick.valueAsNumber !== session.wanted)
      this.#tick.valueAsNumber = session.wanted;
    fill(byId("last-tick"), String(session.overview.last));
    fill(byId("time"), session.words.time(session.wanted));
  }
}
