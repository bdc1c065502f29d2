import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { unescape as decodePercents } from "node:querystring";
import { type ConnectionOptions, connect as connectTls } from "node:tls";
import { Client } from "undici";
import type { HostReply } from "../../shared/hosts/hosts.ts";
import { basicAuthorization, type Header, type HttpRequest } from "../../shared/hosts/http.ts";
import { chooseTarget, type Setting } from "./targets.ts";

/** Ends a call with a reply that is not an answer. Libraries' messages are never passed on, as they may quote it. */
export class CallFault extends Error {
  constructor(
    readonly state: Exclude<HostReply["state"], "answered">,
    reason: string,
  ) {
    super(reason);
  }
}

/** An open connection, on which nothing of the call has been sent. */
export interface Line {
  readonly socket: Socket;
  /** Set if it leads to a proxy that wants whole URLs, with the headers for that proxy. */
  readonly forwarding?: readonly Header[];
}

const SANDBOXED = "In the sandbox, REST calls go to 127.0.0.1 or localhost only.";

export async function openLine(url: URL, call: HttpRequest, setting: Setting, deadline: AbortSignal): Promise<Line> {
  const signal = AbortSignal.any([deadline, AbortSignal.timeout(call.connectMs)]);
  const { verify, identity, proxies } = call;
  const trust = { rejectUnauthorized: verify !== false, ca: typeof verify === "string" ? verify : undefined };
  const scheme = url.protocol.slice(0, -1);
  const through = proxies[`${scheme}://${url.hostname}`] ?? proxies[scheme] ?? proxies.all;
  const proxy = through ? new URL(through) : undefined;
  const opened: Socket[] = [];

  async function ready(socket: Socket, event: string): Promise<Socket> {
    opened.push(socket.on("error", () => {}));
    await once(socket, event, { signal });
    return socket;
  }
  function secure(socket: Socket, to: URL, options: ConnectionOptions): Promise<Socket> {
    const host = hostOf(to);
    return ready(connectTls({ socket, host, servername: isIP(host) ? undefined : host, ...options }), "secureConnect");
  }

  try {
    const first = proxy ?? url;
    // A name that only the proxy can resolve is left to it.
    if (proxy) await checkedAddress(url, setting).catch(rethrowRefusal);
    const host = await checkedAddress(first, setting);
    let socket = await ready(connect({ host, port: portOf(first), noDelay: true }), "connect");
    if (proxy) {
      if (proxy.protocol === "https:") socket = await secure(socket, proxy, trust);
      if (scheme === "http") return { socket, forwarding: loginTo(proxy) };
      socket = await tunnel(socket, proxy, url, signal);
    }
    return {
      socket: scheme === "http" ? socket : await secure(socket, url, { ...trust, cert: identity, key: identity }),
    };
  } catch (error) {
    for (const socket of opened) socket.destroy();
    if (error instanceof CallFault) throw error;
    const cause = signal.aborted ? "it timed out" : codeOf(error);
    const hint = /CERT|SIGNATURE/.test(cause)
      ? " Check `verify`, which may hold the certificate of its authority."
      : "";
    throw new CallFault("unreachable", `No connection could be made${proxy ? " by the proxy" : ""} (${cause}).${hint}`);
  }
}

/** A client that uses this socket and never opens another, so it cannot send anything twice. */
export function clientOn(socket: Socket, url: URL): Client {
  const unused = [socket];
  return new Client(url.origin, {
    connect(_options, done) {
      const next = unused.pop();
      queueMicrotask(() => (next ? done(null, next) : done(new Error("The connection has closed."), null)));
    },
  });
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "no reason was given";
}

async function checkedAddress(url: URL, setting: Setting): Promise<string> {
  const target = await chooseTarget(hostOf(url), setting);
  if ("ip" in target) return target.ip;
  throw new CallFault("refused", setting === "sandbox" ? SANDBOXED : target.refusal);
}

function rethrowRefusal(error: unknown): void {
  if (error instanceof CallFault) throw error;
}

async function tunnel(socket: Socket, proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = [["host", path], ...loginTo(proxy)].flat();
  const options = { origin: proxy.origin, path, headers, signal };
  const { statusCode, socket: through } = await clientOn(socket, proxy).connect(options);
  if (statusCode !== 200) throw new CallFault("unreachable", `The proxy answered ${statusCode}.`);
  return through as Socket;
}

function loginTo({ username, password }: URL): Header[] {
  if (!username) return [];
  return [["proxy-authorization", basicAuthorization(decodePercents(username), decodePercents(password))]];
}

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}
