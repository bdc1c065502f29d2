// Installs the last commit outside the checkout, from a tarball and from a git URL, and uses it as its users would.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

const root = fileURLToPath(new URL("..", import.meta.url));
const { devDependencies } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
const PEERS = ["aws-cdk-lib", "constructs"];

// What `npm run` adds would lead a command back to the checkout.
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|HEARTH_|AWS_|NODE_PATH$)/.test(name));
const env = {
  ...Object.fromEntries(inherited),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules/.bin"))
    .join(":"),
  AWS_ACCESS_KEY_ID: "test",
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_REGION: "us-east-1",
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  AWS_EC2_METADATA_DISABLED: "true",
  CDK_DISABLE_CLI_TELEMETRY: "true",
  CDK_OUTDIR: "cdk.out",
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
};

async function run(cwd, command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env });
  return stdout;
}

/** Packing rebuilds dist, which others may be using, so it is done in a clone. */
async function pack(scratch) {
  const clone = await cloneInto(join(scratch, "packed"));
  await symlink(join(root, "node_modules"), join(clone, "node_modules"));
  await run(clone, "npm", "pack", "--pack-destination", scratch);
  const name = (await readdir(scratch)).find((file) => file.endsWith(".tgz"));
  return join(scratch, name);
}

async function cloneInto(folder) {
  await run(root, "git", "clone", "--quiet", root, folder);
  return folder;
}

async function tryInstall(folder, source) {
  await mkdir(folder);
  await writeFile(join(folder, "package.json"), "{}");
  await run(folder, "npm", "install", source);
  await cp(join(root, "test/install"), folder, { recursive: true });

  // With no CDK there to load, this shows that neither the CLI nor the library loads it.
  for (const absent of [...PEERS, "@aws-sdk"]) assert(!existsSync(join(folder, "node_modules", absent)), absent);
  assert.match(await run(folder, "npx", "--no", "hearth", "demo"), /CREATE_COMPLETE/);
  await run(folder, "node", "library.mjs");

  await run(folder, "npm", "install", ...PEERS.map((name) => `${name}@${devDependencies[name]}`));
  await run(folder, "node", "app.mjs");
  await checkAssembly(join(folder, "cdk.out"));
  await run(folder, "node", "--eval", 'require("hearth-orchestrator/cdk").Hearth.prototype');
  await run(folder, join(root, "node_modules/.bin/tsc"), "--typeRoots", join(root, "node_modules/@types"));
}

async function checkAssembly(folder) {
  const { Resources } = JSON.parse(await readFile(join(folder, "Hearth.template.json"), "utf8"));
  const lambdas = Object.values(Resources).filter(({ Type }) => Type === "AWS::Lambda::Function");
  assert.equal(lambdas.length, 8);
  for (const { Properties } of lambdas) {
    const asset = `asset.${Properties.Code.S3Key.replace(".zip", "")}`;
    assert(existsSync(join(folder, asset, "index.mjs")), `${asset} has no handler`);
  }
  const jinja = "node_modules/minijinja-js/dist/node/minijinja_js_bg.wasm";
  const assets = await readdir(folder);
  assert(
    assets.some((asset) => existsSync(join(folder, asset, jinja))),
    "Packing left out the Lambdas' copy of MiniJinja",
  );
}

const scratch = await mkdtemp(join(tmpdir(), "hearth-install-"));
const sources = {
  tarball: () => pack(scratch),
  git: async () => `git+${pathToFileURL(await cloneInto(join(scratch, "clone")))}`,
};
await Promise.all(
  Object.entries(sources).map(async ([name, source]) => {
    try {
      await tryInstall(join(scratch, name), await source());
      console.log(`The ${name} install passed after ${Math.round(process.uptime())} s.`);
    } catch (error) {
      console.error(`The ${name} install failed.\n${error.message}\n${error.stdout ?? ""}`);
      process.exitCode = 1;
    }
  }),
);
await rm(scratch, { recursive: true });
