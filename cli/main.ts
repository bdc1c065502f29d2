#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { CommanderError } from "commander";
import { EXIT, Failure, hasCode, messageOf } from "./failure.ts";
import { createProgram } from "./program.ts";
import { printable, stderr } from "./terminal.ts";

// This file and its bundle are both one folder below the package's root.
const examples = fileURLToPath(new URL("../examples", import.meta.url));

// The notice is about future SDK releases. Hearth bundles its own, so a user can do nothing with it.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

// A reader such as `head` may leave early.
process.stdout.on("error", (error) => {
  if (!hasCode(error, "EPIPE")) throw error;
});

try {
  await createProgram(examples).parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

function report(error: unknown): number {
  // Commander has already printed the help, the version or what was wrong.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  stderr.line(`${stderr.paint("red", "error:")} ${printable(messageOf(error))}`);
  if (process.env.HEARTH_DEBUG) console.error(error);
  return error instanceof Failure ? error.exitCode : EXIT.failed;
}
