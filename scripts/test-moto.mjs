// Runs the scenarios against moto, a stand-in for AWS that Hearth's authors did not write. Arguments replace the
// default test folders.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const MACHINE_TEST = "test/proof/machine.test.ts";
const STARTUP_MS = 60_000;
// Without these, moto launches any image, key pair and instance type.
const STRICT = {
  MOTO_ENABLE_AMI_VALIDATION: "true",
  MOTO_ENABLE_KEYPAIR_VALIDATION: "true",
  MOTO_EC2_ENABLE_INSTANCE_TYPE_VALIDATION: "true",
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

async function startMoto(settings = STRICT) {
  const command = process.env.MOTO_SERVER ?? "moto_server";
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const moto = spawn(command, ["-H", "127.0.0.1", "-p", `${port}`], {
    env: { ...process.env, ...settings },
    stdio: "ignore",
  });
  moto.on("error", ({ message }) => fail(`${message}. Put moto_server on PATH, or name it in MOTO_SERVER.`));
  moto.on("exit", (code, signal) => fail(`${command} stopped (${signal ?? `exit code ${code}`}).`));
  process.on("exit", () => moto.kill());

  const deadline = Date.now() + STARTUP_MS;
  while (!(await fetch(`${url}/moto-api/`).catch(() => false))) {
    if (Date.now() > deadline) fail(`${command} did not answer at ${url}.`);
    await sleep(100);
  }
  return url;
}

/** The state machine has a moto to itself, which is reset for each execution and takes MOTO_PORT to be Lambda's. */
async function startInterpreter() {
  const MOTO_PORT = `${await freePort()}`;
  return { HEARTH_TEST_MACHINE: await startMoto({ MOTO_PORT }), HEARTH_TEST_LAMBDA_PORT: MOTO_PORT };
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const filters =
  process.argv.length > 2
    ? process.argv.slice(2)
    : [
        "test/scenarios/",
        "test/resources/",
        "test/uploads/s3",
        "test/cloudify/aws",
        "test/cloudify/chained",
        MACHINE_TEST,
      ];
const interpreter = filters.some((filter) => MACHINE_TEST.includes(filter)) ? await startInterpreter() : {};
const vitest = spawn(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "--no-file-parallelism", ...filters], {
  env: { ...process.env, ...interpreter, HEARTH_TEST_CLOUD: await startMoto() },
  stdio: "inherit",
});
process.on("exit", () => vitest.kill());
const [code] = await once(vitest, "exit");
process.exit(code ?? 1);
