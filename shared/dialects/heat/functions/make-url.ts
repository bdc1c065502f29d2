import { didYouMean } from "../../../template/diagnostics.ts";
import { toText } from "../../../template/text.ts";
import { EMPTY_MAP, type Value, type ValueMap } from "../../../template/value.ts";
import {
  expectMap,
  expectString,
  type FunctionDefinition,
  invalidArgument,
  isComputed,
  toInteger,
  writtenEntries,
} from "./definition.ts";
import { checkTextLength, joinWithinLimit } from "./strings.ts";

const PARTS = ["scheme", "username", "password", "host", "port", "path", "query", "fragment"];

/** The schemes after which Python writes "//" even with no host. */
const SCHEMES_WITH_HOST = new Set(
  `file ftp git git+ssh gopher http https imap mms nfs nntp prospero rsync rtsp rtsps rtspu sftp shttp snews svn
  svn+ssh telnet wais ws wss`.split(/\s+/),
);

export const makeUrl: FunctionDefinition = {
  description: "Builds a URL from its parts, escaping each as it needs.",
  prepare(argument) {
    const entries = writtenEntries(argument);
    if (!entries) throw invalidArgument(`Write the argument as a map with any of ${PARTS.join(", ")}.`);
    for (const [name, part] of entries) {
      if (!PARTS.includes(name)) {
        const advice = didYouMean(name, PARTS) || ` The parts are ${PARTS.join(", ")}.`;
        throw invalidArgument(`A URL has no part named "${name}".${advice}`);
      }
      if (isComputed(part)) continue;
      checkPart(name, part.kind === "literal" ? part.value : part.kind === "map" ? EMPTY_MAP : []);
    }
    return argument;
  },
  apply(argument) {
    const parts = expectMap(argument, "The argument");
    for (const [name, part] of parts) checkPart(name, part);
    const [scheme, fragment] = [textOf(parts, "scheme"), escapePath(textOf(parts, "fragment"))];
    const query = queryText(expectMap(parts.get("query") ?? EMPTY_MAP, "query"));
    const location = locate(scheme, authority(parts), escapePath(textOf(parts, "path")));
    return joinWithinLimit([scheme && `${scheme}:`, location, query && `?${query}`, fragment && `#${fragment}`], "");
  },
};

function checkPart(name: string, part: Value): void {
  if (name === "query") {
    expectMap(part, name);
  } else if (name === "port") {
    const port = toInteger(part) ?? 0n;
    if (port < 1n || port > 65_535n) throw invalidArgument("port must be a number from 1 to 65535.");
  } else if (expectString(part, name).includes(":") && name === "scheme") {
    throw invalidArgument('Write the scheme without ":".');
  }
}

function textOf(parts: ValueMap, name: string): string {
  return toText(parts.get(name) ?? "");
}

function authority(parts: ValueMap): string {
  const [username, password] = [escapeAll(textOf(parts, "username")), escapeAll(textOf(parts, "password"))];
  const user = password ? `${username}:${password}` : username;
  const host = escapeAll(textOf(parts, "host").replace(/^\[(.*)\]$/s, "$1")).replaceAll("%3A", ":");
  const port = textOf(parts, "port");
  return (user && `${user}@`) + (host.includes(":") ? `[${host}]` : host) + (port && `:${port}`);
}

function locate(scheme: string, authority: string, path: string): string {
  if (!authority && (!SCHEMES_WITH_HOST.has(scheme) || path.startsWith("//"))) return path;
  return `//${authority}${path === "" || path.startsWith("/") ? "" : "/"}${path}`;
}

function queryText(query: ValueMap): string {
  const pairs = Array.from(query, ([key, value]) => `${escapePath(key)}=${escapePath(toText(value))}`);
  return joinWithinLimit(pairs, "&").replaceAll("%20", "+");
}

function escapePath(text: string): string {
  return escapeAll(text).replaceAll("%2F", "/");
}

function escapeAll(text: string): string {
  if (/\p{Surrogate}/u.test(text)) throw invalidArgument("A part holds half of a surrogate pair, which is not text.");
  checkTextLength(text.length);
  const escaped = encodeURIComponent(text);
  checkTextLength(escaped.length);
  return escaped.replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
}
