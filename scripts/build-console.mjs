import { basename } from "node:path";
import { build } from "esbuild";

/** Builds the console once, and gives an esbuild plugin that puts its files in place of console-files.ts. */
export function consolePlugin(root) {
  let built;
  async function load() {
    built ??= build({
      absWorkingDir: root,
      entryPoints: ["index.html", "icon.svg", "main.tsx", "main.css"].map((name) => `console/${name}`),
      loader: { ".html": "copy", ".svg": "copy" },
      outdir: "console",
      bundle: true,
      minify: true,
      format: "esm",
      target: "es2023",
      write: false,
    });
    const files = (await built).outputFiles.map(({ path, text }) => [basename(path), text]);
    return { contents: `export const CONSOLE_FILES = new Map(${JSON.stringify(files)});` };
  }
  return { name: "console", setup: (bundler) => bundler.onLoad({ filter: /[\\/]console-files\.ts$/ }, load) };
}
