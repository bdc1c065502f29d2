import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { startHost } from "../local/host.ts";
import { jsonLog } from "../shared/log.ts";
import { adviseWith } from "./advice.ts";
import { describeCloud } from "./cloud-name.ts";
import { EXIT, Failure } from "./failure.ts";
import { stderr } from "./terminal.ts";

const DEFAULT_STATE = ".hearth";
/** Any other command leaves no new folder behind. */
const MAKE_THE_FOLDER = ["deploy", "set"];

interface LocalOptions {
  readonly sandbox?: boolean;
  readonly state?: string;
  /** Given to the commands that begin an operation, but for `check`, which always waits. */
  readonly wait?: boolean;
  readonly follow?: boolean;
}

/** Starts the embedded host, and makes it this process's server until the function that it returns is called. */
export async function startLocal(commandName: string, options: LocalOptions): Promise<() => Promise<void>> {
  const { sandbox = false, state, wait, follow } = options;
  if (wait === false) {
    throw new Failure(
      'With --local an operation runs only while the command does. Leave out --no-wait, or use "hearth serve".',
      EXIT.usage,
    );
  }
  const folder = resolve(state ?? DEFAULT_STATE);
  const token = randomUUID();
  const host = await startHost({
    stateDir: MAKE_THE_FOLDER.includes(commandName) || existsSync(folder) ? folder : undefined,
    sandbox,
    token,
    // A command that is over in a moment would start scripts only to cut them short.
    resumesAtStart: Boolean(wait || follow) || commandName === "check",
    // Events say what goes wrong with a stack, and a log would tear the live tree.
    log: process.env.HEARTH_DEBUG ? jsonLog((line) => stderr.line(line)) : () => {},
  });
  if (commandName === "deploy") stderr.line(`Cloud: ${describeCloud(sandbox, stderr)}\nState: ${folder}\n`);
  Object.assign(process.env, { HEARTH_ENDPOINT: `${host.url}/v1/default`, HEARTH_TOKEN: token });
  adviseWith(["--local", ...(sandbox ? ["--sandbox"] : []), ...(state === undefined ? [] : ["--state", state])]);
  return () => {
    adviseWith([]);
    return host.close();
  };
}
