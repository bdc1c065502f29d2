import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
// Loaded here, so that compiling the host does not count against the first test.
import "../../cli/local.ts";
import { openStateFolder } from "../../local/state-folder.ts";
import { folderWith, hearthHere, hot } from "./support.ts";

const FILES = {
  "disk.yaml": hot("resources: {disk: {type: OS::Cinder::Volume, properties: {size: 1}}}"),
  "pause.yaml": "resource_registry: {resources: {disk: {hooks: pre-create}}}",
};

function local() {
  const cwd = folderWith(FILES);
  return { cwd, run: (line: string) => hearthHere([...line.split(" "), "--sandbox", "--state", "my state"], { cwd }) };
}

test("a stack outlives the command that made it, and destroy names the data that goes", async () => {
  const { cwd, run } = local();
  expect((await run("plan app disk.yaml --detailed-exitcode")).code).toBe(2);
  expect(await run("deploy app disk.yaml --no-wait")).toMatchObject({ code: 2, stdout: "" });
  expect(readdirSync(cwd)).not.toContain("my state");

  expect((await run("deploy app disk.yaml")).stdout).toMatch(/disk .*will be created.*app: CREATE_COMPLETE/s);
  expect(await run("destroy app --yes")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/destroys data:\n {2}disk: the contents of volume vol-/),
  });
});

test("Ctrl-C says how to carry on, and a folder serves one process at a time", async () => {
  const { cwd, run } = local();
  const deploying = run("deploy app disk.yaml -e pause.yaml");
  await vi.waitUntil(() => String(vi.mocked(process.stdout.write).mock.calls).includes("CREATE_IN_PROGRESS"), 30_000);
  process.emit("SIGINT");
  expect(await deploying).toMatchObject({
    code: 130,
    stderr: expect.stringContaining(`"hearth events app --follow --local --sandbox --state 'my state'" carries on`),
  });

  const holder = await openStateFolder(join(cwd, "my state"), { sandbox: true, region: "us-east-1" });
  const refused = await run("list");
  await holder.release();
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: Another Hearth process.*\n$/) });
  expect((await run("cancel app")).stdout).toContain("app: ROLLBACK_COMPLETE");
});
