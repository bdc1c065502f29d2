import { execFile } from "node:child_process";
import type { SandboxOptions } from "../../local/sandbox/sandbox.ts";

/** An SSM agent that is this machine's shell, in the given home. */
export function shellAgent(home: string): SandboxOptions["agent"] {
  return (script) =>
    new Promise((ended) => {
      execFile("/bin/sh", ["-c", script], { env: { HOME: home, PATH: process.env.PATH } }, (error, stdout, stderr) =>
        ended({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
}
