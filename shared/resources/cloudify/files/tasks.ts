import type { SshConnection } from "../../../hosts/hosts.ts";
import { LIMITS } from "../../../limits.ts";
import { renderJinja } from "../../../template/jinja.ts";
import { isUnknown, UNKNOWN } from "../../../template/unknown.ts";
import { isMap } from "../../../template/value.ts";
import type { Context } from "../../context.ts";
import { anything, boolean, type PropertiesOf, record, string } from "../../schema.ts";
import { connectToCompute } from "../connection.ts";
import { readFields } from "../read-fields.ts";
import { resourceConfig } from "../resource-config.ts";
import type { Task, Turn } from "../task.ts";
import { templateContext } from "../template-context.ts";
import { filePart, removalPart } from "./parts.ts";
import { placeProgram } from "./programs.ts";

const CONFIG = {
  resource_path: string("The packaged file.", { required: true, min: 1 }),
  file_path: string("Where it goes on the host.", { required: true, min: 1 }),
  owner: string('"user" or "user:group".', { required: true, min: 1 }),
  mode: string("Digits that are read as octal, such as 644.", { required: true }),
  template_variables: anything("A map turns Jinja on."),
  use_sudo: boolean("Whether it is placed and removed as root.", { default: false }),
  allow_failure: boolean("Whether the package may lack the file.", { default: false }),
};
const FIELDS = { resource_config: record("A file, and where it goes.", CONFIG, { required: true }) };

/** The common modes, as YAML reads them if they are written with a leading 0. */
const MISREAD_MODES = [0o400, 0o440, 0o500, 0o550, 0o555, 0o640, 0o644, 0o660, 0o664, 0o770, 0o777].map(String);

type Config = PropertiesOf<typeof CONFIG>;

export const createFile: Task = {
  names: ["cloudify_files.tasks.create"],
  check(context, { side }, { host }) {
    if (side !== "target" && host === undefined) throw inNoCompute(context);
  },
  async run(turn) {
    const { context } = turn;
    const config = configOf(turn);
    const { file_path: path, owner, use_sudo: useSudo } = config;
    const mode = modeOf(context, config.mode);
    const text = contentOf(turn, config);
    if (text === undefined) return;
    const file = { path, text, owner, mode, useSudo };
    if ([path, text, owner].some((one) => one.includes("\0"))) {
      throw context.unsupported("A File is text: its content, path and owner cannot hold a NUL character.");
    }
    if (Buffer.byteLength(JSON.stringify(placeProgram(file))) > LIMITS.jobBytes) {
      throw context.invalid("LimitExceeded", `A File may come to at most ${LIMITS.jobBytes} bytes, as it is sent.`);
    }
    context.ensure(filePart, partName(turn, path), { ...file, connection: await connect(turn) });
  },
};

export const deleteFile: Task = {
  names: ["cloudify_files.tasks.delete"],
  async run(turn) {
    const { context } = turn;
    const { file_path: path, use_sudo: useSudo } = configOf(turn);
    // It may never have been placed, or another node may have taken its path over.
    if (!context.partsMade(filePart).includes(partName(turn, path))) return;
    context.ensure(removalPart, turn.key, { path, useSudo, connection: await connect(turn) }, { once: true });
  },
};

function configOf(turn: Turn): Config {
  return readFields(turn, FIELDS, new Map([["resource_config", resourceConfig(turn)]])).resource_config;
}

function partName({ self }: Turn, path: string): string {
  return `${self.id} ${path}`;
}

function connect(turn: Turn): Promise<SshConnection> {
  const { context, host } = turn;
  if (!host) throw inNoCompute(context);
  return connectToCompute(turn, host);
}

function inNoCompute(context: Context): Error {
  return context.unsupported(
    "A File that is in no Compute would be written on Cloudify's manager, and Hearth has no such machine. Put the node in a Compute with cloudify.relationships.contained_in.",
  );
}

/** Undefined if the package lacks the file, and may. */
function contentOf(
  turn: Turn,
  { resource_path: name, template_variables: variables, allow_failure }: Config,
): string | undefined {
  const { context } = turn;
  const source = isUnknown(name) ? UNKNOWN : turn.file(name);
  if (source === undefined) {
    const message = `The package has no file "${name}"`;
    if (!allow_failure) throw context.unsupported(`${message}. Send it with the blueprint.`);
    context.warn("MissingFile", `${message}, so nothing is placed, as allow_failure permits.`);
    return undefined;
  }
  if (isUnknown(variables)) return UNKNOWN;
  if (isMap(variables)) return renderJinja(source, new Map([...variables, ["ctx", templateContext(turn)]]), name);
  if (variables) context.warn("Ignored", "template_variables is not a map, so the file is placed as it is.");
  return source;
}

/** YAML turns 0644 into 420 before Hearth sees it, so only the number can give that away. */
function modeOf(context: Context, digits: string): string {
  if (isUnknown(digits)) return digits;
  const advice = "Write it without a leading 0, as in 644: YAML reads 0644 as 420.";
  if (!/^0?[0-7]{1,4}$/.test(digits)) {
    throw context.invalid("InvalidProperty", `resource_config.mode must be at most four digits from 0 to 7. ${advice}`);
  }
  if (MISREAD_MODES.includes(digits)) {
    const written = `0${Number(digits).toString(8)}`;
    throw context.invalid("InvalidProperty", `resource_config.mode is ${digits}, as ${written} would be. ${advice}`);
  }
  const bits = Number.parseInt(digits, 8);
  if (((bits >> 3) | bits) & ~(bits >> 6) & 0o7) {
    context.warn("OddMode", `The mode ${digits} lets others do what the owner may not. ${advice}`);
  }
  return digits;
}
