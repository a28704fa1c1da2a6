import type { Platform } from "./platform.js";

export interface CommonOptions {
  /** A server to reach over WebSocket, such as `ws://127.0.0.1:7779` or `wss://example.com/battle`. */
  url?: string;
  /**
   * More servers that may have the match or know where it is. Any may be sent the token. Each is HOST:PORT or,
   * beside `url`, may be a URL with the same scheme.
   */
  otherAddresses?: readonly string[];
  /** Whether a server may send the client, and so its token, to an address that is not among those above. */
  followRedirects?: boolean;
  /** Needed if the server has several matches, unless the token names one. */
  match?: string;
  /** A team, for its first free seat, or a place to watch from. By default the token's seat, or any that is free. */
  seat?: number | "spectator";
  /** Asks for this very seat, whatever `seat` is. */
  seatNumber?: number;
  /** Watches, and under fog asks for this team's view. A spectator's token decides that by itself. */
  view?: number;
  token?: string;
  /** Whether ticks hold their combat events. */
  events?: boolean;
  /** Whether the server may compress messages. The decoder is loaded only if this is on. */
  zstd?: boolean;
  /** Asks for one message in this many ticks, up to 10. */
  everyTicks?: number;
  /** Names this build in desync reports. */
  build?: string;
  /** Plants a desync: adds 1 to the first unit's `base.hp` before this tick, or the next that comes, is checked. */
  corruptAt?: number;
  /** How long one outage may last. With 0 the client never reconnects. */
  reconnectForMs?: number;
  /** How long to wait for the state, on joining or after a desync, before connecting again. */
  answerWithinMs?: number;
  maxMessageBytes?: number;
  maxStateCells?: number;
}

export type AnyOptions = CommonOptions & { host?: string; port?: number };

export function withDefaults(options: AnyOptions, platform: Platform) {
  return {
    ...options,
    platform,
    followRedirects: options.followRedirects ?? true,
    events: options.events ?? true,
    zstd: options.zstd ?? true,
    build: options.build ?? "@phalanx/client",
    // This is twice the 90 s for which a dead node's locks on NFS keep another server from taking over.
    reconnectForMs: options.reconnectForMs ?? 180_000,
    answerWithinMs: options.answerWithinMs ?? 15_000,
    maxMessageBytes: options.maxMessageBytes ?? 32 * 2 ** 20,
    maxStateCells: options.maxStateCells ?? 32_000_000,
  };
}

export type Settings = ReturnType<typeof withDefaults>;
