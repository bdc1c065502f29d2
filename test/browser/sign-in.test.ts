import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, hearthHere } from "../cli/support.ts";
import { screenshot, TOKEN, useConsole } from "./support.ts";

const hearth = useConsole();
const run = (args: string[], env = {}) =>
  hearthHere(args, { env: { HEARTH_ENDPOINT: `${hearth.url}/v1/default`, HEARTH_TOKEN: TOKEN, ...env } });
const tokenIn = (url: string) => new URLSearchParams(new URL(url).hash.slice(1)).get("token");

test("hearth console signs in with a token that leaves the address, until it is revoked", async () => {
  const folder = folderWith();
  const BROWSER = join(folder, "browser");
  writeFileSync(BROWSER, `#!/bin/sh\nprintf %s "$1" > "$0.url"\n`, { mode: 0o755 });
  const opened = await run(["console"], { BROWSER });
  expect(opened).toEqual({ code: 0, stdout: `Opened ${hearth.url}/console in your browser.\n`, stderr: "" });
  const url = readFileSync(`${BROWSER}.url`, "utf8");
  expect(tokenIn(url)).not.toBe(TOKEN);

  const page = await hearth.open("#/", { token: "", refusals: [401] });
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(url);
  await page.getByText("There are no stacks yet").waitFor();
  expect(page.url()).toBe(`${hearth.url}/console#/`);
  await page.reload();
  await page.getByText("There are no stacks yet").waitFor();
  expect(requested.join()).not.toContain(tokenIn(url));

  // A token that may not make others is passed on, and without a browser the address is printed.
  const printed = await run(["console"], { BROWSER: join(folder, "absent"), HEARTH_TOKEN: tokenIn(url) });
  expect(printed.stdout).toBe(`${url}\n`);

  const [{ id }] = JSON.parse((await run(["token", "list", "--json"])).stdout);
  await run(["token", "revoke", id]);
  expect(await run(["console", "--no-open"], { HEARTH_TOKEN: tokenIn(url) })).toMatchObject({ code: 3, stdout: "" });
  await page.reload();
  expect(await page.getByRole("alert").textContent()).toContain("has expired");
  await screenshot(page, "sign-in");

  await page.getByLabel("Token").fill(` ${TOKEN} `);
  await page.keyboard.press("Enter");
  await page.getByText("There are no stacks yet").waitFor();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("the Lambda's bundle serves the page under a strict policy", async () => {
  for (const name of ["INSTALL", "TABLE", "BUCKET", "KEY"]) vi.stubEnv(`HEARTH_${name}`, "test");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { handler } = await import("../../dist/functions/api/index.mjs");
  const get = (rawPath: string) =>
    handler({ version: "2.0", rawPath, rawQueryString: "", headers: {}, requestContext: { http: { method: "GET" } } });
  const page = await get("/console");
  expect(page.body).toBe(await (await fetch(`${hearth.url}/console`)).text());
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  expect((await get("/console/main.js")).headers["content-type"]).toBe("text/javascript; charset=utf-8");
  expect((await get("/console/index.mjs")).statusCode).toBe(404);
});
