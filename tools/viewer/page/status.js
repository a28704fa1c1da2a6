/** @import { Session } from "./session.js" */
import { byId, fill, make, tickLink } from "./dom.js";
import { countText } from "./words.js";

const STATUS_WORDS = {
  reading: "Checking",
  live: "Live",
  complete: "Complete",
  cut: "Cut off",
  excerpt: "Excerpt",
  faulty: "Faulty",
};

/**
 * What a tester must know before believing the picture.
 * @param {Session} session
 */
function notices({ manifest, overview, missingTick, connected, library, wanted, tick }) {
  const { fault, first, last, desyncs } = overview;
  const ticks = [...new Set(desyncs.reports.map((report) => report.tick))].sort((a, b) => a - b);
  const links = ticks.flatMap((each, i) => [
    i > 0 && ", ",
    each >= first && each <= last ? tickLink(each) : `tick ${each} (not in view)`,
  ]);
  return [
    fault !== null && make("p.bad", `${fault.kind}: ${fault.message}. Nothing after tick ${last} is shown.`),
    !connected &&
      make("p.bad", "phalanx replay view has stopped. Only the ticks already loaded can be shown."),
    connected && library.error !== "" && wanted !== tick && make("p.bad", `Tick ${wanted}: ${library.error}`),
    ticks.length > 0 &&
      make("p.bad", `${countText(desyncs.reports.length, "desync")} reported, on `, ...links, "."),
    overview.status === "cut" &&
      make("p", `The recording is cut off after tick ${last}, and sound up to there.`),
    missingTick !== null &&
      !fault &&
      make("p", `There is no tick ${missingTick} here, only ${first} to ${last}.`),
    manifest.revision !== manifest.viewerRevision &&
      make(
        "p",
        `Recorded by simulation revision ${manifest.revision}, and played from its deltas. ` +
          `This program is revision ${manifest.viewerRevision}.`,
      ),
    !manifest.hashesChecked &&
      make("p", "Its hash scheme is unknown here, so only its checksums are checked."),
    !manifest.hasEvents && make("p", "It was recorded without events, so the log has only commands."),
    desyncs.unreadable.length > 0 &&
      make("p", `Not readable as a desync report: ${desyncs.unreadable.join(", ")}.`),
  ];
}

/** The header, and the notices under it. */
export class Status {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const { name, file, seed, tickRate } = session.manifest;
    document.title = `${name || file} · Phalanx`;
    fill(byId("name"), name || file);
    fill(byId("facts"), `${file} · seed ${seed} · ${tickRate} ticks a second`);
  }

  draw() {
    const { session } = this;
    const { status, ticks, reason } = session.overview;
    const detail = status === "reading" ? `tick ${ticks.at(-1) ?? 0}` : reason.replaceAll("_", " ");
    byId("status").dataset.status = status;
    fill(byId("status"), STATUS_WORDS[status], detail !== "" && ` · ${detail}`);
    fill(byId("notices"), ...notices(session));
  }
}
