import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const pages = readdirSync("docs").map((name) => `docs/${name}`);
const linksIn = (page: string) =>
  [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target = ""]) =>
    join(dirname(page), target),
  );

test("every link leads to a file", () => {
  const links = ["README.md", ...pages.filter((page) => page.endsWith(".md"))].flatMap(linksIn);
  expect(links.filter((target) => !existsSync(target))).toEqual([]);
});

test("the README leads to every page", () => {
  expect(pages.filter((page) => !linksIn("README.md").includes(page))).toEqual([]);
});
