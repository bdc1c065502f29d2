import { brotliDecompressSync, unzipSync } from "node:zlib";
import type { Dispatcher } from "undici";
import type { Header, HttpRequest, HttpResponse } from "../../shared/hosts/http.ts";
import { LIMITS } from "../../shared/limits.ts";
import { CallFault, clientOn, codeOf, type Line } from "./http-connection.ts";

export const REDIRECTS = new Set([301, 302, 303, 307, 308]);

const DECOMPRESSORS = new Map([
  ["gzip", unzipSync],
  ["deflate", unzipSync],
  ["br", brotliDecompressSync],
]);

/** Sends one request, reads its reply and closes the line. */
export async function exchange(line: Line, url: URL, call: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  const { socket, forwarding } = line;
  const client = clientOn(socket, url);
  // undici reports only the closing that follows a TLS alert.
  let cause: unknown;
  socket.once("error", (error) => {
    cause = error;
  });
  try {
    const reply = await client.request({
      path: (forwarding ? url.origin : "") + url.pathname + url.search,
      method: call.method as Dispatcher.HttpMethod,
      headers: [...call.headers, ...(forwarding ?? [])].flat(),
      body: call.body,
      headersTimeout: call.readMs,
      bodyTimeout: call.readMs,
      // A signal of its own, since undici may leave its listener behind.
      signal: AbortSignal.any([signal]),
    });
    reply.body.on("error", () => {});
    const status = reply.statusCode;
    const headers = Object.fromEntries(
      Object.entries(reply.headers).map(([name, all]) => [name, [all].flat().join(", ")]),
    );
    const isIgnored = (call.ignoresBody && status < 400) || (REDIRECTS.has(status) && "location" in headers);
    const body = isIgnored ? "" : (await readBody(reply.body, headers["content-encoding"])).toString("base64");
    return { status, headers, cookies: [reply.headers["set-cookie"] ?? []].flat().flatMap(cookieIn), body };
  } catch (error) {
    throw error instanceof CallFault ? error : faultOf(codeOf(cause ?? error), signal.aborted);
  } finally {
    socket.destroy();
    await client.destroy();
  }
}

function faultOf(code: string, isLate: boolean): CallFault {
  // In TLS 1.3 a server turns down the client's certificate after the handshake, but before it reads the request.
  if (/^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA)/.test(code)) {
    return new CallFault(
      "unreachable",
      `The server wants a client certificate that it trusts (${code}). Check \`cert\`.`,
    );
  }
  const isSlow = isLate || String(code).endsWith("_TIMEOUT");
  return new CallFault("interrupted", isSlow ? "No whole reply came in time." : `The connection broke off (${code}).`);
}

async function readBody(stream: AsyncIterable<Buffer>, encoding = ""): Promise<Buffer> {
  const limit = `the limit of ${LIMITS.restReplyBytes} bytes`;
  const tooLarge = new CallFault(
    "refused",
    `It was sent, but its reply is larger than ${limit}. Ask for less, or set \`response_format: raw\`.`,
  );
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > LIMITS.restReplyBytes) throw tooLarge;
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  const decompress = DECOMPRESSORS.get(encoding.toLowerCase());
  try {
    return decompress && bytes > 0 ? decompress(body, { maxOutputLength: LIMITS.restReplyBytes }) : body;
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge;
    throw new CallFault("refused", "It was sent, but its reply is not compressed in the way that it says.");
  }
}

function cookieIn(header: string): Header[] {
  const [, name, value] = /^([^=;]+)=([^;]*)/.exec(header) ?? [];
  return name === undefined || value === undefined ? [] : [[name.trim(), value.trim()]];
}
