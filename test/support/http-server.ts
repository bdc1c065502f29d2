import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { text } from "node:stream/consumers";
import sshpk from "sshpk";
import { onTestFinished } from "vitest";

/** A self-signed certificate for a name, and its key, as PEM. */
export function certificateFor(name: string) {
  const key = sshpk.generatePrivateKey("ecdsa");
  const certificate = sshpk.createSelfSignedCertificate(sshpk.identityForHost(name), key, {
    purposes: ["signature", "ca", "serverAuth", "clientAuth"],
  });
  return { cert: certificate.toString("pem"), key: key.toString("pkcs8") };
}

/**
 * Serves on loopback until the test ends, over TLS if `tls` is given. `answer` gets each request with its body, and returns
 * `{ status, headers, body }` (a body that is no text or buffer goes as JSON), or nothing if it sees to the socket itself.
 */
export async function startHttpServer(answer, tls?) {
  const seen = [];
  async function handle(request, response) {
    const { method, url, headers, socket } = request;
    const one = { method, url, headers, body: await text(request) };
    seen.push(one);
    const reply = answer(one, socket);
    if (!reply) return;
    const isData = typeof reply.body === "object" && !Buffer.isBuffer(reply.body);
    response.writeHead(reply.status ?? 200, {
      ...(isData && { "content-type": "application/json" }),
      ...reply.headers,
    });
    response.end(isData ? JSON.stringify(reply.body) : reply.body);
  }
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { server, seen, port, origin: tls ? `https://localhost:${port}` : `http://127.0.0.1:${port}` };
}
