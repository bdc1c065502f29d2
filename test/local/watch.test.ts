import { appendFile, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHost } from "../../local/host.ts";
import { showing } from "../uploads/events.ts";
import { eventually } from "../uploads/rig.ts";

test("a watched folder deploys whole files, and after a restart only those that changed", async () => {
  const watch = await mkdtemp(join(tmpdir(), "hearth-"));
  const statuses = new Map();
  const publish = async (changes) => {
    for (const one of changes) statuses.set(one.event_id, `${one.stack_name} ${one.stack_status}`);
  };
  const start = () => startHost({ sandbox: true, stateDir: join(watch, "state"), watch, publish });
  const file = (name) => join(watch, "p", name);
  const shows = (name, shown) =>
    eventually(async () => {
      const result = JSON.parse(await readFile(join(watch, "results/p", `${name}.json`), "utf8"));
      expect(result).toMatchObject({ status: "COMPLETE", outputs: { shown } });
    });

  let host = await start();
  onTestFinished(async () => {
    await host.close();
    await rm(watch, { recursive: true });
  });
  await mkdir(join(watch, "p"));
  await writeFile(file("same.yaml"), showing("one"));
  await writeFile(file(".same.yaml.swp"), "");
  const [head, tail] = showing("one").split(/(?=outputs)/);
  await writeFile(file("edited.yaml"), head);
  await appendFile(file("edited.yaml"), tail);
  await Promise.all([shows("same.yaml", "one"), shows("edited.yaml", "one")]);

  await host.close();
  await writeFile(file("edited.yaml"), showing("two"));
  host = await start();
  await shows("edited.yaml", "two");
  const begun = [...statuses.values()].filter((status) => status.endsWith("IN_PROGRESS"));
  expect(begun.sort()).toEqual(["edited CREATE_IN_PROGRESS", "edited UPDATE_IN_PROGRESS", "same CREATE_IN_PROGRESS"]);
  expect(await readdir(join(watch, "results"), { recursive: true })).toHaveLength(3);
});
