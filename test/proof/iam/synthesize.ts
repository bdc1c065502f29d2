import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, Stack } from "aws-cdk-lib";
import { Hearth, type HearthProps } from "../../../infra/hearth.ts";
import { TIMEOUT_SECONDS } from "../../../infra/state-machine.ts";
import { INSTALL, type Json } from "./roles.ts";

interface Options {
  readonly props?: (stack: Stack) => Partial<HearthProps>;
  readonly inspect?: (app: App) => void;
}

/** The install's template. Its bundles are empty and the CDK's validation is off: test/infra covers both. */
export function synthesize({ props, inspect }: Options = {}): Json {
  const folder = mkdtempSync(join(tmpdir(), "hearth-"));
  const validation = process.env.CDK_VALIDATION;
  process.env.CDK_VALIDATION = "false";
  try {
    for (const name of Object.keys(TIMEOUT_SECONDS)) mkdirSync(join(folder, name));
    const { context } = JSON.parse(readFileSync("cdk.json", "utf8"));
    const app = new App({ outdir: join(folder, "cdk.out"), context });
    const stack = new Stack(app, "Test");
    new Hearth(stack, "Hearth", { install: INSTALL, bundles: folder, ...props?.(stack) });
    const { template } = app.synth().getStackByName("Test");
    inspect?.(app);
    return template;
  } finally {
    if (validation === undefined) delete process.env.CDK_VALIDATION;
    else process.env.CDK_VALIDATION = validation;
    rmSync(folder, { recursive: true });
  }
}
