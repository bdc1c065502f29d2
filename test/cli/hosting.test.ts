import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, hearth, spawnHearth } from "./support.ts";

test("demo deploys the example from any directory, and leaves nothing there", async () => {
  const cwd = folderWith();
  const { code, stdout, stderr } = await hearth(["demo"], { cwd });
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/CREATE_COMPLETE +server +i-.*web: CREATE_COMPLETE.*url +http:\/\/[\d.]+\/.*was simulated/s);
  expect(readdirSync(cwd)).toEqual([]);
});

test("serve prints settings that work, and stops cleanly", async () => {
  const server = spawnHearth(["serve", "--sandbox", "--port", "0"], { cwd: folderWith() });
  let said = "";
  server.stdout.on("data", (chunk) => {
    said += chunk;
  });
  await vi.waitUntil(() => said.includes("HEARTH_TOKEN="), { timeout: 50_000 });
  expect(said).toContain("Cloud: the sandbox");
  const env = Object.fromEntries([...said.matchAll(/export (\w+)=(\S+)/g)].map(([, name, value]) => [name, value]));
  expect(await hearth(["list", "--json"], { env })).toMatchObject({ code: 0, stdout: "[]\n" });

  server.kill("SIGTERM");
  expect(await once(server, "exit")).toEqual([0, null]);
  expect(await hearth(["list"], { env })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^error: Cannot reach http:\/\/127\.0\.0\.1:\d+ .*ECONNREFUSED.*\n$/),
  });
});

test("without HEARTH_TOKEN, token signs its request with the AWS credentials", async () => {
  const received: Partial<IncomingMessage & { body: string }> = {};
  const gateway = createServer(async (request, response) => {
    Object.assign(received, { url: request.url, headers: request.headers, body: await text(request) });
    response.end('{"token": "minted"}');
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void gateway.close());
  await once(gateway, "listening");

  const HEARTH_ENDPOINT = `http://127.0.0.1:${(gateway.address() as AddressInfo).port}/v1/shop`;
  const { stdout } = await hearth(["token", "--ttl", "600"], { env: { HEARTH_ENDPOINT, AWS_PROFILE: "" } });
  expect(stdout).toBe("minted\n");
  expect(received).toMatchObject({ url: "/tokens", body: '{"project":"shop","role":"deployer","ttl_seconds":600}' });
  expect(received.headers?.authorization).toMatch(
    /^AWS4-HMAC-SHA256 Credential=test\/\d{8}\/us-east-1\/execute-api\/aws4_request, SignedHeaders=content-type;host;/,
  );
});
