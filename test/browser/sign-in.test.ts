import { expect, test } from "vitest";
import { useConsole } from "./support.ts";

const hearth = useConsole();

test("the token leaves the address", async () => {
  const page = await hearth.open();
  await page.getByRole("heading", { name: "Stacks" }).waitFor();
  expect(page.url()).toBe(`${hearth.url}/console#/`);
});
