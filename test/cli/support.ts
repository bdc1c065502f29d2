import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const BIN = fileURLToPath(new URL("../../dist/hearth.js", import.meta.url));

interface Options {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

function environment(env = {}) {
  return { ...process.env, HEARTH_ENDPOINT: "", HEARTH_TOKEN: "", HEARTH_DEBUG: "", ...env };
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
