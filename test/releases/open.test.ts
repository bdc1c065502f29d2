import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "../cli/support.ts";
import { mutations } from "../support/history.ts";
import { onMoto, startWorld } from "../support/world.ts";
import { unpackFolder } from "./recording.ts";

const releases = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".zip"));

test.skipIf(onMoto).each(releases)("what %s holds is read, finished, left alone and deleted", async (name) => {
  const stateDir = folderWith();
  const { settled, answers, now } = await unpackFolder(readFileSync(new URL(name, import.meta.url)), stateDir);
  const world = await startWorld({ stateDir, now });
  for (const [path, text] of Object.entries<string>(answers)) {
    const reply = await world.call("GET", path);
    expect(JSON.parse(reply.text.replaceAll(world.host.url, "")), path).toMatchObject(JSON.parse(text));
  }
  expect((await world.settle("unfinished")).stack_status).toBe("CREATE_COMPLETE");

  const calls = mutations(world).length;
  for (const stack of settled.filter((one) => one !== "failed")) {
    const before = await world.show(stack);
    expect(await world.patch(stack, {})).toMatchObject({ stack_status: "UPDATE_COMPLETE", outputs: before.outputs });
  }
  expect(mutations(world).slice(calls)).toEqual([]);

  for (const stack of [...settled, "unfinished"])
    expect((await world.remove(stack)).stack_status).toBe("DELETE_COMPLETE");
  expect(await world.leftovers()).toEqual([]);
});
