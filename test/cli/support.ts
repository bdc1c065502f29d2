import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { run } from "../../cli/run.ts";

const BIN = fileURLToPath(new URL("../../dist/hearth.js", import.meta.url));

interface Options {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

const UNSET = { HEARTH_ENDPOINT: "", HEARTH_TOKEN: "", HEARTH_DEBUG: "" };

function environment(env = {}) {
  return { ...process.env, ...UNSET, ...env };
}

/** Runs a command in this process, which is much quicker than starting one. Only one may run at a time. */
export async function hearthHere(args: string[], { cwd = ".", env }: Omit<Options, "input"> = {}) {
  const before = process.cwd();
  const out = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const err = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const written = (spy: typeof out) => spy.mock.calls.map(([chunk]) => chunk).join("");
  for (const [name, value] of Object.entries({ ...UNSET, TERM: "dumb", ...env })) vi.stubEnv(name, value);
  process.chdir(cwd);
  try {
    await run(args, join(before, "examples"));
    return { code: process.exitCode ?? 0, stdout: written(out), stderr: written(err) };
  } finally {
    process.exitCode = undefined;
    process.chdir(before);
    vi.unstubAllEnvs();
    out.mockRestore();
    err.mockRestore();
  }
}

/** Runs the built CLI to its end. */
export function hearth(args: string[], { cwd, env, input }: Options = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((done) => {
    const child = execFile(process.execPath, [BIN, ...args], { cwd, env: environment(env) }, (_, stdout, stderr) =>
      done({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}

export function spawnHearth(args: string[], { cwd, env }: Options = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: environment(env) });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** A folder with these files, for the length of one test. */
export function folderWith(files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "hearth-cli-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const hot = (body: string) => `heat_template_version: 2018-08-31\n${body}\n`;
