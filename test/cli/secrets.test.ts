import { Readable } from "node:stream";
import { expect, test, vi } from "vitest";
import { LIMITS } from "../../shared/limits.ts";
import { FIXED_TOKEN, useApi } from "../api/client.ts";
import { folderWith, hearthHere } from "./support.ts";

const api = useApi();
const PATH = "~/.ssh/ключ #1+?.pem";

function secret(args: string[], { cwd = ".", token = FIXED_TOKEN, project = "p" } = {}) {
  return hearthHere(["secret", ...args], {
    cwd,
    env: { HEARTH_ENDPOINT: `${api.url}/v1/${project}`, HEARTH_TOKEN: token },
  });
}

async function piped(name: string, input: string) {
  const stdin = vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]) as never);
  return secret(["set", name]).finally(() => stdin.mockRestore());
}

test("secrets are set from an argument, a file or a pipe, and then listed, read and deleted", async () => {
  const cwd = folderWith({ "key.pem": "\uFEFFfirst\r\nsecond\r\n" });
  expect(await secret(["set", "given", "old"])).toMatchObject({ code: 0, stdout: "Saved given.\n" });
  await secret(["set", "given", " pässword "]);
  await secret(["set", PATH, "--file", "key.pem"], { cwd });
  await piped("piped", "hunter2\r\n");

  const stored = await api.services.ports.secrets.list("p");
  expect(Object.fromEntries(stored.map(({ name, value }) => [name, value]))).toEqual({
    given: " pässword ",
    piped: "hunter2",
    [PATH]: "first\nsecond\n",
  });
  expect((await secret(["get", PATH])).stdout).toBe("first\nsecond\n");
  expect((await secret(["get", "piped"])).stdout).toBe("hunter2\n");
  expect((await secret(["get", "piped"], { project: "other" })).code).toBe(1);

  const token = await api.token("p", "reader");
  const listed = await secret(["list", "--json"], { token });
  expect(JSON.parse(listed.stdout)[1]).toEqual({ name: "piped", updated_at: expect.any(String), made_by_stack: false });
  expect((await secret(["list"], { token })).stdout).toMatch(/^NAME +UPDATED +SET BY\ngiven +\S+Z +user\n/);
  expect(await secret(["get", "piped"], { token })).toMatchObject({ code: 3, stdout: "" });

  expect((await secret(["delete", PATH])).code).toBe(0);
  expect(await secret(["delete", PATH])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("could not be found"),
  });
});

test("a bad name or value is refused, and what was stored stays", async () => {
  const largest = "é".repeat(LIMITS.secretBytes / 2);
  expect((await secret(["set", "kept", largest])).code).toBe(0);
  const refusals = [
    [await secret(["set", "kept", `${largest}!`]), 1, "65537 bytes, and the limit is 65536"],
    [await secret(["set", "kept", "a", "--file", "b"]), 2, "not both"],
    [await secret(["set", "kept", "--file", "nowhere"]), 1, 'no file "nowhere"'],
    [await piped("kept", "\n"), 1, "Standard input is empty"],
    [await secret(["set", "two\nlines", "a"]), 1, "one line"],
    [await secret(["set", "n".repeat(256), "a"]), 1, "from 1 to 255 characters"],
    [await secret(["set", "", "a"]), 1, "needs the secret's name"],
  ] as const;
  for (const [result, code, text] of refusals)
    expect(result).toMatchObject({ code, stderr: expect.stringContaining(text) });
  const mistyped = await api.call("PUT", "secret?name=kept", { body: { value: 1234 } });
  expect([mistyped.status, mistyped.json.explanation]).toEqual([400, "value must be a string."]);
  expect((await api.get("secret?name=kept")).secret.value).toBe(largest);
});
