// Builds the CLI, the CDK app and one bundle per Lambda. Usage: build.mjs [--out FOLDER]
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, parse, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values } = parseArgs({ options: { out: { type: "string" } } });
const dist = resolve(root, values.out ?? "dist");

async function bundle(options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // The AWS SDK's ES modules shake down to the commands in use; its CommonJS build does not.
    mainFields: ["module", "main"],
    banner: { js: 'import{createRequire as _require}from"node:module";const require=_require(import.meta.url);' },
    write: false,
    ...options,
  });
  // A server that is running from this folder must never load half a file, or an entry whose chunks are yet to come.
  const isEntry = ({ path }) => parse(path).name in options.entryPoints;
  await Promise.all(outputFiles.filter((file) => !isEntry(file)).map(replace));
  await Promise.all(outputFiles.filter(isEntry).map(replace));
  return outputFiles.map(({ path }) => path);
}

async function replace({ path, contents, text }) {
  const draft = join(dist, `.${process.pid}-${crypto.randomUUID()}`);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  await rename(draft, path);
}

function buildCli() {
  return bundle({
    entryPoints: { hearth: "cli/main.ts" },
    outdir: dist,
    chunkNames: "chunks/[name]-[hash]",
    // Native addons.
    external: ["classic-level", "dynalite"],
  });
}

function buildApp() {
  return bundle({ entryPoints: { app: "infra/app.ts" }, outdir: dist, packages: "external" });
}

async function buildFunction(name) {
  const outdir = join(dist, "functions", name);
  const written = await bundle({
    entryPoints: { index: `functions/${name}/index.ts` },
    outdir,
    outExtension: { ".js": ".mjs" },
    minify: true,
  });
  // The CDK uploads the whole folder.
  const stale = (await readdir(outdir)).map((file) => join(outdir, file)).filter((path) => !written.includes(path));
  await Promise.all(stale.map((path) => rm(path, { force: true })));
}

const FUNCTIONS = ["api", "schedule", "cloud-worker", "resume"];
const results = await Promise.allSettled([buildCli(), buildApp(), ...FUNCTIONS.map(buildFunction)]);
for (const { status, reason } of results) {
  if (status === "fulfilled") continue;
  process.exitCode = 1;
  // esbuild has printed its own errors.
  if (!reason.errors) console.error(reason);
}
