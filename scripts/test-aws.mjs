// Runs the scenarios on an install of your own, in a project made for the run. See docs/guarantees.md.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";

const TOKEN_SECONDS = 4 * 3600;

function fail(message) {
  console.error(message);
  process.exit(1);
}

// HEARTH_ENDPOINT will not do: it is often set for other reasons, and this run costs money.
const given = process.env.HEARTH_TEST_ENDPOINT;
if (!given || !URL.canParse(given) || !/^https?:/.test(given)) {
  fail(
    "Set HEARTH_TEST_ENDPOINT to the URL of your install, such as https://abc123.execute-api.us-east-1.amazonaws.com.\n" +
      "The scenarios make real VPCs, addresses and instances in its account, and then delete them.",
  );
}
const project = `hearth-test-${randomBytes(4).toString("hex")}`;
const endpoint = `${given.replace(/(\/v1\/[^/]+)?\/*$/, "")}/v1/${project}`;

function mintToken() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
  const env = { ...process.env, HEARTH_ENDPOINT: endpoint };
  try {
    const args = ["dist/hearth.js", "token", "--ttl", `${TOKEN_SECONDS}`];
    return execFileSync(process.execPath, args, { env, encoding: "utf8", stdio: "pipe" }).trim();
  } catch ({ stderr }) {
    fail(`Could not get a token for ${endpoint}. Nothing was made.\n${stderr}`);
  }
}

/** Each test deletes its own stacks, unless it was interrupted. */
async function deleteStacks(token) {
  const headers = { "x-auth-token": token };
  const { stacks } = await (await fetch(`${endpoint}/stacks`, { headers })).json();
  for (const { stack_name: name, id } of stacks) {
    const { status } = await fetch(`${endpoint}/stacks/${name}/${id}`, { method: "DELETE", headers });
    console.error(`${name} was left in the project ${project}. The request to delete it was answered with ${status}.`);
  }
  return stacks.length;
}

const token = mintToken();
console.log(`Running in ${endpoint}`);
const args = [
  "node_modules/vitest/vitest.mjs",
  "run",
  "--config",
  "test/aws/vitest.config.ts",
  ...process.argv.slice(2),
];
const vitest = spawn(process.execPath, args, {
  env: { ...process.env, HEARTH_TEST_PROJECT_URL: endpoint, HEARTH_TEST_PROJECT_TOKEN: token },
  stdio: "inherit",
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => vitest.kill());
const [code] = await once(vitest, "exit");
process.exit((await deleteStacks(token)) > 0 ? 1 : (code ?? 1));
