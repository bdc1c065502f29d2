// Sends each bomb to the built `hearth serve`, and fails unless all are refused within the bounds below.
// Usage: bad-input.mjs [PATTERN OF NAMES]
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BOMBS } from "./bombs.mjs";

/** Processor time of all the server's threads, so that a busy machine does not change the verdict. */
const MOST_SECONDS = 2;
const MOST_MEGABYTES = 512;
const PATIENCE_MS = 60_000;
const ROUTES = ["validate", "stacks/preview", "stacks"];
const TOKEN = "bench-token";

async function startServer() {
  const state = await mkdtemp(join(tmpdir(), "hearth-bench-"));
  const child = fork(
    new URL("../dist/hearth.js", import.meta.url),
    ["serve", "--sandbox", "--port=0", "--state", state],
    {
      execArgv: ["--import", new URL("usage-probe.mjs", import.meta.url).href],
      env: { ...process.env, HEARTH_TOKEN: TOKEN },
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    },
  );
  const exited = once(child, "exit");
  const [url] = /http:\S+/.exec(await once(child.stdout, "data"));
  const server = {
    async post(route, body) {
      const request = { method: "POST", headers: { "x-auth-token": TOKEN }, body };
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const response = await fetch(`${url}/v1/bench/${route}`, { ...request, signal });
      return { status: response.status, text: await response.text() };
    },
    /** The peak is that of the server's whole life, so it includes what earlier bombs left behind. */
    async usage() {
      child.send("usage");
      const [{ userCPUTime, systemCPUTime, maxRSS }] = await once(child, "message");
      return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
      await rm(state, { recursive: true });
    },
  };
  // The engine is loaded by the first request that needs it.
  await server.post("validate", JSON.stringify({ template: "heat_template_version: rocky" }));
  return server;
}

async function measure(server, route, bomb) {
  const { raw, says = "limit|at most", ...fields } = typeof bomb === "string" ? { template: bomb } : bomb;
  const before = await server.usage();
  const { status, text } = await server.post(route, raw ?? JSON.stringify({ stack_name: "bomb", ...fields }));
  const { seconds: total, megabytes } = await server.usage();
  const seconds = total - before.seconds;
  const isRefused = status >= 400 && status < 500 && new RegExp(says).test(text);
  return { status, text, seconds, megabytes, ok: isRefused && seconds < MOST_SECONDS && megabytes < MOST_MEGABYTES };
}

const chosen = Object.entries(BOMBS).filter(([name]) => new RegExp(process.argv[2] ?? "").test(name));
const results = [];
let server = await startServer();
try {
  for (const [name, make] of chosen) {
    const bomb = make();
    const own = [];
    for (const route of ROUTES) if (own.every(({ ok }) => ok)) own.push(await measure(server, route, bomb));
    results.push(...own);
    const { ok, status, text, megabytes } = own.at(-1);
    const times = own.map(({ seconds }) => `${seconds.toFixed(2)} s`).join("  ");
    console.log(`${ok ? "ok  " : "MISS"} ${name.padEnd(38)} ${status}  ${times}  ${megabytes.toFixed(0)} MB`);
    if (ok) continue;
    console.log(`     ${text.slice(0, 240)}`);
    await server.stop();
    server = await startServer();
  }
} finally {
  await server.stop();
}

const most = (field) => Math.max(...results.map((result) => result[field]));
const misses = results.filter(({ ok }) => !ok).length;
const worst = `${most("seconds").toFixed(2)} s and ${most("megabytes").toFixed(0)} MB at most`;
console.log(`${chosen.length} bombs, ${results.length} requests, ${misses} misses; ${worst}`);
process.exitCode = misses > 0 || results.length === 0 ? 1 : 0;
