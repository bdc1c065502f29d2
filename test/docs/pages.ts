import { readdirSync, readFileSync } from "node:fs";

export const PAGES = ["README.md", "CONTRIBUTING.md"].concat(
  readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
);

export interface DocCommand {
  /** As written, from `hearth` on. */
  readonly text: string;
  readonly args: string[];
  /** The file after `<`. */
  readonly input?: string;
  /** Where an earlier `cd` in the block has led. */
  readonly folder: string;
  /** Its comment begins with "refused". */
  readonly isRefused: boolean;
}

/** `hearth` where a shell would take it for a command, and its words up to an operator, a comment or the line's end. */
const COMMAND = /(?:^|[(|&;])\s*(?:\w+=\S*\s+)*(?:npx\s+)?(hearth\s(?:"[^"]*"|'[^']*'|[^"'|&;<>()#])*)(?:<\s*(\S+))?/g;
const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;

/** The fenced blocks of a page whose language matches. */
export function blocksIn(markdown: string, language: RegExp): string[] {
  return [...markdown.matchAll(/^ *```(\w*)\n(.*?)^ *```$/gms)]
    .filter(([, name = ""]) => language.test(name))
    .map(([, , body = ""]) => body);
}

export function commandsIn(markdown: string): DocCommand[] {
  return blocksIn(markdown, /^(sh|bash|shell|console)$/).flatMap((block) => {
    let folder = ".";
    return block
      .replaceAll("\\\n", " ")
      .split("\n")
      .flatMap((line) => {
        folder = /^cd (examples\S*)/.exec(line)?.[1] ?? folder;
        return [...line.replace(/^\$ /, "").matchAll(COMMAND)].map(([, text = "", input]) => ({
          text: text.trim(),
          args: (text.match(WORD) ?? []).slice(1).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2")),
          input,
          folder,
          isRefused: /# refused/.test(line),
        }));
      });
  });
}

export const textOf = (page: string) => readFileSync(page, "utf8");
