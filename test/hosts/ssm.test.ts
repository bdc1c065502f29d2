import { randomBytes } from "node:crypto";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Sandbox } from "../../local/sandbox/sandbox.ts";
import { IMAGES } from "../../local/sandbox/stock-images.ts";
import { createCloud } from "../../shared/cloud/cloud.ts";
import { jobPart } from "../../shared/hosts/parts.ts";
import { TAGS } from "../../shared/resources/part.ts";
import { shellAgent } from "../support/shell-agent.ts";
import { finish, runJob, stepFor } from "./jobs.ts";

/** A booting instance whose agent is this machine's shell, in a temporary home. */
async function instance(install = "blue") {
  const home = await mkdtemp(join(tmpdir(), "hearth-"));
  onTestFinished(() => rm(home, { recursive: true }));
  let now = 0;
  const sandbox = new Sandbox({ agent: shellAgent(home), now: () => now, behaviour: { bootMs: 1000 } });
  const cloud = createCloud({ region: sandbox.region, configure: (client) => sandbox.attach(client) });
  const { Instances } = sandbox.call("RunInstances", {
    ImageId: IMAGES[0].id,
    InstanceType: "t3.micro",
    MinCount: 1,
    MaxCount: 1,
    IamInstanceProfile: { Name: "agent" },
    TagSpecifications: [{ ResourceType: "instance", Tags: [{ Key: TAGS.install, Value: install }] }],
  });
  const connection = { via: "ssm", instanceId: Instances[0].InstanceId };
  const job = (script, more) => ({ ...stepFor(connection, script, more), cloud, tags: { [TAGS.install]: "blue" } });
  return { home, sandbox, job, boot: () => (now += 60_000) };
}

test("a job waits for the agent, and runs once though it is sent twice", async () => {
  const { home, sandbox, job, boot } = await instance();
  const step = job('echo ran >>"$HOME/runs"; export OUT="$IN"', {
    environment: [["IN", "{{ssm:x}}"]],
    outputs: ["OUT"],
  });
  await expect(jobPart.create(step)).rejects.toMatchObject({ outcome: "throttled" });
  boot();
  const ids = [await jobPart.create(step), await jobPart.create(step)];
  for (const id of ids) expect((await finish(step, id)).outputs).toEqual([["OUT", "{{ssm:x}}"]]);
  expect(await readFile(join(home, "runs"), "utf8")).toBe("ran\n");
  expect(JSON.stringify(sandbox.calls)).not.toContain("{{ssm");
});

test("a failure gives the exit code and stderr", async () => {
  const { job, boot } = await instance();
  boot();
  await expect(runJob(job("echo broke >&2; exit 2"))).rejects.toThrow("exited with code 2: broke");
});

test("nothing is sent to another's instance, or past the size limit", async () => {
  const { sandbox, job, boot } = await instance("green");
  boot();
  await expect(jobPart.create(job("true"))).rejects.toThrow("only on instances with the tag hearth:install=blue");
  await expect(jobPart.create(job(randomBytes(60_000).toString("hex")))).rejects.toThrow("too large for Run Command");
  expect(sandbox.calls.map(({ action }) => action)).not.toContain("SendCommand");
});
