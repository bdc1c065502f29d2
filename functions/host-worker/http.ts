import type { HostReply } from "../../shared/hosts/hosts.ts";
import type { Header, HttpRequest, HttpResponse } from "../../shared/hosts/http.ts";
import { LIMITS } from "../../shared/limits.ts";
import { CallFault, openLine } from "./http-connection.ts";
import { exchange, REDIRECTS } from "./http-exchange.ts";
import type { Setting } from "./targets.ts";

type Send = (url: URL, call: HttpRequest) => Promise<HttpResponse>;

/** Any other header may be a credential, whatever it is called. */
const HARMLESS_HEADERS = new Set(["accept", "accept-encoding", "accept-language", "content-type", "user-agent"]);

/** Goes on to the next host only while nothing has been sent. */
export async function callHttp(call: HttpRequest, setting: Setting, deadline: AbortSignal): Promise<HostReply> {
  const send: Send = async (url, hop) => exchange(await openLine(url, hop, setting, deadline), url, hop, deadline);
  const reasons = new Set<string>();
  for (const origin of call.origins) {
    try {
      const response = await follow(new URL(origin + call.target), call, send);
      return { state: "answered", output: JSON.stringify(response), errors: "" };
    } catch (error) {
      if (!(error instanceof CallFault)) throw error;
      if (error.state !== "unreachable") return { state: error.state, reason: error.message };
      reasons.add(error.message);
    }
  }
  return { state: "unreachable", reason: [...reasons].join(" ") };
}

async function follow(first: URL, original: HttpRequest, send: Send): Promise<HttpResponse> {
  let [url, call] = [first, original];
  let response = await send(url, call);
  for (let hops = 0; REDIRECTS.has(response.status) && response.headers.location !== undefined; hops++) {
    if (hops === LIMITS.restRedirects) throw notFollowed(`That is more than the limit of ${hops} redirects.`);
    const next = URL.parse(response.headers.location, url.href);
    if (!next || !/^https?:$/.test(next.protocol)) throw notFollowed("It leads to no HTTP or HTTPS address.");
    call = redirected(call, response, isSameParty(url, next));
    url = next;
    response = await send(url, call).catch((error: unknown) => {
      throw error instanceof CallFault && error.state !== "interrupted" ? notFollowed(error.message) : error;
    });
  }
  return response;
}

function redirected(call: HttpRequest, { status, cookies }: HttpResponse, isTrusted: boolean): HttpRequest {
  const keepsBody = status >= 307;
  const becomesGet = !keepsBody && call.method !== "HEAD" && (status !== 301 || call.method === "POST");
  const headers = call.headers.filter(([name]) => keepsBody || name !== "content-type");
  const next = { ...call, method: becomesGet ? "GET" : call.method, body: keepsBody ? call.body : undefined };
  if (isTrusted) return { ...next, headers: withCookies(headers, cookies) };
  if (next.body && call.bodyHoldsCredentials) {
    throw notFollowed("It leads to another origin, and the payload holds a credential.");
  }
  return { ...next, headers: headers.filter(([name]) => HARMLESS_HEADERS.has(name)), identity: undefined };
}

function withCookies(headers: readonly Header[], cookies: readonly Header[]): readonly Header[] {
  if (cookies.length === 0) return headers;
  const sent = headers.find(([name]) => name === "cookie")?.[1].split(/;\s*/) ?? [];
  const kept = sent.filter((pair) => !cookies.some(([name]) => pair.startsWith(`${name}=`)));
  const all = [...kept, ...cookies.map((cookie) => cookie.join("="))].join("; ");
  return [...headers.filter(([name]) => name !== "cookie"), ["cookie", all]];
}

/** The same origin, or the same host's step up from port 80 to HTTPS on 443. */
function isSameParty(from: URL, to: URL): boolean {
  return from.origin === to.origin || (from.port === "" && to.origin === `https://${from.hostname}`);
}

function notFollowed(why: string): CallFault {
  return new CallFault("refused", `It was sent and redirected, and the redirect failed. ${why}`);
}
