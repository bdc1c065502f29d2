import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Sandbox } from "../../local/sandbox/sandbox.ts";
import { world } from "./world.ts";

function newFile() {
  const folder = mkdtempSync(join(tmpdir(), "sandbox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "cloud.jsonl");
}

test("contents and tokens survive a restart, in a private file", async () => {
  const file = newFile();
  const first = world({ file });
  const id = await first.launch([], { ClientToken: "t" });
  const second = world({ file });
  expect(await second.launch([], { ClientToken: "t" })).toBe(id);
  expect(second.sandbox.leftovers()).toEqual(first.sandbox.leftovers());
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("a write that was cut short loses only its own call", () => {
  const file = newFile();
  const before = new Sandbox({ file }).call("AllocateAddress").AllocationId;
  appendFileSync(file, '[["eipalloc","eipal');
  const after = new Sandbox({ file }).call("AllocateAddress").AllocationId;
  expect(new Sandbox({ file }).leftovers()).toEqual([before, after]);
});

test("appends changes, and drops history once it outweighs the contents", () => {
  const file = newFile();
  const sandbox = new Sandbox({ file });
  const Resources = Array.from({ length: 50 }, () => sandbox.call("AllocateAddress").AllocationId);
  const lines = () => readFileSync(file, "utf8").trim().split("\n").length;
  expect(lines()).toBe(51);
  for (let round = 0; round < 30; round++)
    sandbox.call("CreateTags", { Resources, Tags: [{ Key: "round", Value: `${round}` }] });
  expect(lines()).toBeLessThan(30);
  expect(new Sandbox({ file }).call("DescribeAddresses")).toEqual(sandbox.call("DescribeAddresses"));
});

test("leaves alone a file that is not its own, or is for another region", () => {
  const file = newFile();
  new Sandbox({ file });
  expect(() => new Sandbox({ file, region: "eu-west-1" })).toThrow("for us-east-1, not for eu-west-1");
  writeFileSync(file, "notes");
  expect(() => new Sandbox({ file })).toThrow(`${file}:1: this is not sandbox data`);
  expect(readFileSync(file, "utf8")).toBe("notes");
});
