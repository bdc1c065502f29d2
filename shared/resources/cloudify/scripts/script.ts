import { RENDERED } from "../../../hosts/cloudify-ctx.ts";
import { VARIABLE_NAME } from "../../../hosts/job-files.ts";
import { renderJinja } from "../../../template/jinja.ts";
import { toJsonText } from "../../../template/text.ts";
import { isUnknown } from "../../../template/unknown.ts";
import { asMap, isList, toValueMap, type Value, type ValueMap } from "../../../template/value.ts";
import type { Context } from "../../context.ts";
import { textOf } from "../connection.ts";
import { labelOf } from "../node-schema.ts";
import type { Turn } from "../task.ts";
import { templateContext } from "../template-context.ts";
import type { Work } from "./job.ts";

const INLINE = "inline script";
/** The inputs that say how to run a script. All others are its environment. */
const SETTINGS = ["script_path", "script_source", "process", "ssl_cert_content"];
const PROCESS_KEYS = ["cwd", "args", "env", "command_prefix", "eval_python"];
const NEEDS_CLOUDIFY = /^\s*(from|import)\s+(cloudify|ctxwrapper)\b/m;
const ASKS_TO_RENDER = /resource[-_]and[-_]render["']?\s+["']?([^\s"')`;]+)/g;

interface Script {
  readonly name: string;
  readonly text: string;
}

/** The script that inputs name, if they are known. Refuses one that Hearth cannot run. */
export function findScript(
  context: Context,
  operation: string,
  inputs: ValueMap,
  file: (name: string) => Value | undefined,
): Script | undefined {
  const [path, source] = [inputs.get("script_path"), inputs.get("script_source")];
  const label = labelOf(operation);
  const given = source ?? path;
  if (given === undefined || given === null) throw context.invalid("MissingInput", `${label} needs a script_path.`);
  if (typeof given !== "string" || isUnknown(given)) return undefined;
  const [name, text] = source ? [INLINE, given] : [given, file(given)];
  if (typeof text !== "string") {
    throw context.unsupported(`${label} runs ${name}, which is not among the files sent. Hearth fetches none.`);
  }
  if (NEEDS_CLOUDIFY.test(text) || asMap(inputs.get("process")).get("eval_python") === true) {
    throw context.unsupported(
      `${label} runs ${name} as Python inside Cloudify's own process, which Hearth does not have. Write it as a shell script that calls ctx.`,
    );
  }
  if (/\.(ps1|bat|cmd)$/i.test(name)) throw context.unsupported(`${label} runs ${name}, but hosts must run Linux.`);
  return { name, text };
}

/** A script with its environment and files. `settings` are the task's own further inputs. */
export function scriptWork(turn: Turn, settings: readonly string[] = []): Work {
  const { context, inputs, operation } = turn;
  const { name, text } = findScript(context, operation, inputs, turn.file) ?? unknownScript(turn);
  const process = asMap(inputs.get("process"));
  const ignore = (what: string, why: string): void =>
    context.warn("IgnoredKey", `${labelOf(operation)}: ${what} ${why}.`);
  for (const key of process.keys()) if (!PROCESS_KEYS.includes(key)) ignore(`process.${key}`, "has no effect");
  const given = [...inputs].filter(([key]) => !SETTINGS.includes(key) && !settings.includes(key));
  const environment = [...new Map([...given, ...asMap(process.get("env"))])].flatMap(([key, value]) => {
    if (VARIABLE_NAME.test(key)) return [[key, asVariable(value)] as const];
    ignore(`"${key}"`, "is not passed on, since a shell variable cannot have that name");
    return [];
  });
  const args = process.get("args") ?? [];
  const isBarePython = name.endsWith(".py") && !text.startsWith("#!");
  return {
    script: name,
    files: [...new Map([...packaged(turn), ...rendered(turn, text), [name, text]])],
    environment,
    args: (isList(args) ? args : [args]).map(asVariable),
    cwd: textOf(process.get("cwd")),
    commandPrefix: textOf(process.get("command_prefix")) ?? (isBarePython ? "python3" : undefined),
  };
}

function unknownScript({ context, inputs, operation }: Turn): Script {
  const given = inputs.get("script_source") ?? inputs.get("script_path");
  if (isUnknown(given)) return { name: given, text: given };
  throw context.invalid("WrongType", `The script_path of ${labelOf(operation)} must be a string.`);
}

function packaged({ fileNames, file }: Turn): [string, string][] {
  return fileNames.map((name): [string, string] => [name, file(name) ?? ""]).filter(([, text]) => !text.includes("\0"));
}

/** A host has no Jinja, so the files that a script will ask to have rendered are rendered before it starts. */
function rendered(turn: Turn, script: string): [string, string][] {
  if (turn.context.rehearsing) return [];
  return [...script.matchAll(ASKS_TO_RENDER)].flatMap(([, name = ""]) => {
    const source = turn.file(name);
    return source === undefined
      ? []
      : [[RENDERED + name, renderJinja(source, toValueMap({ ctx: templateContext(turn) }), name)]];
  });
}

function asVariable(value: Value): string {
  return typeof value === "string" ? value : toJsonText(value);
}
