import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const pages = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(md|yaml)$/.test(name))
  .map((name) => `docs/${name}`);
const linksIn = (page: string) =>
  [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target = ""]) =>
    join(dirname(page), target),
  );

test("every link leads to a file", () => {
  const links = ["README.md", "CONTRIBUTING.md", ...pages.filter((page) => page.endsWith(".md"))].flatMap(linksIn);
  expect(links.filter((target) => !existsSync(target))).toEqual([]);
});

test("the README leads to every page, itself or through the page that a folder is named for", () => {
  const indexOf = (page: string) => (dirname(page) === "docs" ? "README.md" : `${dirname(page)}.md`);
  expect(pages.filter((page) => !linksIn(indexOf(page)).includes(page))).toEqual([]);
});
