import { HASH_SCHEME } from "./hash.js";
import type { Settings } from "./options.js";
import { type Hello, Mode, Protocol, type Welcome } from "./protocol.js";

function seatField(seat: Settings["seat"], seatNumber: number | undefined, view: number | undefined) {
  if (view) return { case: "spectator", value: { view } } as const;
  if (seatNumber) return { case: "seatNumber", value: seatNumber } as const;
  if (seat === undefined) return undefined;
  return seat === "spectator"
    ? ({ case: "spectator", value: { view: 0 } } as const)
    : ({ case: "team", value: seat } as const);
}

/** After a `welcome` the hello names its match and seat, since a restarted server does not know `clientId`. */
export function makeHello(
  settings: Settings,
  clientId: bigint,
  welcome: Welcome | undefined,
  lastJudgedSequence: bigint,
): Partial<Hello> {
  const { token, events, build, everyTicks } = settings;
  return {
    protocolVersion: Protocol.VERSION,
    hashScheme: HASH_SCHEME,
    mode: Mode.MIRROR,
    match: welcome?.match ?? settings.match,
    seat: welcome
      ? seatField(welcome.team || "spectator", welcome.seat, settings.view)
      : seatField(settings.seat, settings.seatNumber, settings.view),
    rejoins: welcome !== undefined,
    clientId,
    lastJudgedSequence,
    token,
    events,
    build,
    everyTicks,
  };
}
