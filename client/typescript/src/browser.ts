// The entry for browsers. Nothing that it imports needs Node or a package, but for zstd when that is on.

import { BaseClient, type ClientEvents } from "./client.js";
import type { CommonOptions } from "./options.js";
import type { Platform } from "./platform.js";
import { formatUrl } from "./servers.js";
import { openWebSocket } from "./websocket.js";

export * from "./exports.js";

export interface ClientOptions extends CommonOptions {
  url: string;
}

type Name = keyof ClientEvents;
type Listener<Event extends Name> = (...values: ClientEvents[Event]) => void;

const BROWSER: Platform = {
  open: (destination, maxFrameBytes, listener) =>
    openWebSocket(() => new WebSocket(formatUrl(destination)), maxFrameBytes, listener),
  // Unlike most of `crypto`, this is there on a page that came over plain http.
  randomId: () => crypto.getRandomValues(new BigUint64Array(1))[0],
};

/** A mirror client of one match. It begins to connect at once, and emits nothing before the caller yields. */
export class Client extends BaseClient {
  private subscriptions: { name: Name; listener: unknown; isOnce: boolean }[] = [];

  constructor(options: ClientOptions) {
    if (!options.url)
      throw new TypeError("a browser cannot open TCP: give a url, such as ws://127.0.0.1:7779");
    super(options, BROWSER);
  }

  on<Event extends Name>(name: Event, listener: Listener<Event>): this {
    this.subscriptions.push({ name, listener, isOnce: false });
    return this;
  }

  once<Event extends Name>(name: Event, listener: Listener<Event>): this {
    this.subscriptions.push({ name, listener, isOnce: true });
    return this;
  }

  off<Event extends Name>(name: Event, listener: Listener<Event>): this {
    this.subscriptions = this.subscriptions.filter(
      (each) => each.name !== name || each.listener !== listener,
    );
    return this;
  }

  protected override announce<Event extends Name>(name: Event, ...values: ClientEvents[Event]): void {
    const called = this.subscriptions.filter((each) => each.name === name);
    this.subscriptions = this.subscriptions.filter((each) => each.name !== name || !each.isOnce);
    for (const { listener } of called) {
      try {
        (listener as Listener<Event>).apply(this, values);
      } catch (error) {
        // A page lives on after an uncaught error, so the client must not be left halfway through a message.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
