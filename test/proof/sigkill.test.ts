import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { type Cloud, createCloud } from "../../shared/cloud/cloud.ts";
import { TAGS } from "../../shared/resources/part.ts";
import { folderWith, spawnHearth } from "../cli/support.ts";
import { inventory, motoUrl, useMoto } from "../support/moto.ts";
import { PROFILE, TOKEN } from "../support/world.ts";
import { serverTemplate } from "./crash-stacks.ts";

const MINUTE = 60_000;

/** Passes calls on to moto. The first `action` is carried out, and its reply is never sent. */
async function losingProxy(action: string) {
  let isArmed = true;
  const server = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const { method, headers, url } = incoming;
    const onward = request(`${motoUrl}${url}`, { method, headers }, (reply) => {
      if (isArmed && new URLSearchParams(body.toString()).get("Action") === action) {
        isArmed = false;
        server.emit("lost", reply.resume().statusCode);
      } else reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    onward.on("error", () => outgoing.destroy()).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, lost: once(server, "lost") };
}

async function serve(folder: string, cloudUrl: string) {
  const env = { HEARTH_TOKEN: TOKEN, AWS_ENDPOINT_URL: cloudUrl };
  const child = spawnHearth(["serve", "--port", "0", "--state", folder], { env });
  child.stderr.resume();
  const [line] = await once(createInterface(child.stdout), "line");
  const endpoint = `${line.split(" ").at(-1)}/v1/admin`;
  async function call(method: string, path: string, body?: object) {
    const headers = { "content-type": "application/json", "x-auth-token": TOKEN };
    const response = await fetch(endpoint + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return text && JSON.parse(text);
  }
  async function reaches(path: string, status: string) {
    const shown = async () => (await call("GET", path)).stack;
    await expect.poll(shown, { timeout: MINUTE, interval: 500 }).toMatchObject({ stack_status: status });
  }
  return { child, call, reaches };
}

async function countsOf(cloud: Cloud, stackId: string) {
  const kinds = ["vpc", "subnet", "instance", "address", "volume"] as const;
  const lists = await Promise.all(kinds.map((kind) => cloud.list(kind, { [`tag:${TAGS.stack}`]: stackId })));
  return Object.fromEntries(kinds.map((kind, i) => [kind, lists[i]?.length]));
}

async function killAfter(action: string, cloud: Cloud) {
  const folder = folderWith();
  const proxy = await losingProxy(action);
  const doomed = await serve(folder, proxy.url);
  await doomed.call("PUT", "/profile", PROFILE);
  const { stack } = await doomed.call("POST", "/stacks", { stack_name: "shop", template: serverTemplate(1) });
  expect(await proxy.lost).toEqual([200]);
  doomed.child.kill("SIGKILL");
  expect(await once(doomed.child, "exit")).toEqual([null, "SIGKILL"]);

  const restartedAt = performance.now();
  const { call, reaches } = await serve(folder, proxy.url);
  const path = `/stacks/shop/${stack.id}`;
  await reaches(path, "CREATE_COMPLETE");
  const ms = performance.now() - restartedAt;
  console.log(`Killed after ${action}: complete ${Math.round(ms / 1000)} s after the restart`);
  expect(ms).toBeLessThan(MINUTE);
  // The second volume is the server's root disk.
  expect(await countsOf(cloud, stack.id)).toEqual({ vpc: 1, subnet: 1, instance: 1, address: 1, volume: 2 });
  await call("DELETE", path);
  await reaches(path, "DELETE_COMPLETE");
}

// Each has a server of its own, so that they wait out the dead worker's lease together.
test.runIf(motoUrl)(
  "hearth serve, killed with a reply lost, finishes with nothing doubled",
  { timeout: 4 * MINUTE },
  async () => {
    onTestFinished(await useMoto(String(motoUrl)));
    const cloud = createCloud({ region: "us-east-1" });
    const stock = await inventory(cloud);
    await Promise.all(["RunInstances", "AllocateAddress"].map((action) => killAfter(action, cloud)));
    expect((await inventory(cloud)).filter((id) => !stock.includes(id))).toEqual([]);
  },
);
