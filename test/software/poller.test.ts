import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { POLLER } from "../../shared/resources/software/poller.ts";
import { folderWith, spawnHearth } from "../cli/support.ts";
import { heat } from "../support/boot.ts";
import { attr, hot, outputs, ref } from "../support/templates.ts";
import { deployment, eventually, host, script } from "./support.ts";

const GREET = `#!/bin/sh
echo "$deploy_resource_name" >>"$HEARTH_ROOT/ran"
printf '%s|%s|%s|%s' "$word" "$list" "$count" "$unset" >"$heat_outputs_path.result"
echo said; echo warned >&2`;

/** A folder with the two files that cloud-init writes. */
function guestWith(collector: object) {
  const initData = JSON.stringify({ "os-collect-config": collector });
  return folderWith({ poller: POLLER, "var/lib/heat-cfntools/cfn-init-data": initData });
}

function startPoller(root: string) {
  const env = { HEARTH_ROOT: root, PATH: `${root}:${process.env.PATH}` };
  const poller = spawn("sh", [join(root, "poller"), "--foreground"], { env, stdio: "ignore" });
  onTestFinished(() => void poller.kill());
  return poller;
}

test("the poller runs a server's scripts against hearth serve", async () => {
  const server = spawnHearth(["serve", "--sandbox", "--port", "0"], { cwd: folderWith() });
  let said = "";
  server.stdout.on("data", (chunk) => {
    said += chunk;
  });
  await eventually(() => said.includes("HEARTH_TOKEN="));
  const env = Object.fromEntries([...said.matchAll(/export (\w+)=(\S+)/g)].map(([, name, value]) => [name, value]));
  const call = async (method: string, path: string, body?: object) => {
    const headers = { "x-auth-token": env.HEARTH_TOKEN };
    const reply = await fetch(env.HEARTH_ENDPOINT + path, { method, headers, body: JSON.stringify(body) });
    return method === "PUT" ? expect(reply.status).toBe(202) : reply.json();
  };

  const bare = hot({ host: host({ image: "ubuntu-22.04" }) }, outputs({ it: attr("host", "os_collect_config") }));
  const path = `/stacks/s/${(await call("POST", "/stacks", { stack_name: "s", template: bare })).stack.id}`;
  const settled = () =>
    eventually(async () => {
      const { stack } = await call("GET", path);
      return !stack.stack_status.endsWith("IN_PROGRESS") && stack;
    });
  const root = guestWith((await settled()).outputs[0].output_value);

  const word = "é $(x) 'y'\n";
  const template = hot({
    ...bare.resources,
    config: script(GREET, { inputs: [{ name: "unset" }], outputs: [{ name: "result" }, { name: "absent" }] }),
    second: deployment({ name: "2", input_values: { word, list: [1, "a"], count: 2 } }),
    first: deployment({ name: "1", signal_transport: "NO_SIGNAL" }),
    component: heat("SoftwareComponent", { configs: [{ tool: "script", config: "echo broken >&2; exit 7" }] }),
    failing: deployment({ config: ref("component") }),
  });
  await call("PUT", path, { template });
  await eventually(async () => (await call("GET", "/software_deployments")).software_deployments.length === 3);
  startPoller(root);
  await settled();

  const resource = async (name: string) => (await call("GET", `${path}/resources/${name}`)).resource;
  expect((await resource("second")).attributes).toEqual({
    result: `${word}|[1, "a"]|2|`,
    deploy_stdout: "said\n",
    deploy_stderr: "warned\n",
    deploy_status_code: 0,
  });
  expect((await resource("failing")).resource_status_reason).toMatch(/code 7.*stderr: broken$/);
  expect(readFileSync(join(root, "ran"), "utf8")).toBe("first\nsecond\n");
});

test("it repeats a signal but not the script, reports a group that it cannot run, and stops once os-collect-config is there", async () => {
  const results = [];
  const api = createServer(async (request, response) => {
    if (request.method === "GET")
      return response.end(JSON.stringify({ deployments: [job, { ...job, id: "2", group: "puppet" }] }));
    results.push(await json(request));
    if (results.length === 3) writeFileSync(join(root, "os-collect-config"), "", { mode: 0o700 });
    response.writeHead(results.length === 1 ? 503 : 200).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void api.close());
  await once(api, "listening");
  const url = `http://127.0.0.1:${api.address().port}/`;
  const given = { deploy_action: "CREATE", deploy_resource_name: "only", deploy_signal_id: url };
  const inputs = Object.entries(given).map(([name, value]) => ({ name, value }));
  const job = { id: "1", name: "only", group: "script", config: GREET, inputs, outputs: [] };
  const root = guestWith({ request: { metadata_url: url } });

  expect(await once(startPoller(root), "exit")).toEqual([0, null]);
  expect(results).toMatchObject([
    { deploy_stdout: "said\n" },
    { deploy_status_code: 1, deploy_stderr: expect.stringContaining('"script" but not "puppet"') },
    { deploy_stdout: "said\n" },
  ]);
  expect(readFileSync(join(root, "ran"), "utf8")).toBe("only\n");
});
