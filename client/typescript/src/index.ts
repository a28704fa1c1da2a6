// The entry for Node.

import { EventEmitter } from "node:events";
import type { ConnectionOptions } from "node:tls";
import { BaseClient, type ClientEvents } from "./client.js";
import { nodePlatform } from "./node.js";
import type { CommonOptions } from "./options.js";

export * from "./exports.js";

export interface ClientOptions extends CommonOptions {
  /** With `port`, a server to reach over TCP. Give these two or `url`. */
  host?: string;
  port?: number;
  /**
   * `true` trusts the authorities that Node does. `{ ca }` trusts only those. `{ servername }` names what every
   * certificate must be for; by default that is the host that you gave, even after a redirect.
   */
  tls?: boolean | ConnectionOptions;
}

// A class has one base, and in a browser that cannot be Node's, so the two are joined here.
Object.setPrototypeOf(BaseClient.prototype, EventEmitter.prototype);

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type */
export interface Client extends EventEmitter<ClientEvents> {}

/** A mirror client of one match. It begins to connect at once, and emits nothing before the caller yields. */
export class Client extends BaseClient {
  constructor(options: ClientOptions) {
    if (options.tls && /^\s*ws:/i.test(options.url ?? ""))
      throw new TypeError("tls: the url must begin with wss://");
    super(options, nodePlatform(options.tls));
    EventEmitter.call(this);
  }

  protected override announce(name: keyof ClientEvents, ...values: unknown[]): void {
    (this as EventEmitter).emit(name, ...values);
  }
}
