import { PartBroken } from "../resources/part.ts";
import { CLOUDIFY_CTX, CLOUDIFY_CTX_DATA } from "./cloudify-ctx.ts";
import { CTX, CTX_DATA } from "./ctx.ts";
import type { JobSpec } from "./job.ts";

type File = readonly [path: string, text: string];

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const NAMES_A_SHELL = /(^|[\s/])(ba|da|a|k|z)?sh(\s|$)/;

export function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** What a job needs in its folder on the host. Of the spec, the connection and the secrets are never read. */
export function jobFiles(spec: JobSpec): File[] {
  const source = spec.files.find(([name]) => name === spec.script)?.[1];
  if (source === undefined) throw new PartBroken(`The script of ${spec.label}, ${spec.script}, was not sent.`);
  check(spec);
  const script = unixText(source);
  const packaged = spec.files.map(([name, text]): File => {
    if (name === spec.script) return [pathOf(name), spec.outputs.length > 0 ? withCollector(spec, script) : script];
    return [pathOf(name), name.endsWith(".sh") ? unixText(text) : text];
  });
  return [
    ...packaged,
    ["in/launch", launcher(spec, script)],
    ["in/collect", collector(spec.outputs)],
    ["in/context", spec.context],
    ["in/locate", locator(spec.files)],
    ["in/pause", ""],
    ["in/bin/ctx", spec.dialect === "cloudify" ? CLOUDIFY_CTX : CTX],
    ["in/data.awk", spec.dialect === "cloudify" ? CLOUDIFY_CTX_DATA : CTX_DATA],
  ];
}

function check({ label, environment, outputs, files, args }: JobSpec): void {
  const badName = [...environment.map(([name]) => name), ...outputs].find((name) => !VARIABLE_NAME.test(name));
  if (badName !== undefined) {
    throw new PartBroken(
      `${label} cannot have ${JSON.stringify(badName)} as an environment variable. A name takes ASCII letters, digits and "_", and does not begin with a digit.`,
    );
  }
  const texts = [...environment, ...files, ["process.args", args.join("")] as const];
  const [binary] = texts.find(([, text]) => text.includes("\0")) ?? [];
  if (binary !== undefined) throw new PartBroken(`${label} cannot be given ${binary}, which holds a NUL character.`);
}

/** A name may be a URL, or lead out of the package, and still stays inside the folder. */
function pathOf(name: string): string {
  const steps = name.split("/").filter((step) => step !== "" && step !== ".");
  return ["work", ...steps.map((step) => (step === ".." ? "%2E%2E" : step))].join("/");
}

function unixText(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** The prefix is shell text. All else is quoted, and the shell's own variables are set last so that no input hides them. */
function launcher({ environment, args, cwd, commandPrefix, script: name }: JobSpec, script: string): string {
  const prefix = commandPrefix ?? (script.startsWith("#!") ? "" : '"$(command -v bash || echo /bin/sh)"');
  return [
    'cd "$1/work" || exit',
    ...(cwd === undefined ? [] : [`cd -- ${quote(cwd)} || exit`]),
    ...environment.map(([variable, value]) => `export ${variable}=${quote(value)}`),
    'export HEARTH_JOB="$1" PATH="$1/in/bin:$PATH"',
    `${prefix} "$1"/${quote(pathOf(name))} ${args.map(quote).join(" ")}\n`,
  ].join("\n");
}

/** Only the script's own shell can see what it exports. No line moves, so errors still name the right one. */
function withCollector({ label, script: name, commandPrefix }: JobSpec, script: string): string {
  const [shebang = ""] = /^#!.*\n/.exec(script) ?? [];
  if (!name.endsWith(".sh") && !NAMES_A_SHELL.test(shebang || (commandPrefix ?? "sh"))) {
    throw new PartBroken(
      `The outputs of ${label} cannot be collected, since ${name} is not a shell script. Have it write attributes with ctx instead.`,
    );
  }
  return `${shebang}. "$HEARTH_JOB/in/collect"; ${script.slice(shebang.length)}\n\nhearth_exit\n`;
}

/** Prints each output after a "=" if it is set. The alias serves a script that sets an EXIT trap of its own. */
function collector(outputs: readonly string[]): string {
  const values = outputs.map((name) => `"\${${name}+=}\${${name}-}"`).join(" ");
  return `hearth_collect() { printf '%s\\000' ${values} >"$HEARTH_JOB/outputs"; }
hearth_exit() { set -- "\${1:-$?}"; hearth_collect; \\exit "$1"; }
trap hearth_collect EXIT
[ -z "\${BASH_VERSION-}" ] || shopt -s expand_aliases
alias exit=hearth_exit
`;
}

/** Prints where the packaged file of a name is. */
function locator(files: JobSpec["files"]): string {
  const cases = files.map(([name]) => `${quote(name)}) printf %s ${quote(pathOf(name))} ;;\n`);
  return `case $1 in\n${cases.join("")}*) exit 1 ;;\nesac\n`;
}
