import type { Settings } from "./options.js";

export interface Address {
  host: string;
  port: number;
}

export interface Destination extends Address {
  /** The host of the address in the options that is this one, or whose redirects led to it. */
  serverName: string;
  /** There is none over TCP. A redirect keeps it, and so never leads from wss to ws. */
  webSocket?: { scheme: "ws" | "wss"; path: string };
}

interface Server extends Destination {
  isFromRedirect?: boolean;
  isTried?: boolean;
  isRuledOut?: boolean;
}

// Few are kept, because each that has died costs every round a timeout.
const MAX_REDIRECTS = 4;

function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

const isIPv6 = (text: string) =>
  /^[\da-f:.]+(%[\w.-]+)?$/i.test(text) && parseUrl(`ws://[${text.split("%")[0]}]`);

function parseWebSocket(text: string): Destination | undefined {
  const url = parseUrl(text);
  const scheme = url?.protocol.slice(0, -1);
  if (!url || (scheme !== "ws" && scheme !== "wss") || url.username || url.password) return undefined;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || (scheme === "wss" ? 443 : 80));
  return { host, port, serverName: host, webSocket: { scheme, path: url.pathname + url.search } };
}

function parseAddress(text: string): Address | undefined {
  const [, ipv6, name, digits] = /^(?:\[([^\]]+)\]|([\w.-]{1,253})):(\d{1,5})$/.exec(text) ?? [];
  const port = Number(digits);
  if (!(port >= 1 && port <= 65_535) || (ipv6 && !isIPv6(ipv6))) return undefined;
  return { host: ipv6 ?? name, port };
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

export const formatUrl = (destination: Destination): string =>
  `${destination.webSocket?.scheme}://${formatAddress(destination)}${destination.webSocket?.path}`;

function firstDestination({ url, host, port }: Settings): Destination {
  if (url === undefined && port !== undefined)
    return { host: host ?? "localhost", port, serverName: host ?? "localhost" };
  if (url === undefined || host !== undefined || port !== undefined)
    throw new TypeError("give either a url, or a host and a port");
  const destination = parseWebSocket(url);
  if (!destination) throw new TypeError(`url: '${url}' is not a WebSocket's, such as ws://127.0.0.1:7779`);
  return destination;
}

function otherDestination(text: string, { webSocket }: Destination): Destination {
  const address = parseAddress(text);
  if (address) return { ...address, serverName: address.host, webSocket };
  const destination = parseWebSocket(text);
  if (destination && destination.webSocket?.scheme === webSocket?.scheme) return destination;
  const orUrl = webSocket ? `, or a URL that begins with ${webSocket.scheme}://` : "";
  throw new TypeError(`otherAddresses: '${text}' is not HOST:PORT, such as 127.0.0.1:7777${orUrl}`);
}

/**
 * The servers that may have the match, the likeliest first. A round tries each of them once, so servers that
 * name each other cannot keep the client from its backoff.
 */
export class Servers {
  private server: Server;
  private list: Server[];
  private addedThisRound = 0;
  private readonly followsRedirects: boolean;

  constructor(settings: Settings) {
    this.server = firstDestination(settings);
    this.list = [this.server];
    this.followsRedirects = settings.followRedirects;
    for (const text of settings.otherAddresses ?? []) {
      const other = otherDestination(text, this.server);
      // A proxy may have several servers at one address, under different paths.
      if (!this.list.some((server) => formatUrl(server) === formatUrl(other))) this.list.push(other);
    }
  }

  get current(): Destination {
    return this.server;
  }

  /** Whether every server has said in this round that it does not know the match. */
  get areAllRuledOut(): boolean {
    return this.list.every(({ isRuledOut }) => isRuledOut);
  }

  /** Makes the likeliest server the current one. */
  beginRound(): void {
    for (const server of this.list) server.isTried = server.isRuledOut = false;
    this.addedThisRound = 0;
    this.server = this.list[0];
  }

  welcomed(): void {
    this.prefer(this.server);
  }

  failed(rulesItOut: boolean): void {
    this.server.isTried = true;
    this.server.isRuledOut = rulesItOut;
  }

  /** Makes the named server the likeliest. Returns true if this round has yet to try it. */
  redirected(text: string): boolean {
    const address = parseAddress(text);
    // A server listens on 0.0.0.0 or ::, but a client that connects there reaches its own machine.
    if (!address || /^[0.:]+$/.test(address.host)) return false;
    const named = this.find(address) ?? this.admit(address);
    if (!named) return false;
    this.prefer(named);
    return !named.isTried;
  }

  /** Moves to the likeliest server that this round has not tried, if there is one. */
  advance(): boolean {
    const untried = this.list.find(({ isTried }) => !isTried);
    this.server = untried ?? this.server;
    return untried !== undefined;
  }

  private find({ host, port }: Address): Server | undefined {
    return this.list.find((server) => server.host === host && server.port === port);
  }

  private prefer(server: Server): void {
    this.list = [server, ...this.list.filter((other) => other !== server)];
  }

  private admit(address: Address): Server | undefined {
    if (!this.followsRedirects) return undefined;
    const leastLikely = this.list.filter(({ isFromRedirect }) => isFromRedirect).at(MAX_REDIRECTS - 1);
    this.list = this.list.filter((server) => server !== leastLikely);
    // The name is inherited, so that no server can choose the certificate that earns the token.
    const { serverName, webSocket } = this.server;
    return {
      ...address,
      serverName,
      webSocket,
      isFromRedirect: true,
      isTried: ++this.addedThisRound > MAX_REDIRECTS,
    };
  }
}
