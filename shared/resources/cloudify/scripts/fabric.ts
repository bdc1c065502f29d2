import type { Connection } from "../../../hosts/job.ts";
import { quote } from "../../../hosts/job-files.ts";
import { toText } from "../../../template/text.ts";
import { isUnknown, NotYetKnown } from "../../../template/unknown.ts";
import { asMap, isList, isTruthy, type Value, type ValueMap } from "../../../template/value.ts";
import { connectOverSsh, connectToHost, type Login, loginOf, textOf } from "../connection.ts";
import { labelOf } from "../node-schema.ts";
import type { Task, Turn } from "../task.ts";
import { runJob, type Work } from "./job.ts";
import { findScript, scriptWork } from "./script.ts";

const FATAL_CODES = "non_recoverable_error_exit_codes";
const SETTINGS = ["fabric_env", "use_sudo", "hide_output", FATAL_CODES];
const LOGIN_KEYS = ["host", "host_string", "port", "user", "password", "key", "pkey", "key_filename"];
const HOST_STRING = /^(?:(?<user>.+)@)?(?:\[(?<bracketed>.+)\]|(?<plain>[^:]+))(?::(?<port>\d+))?$/;

export const runScript: Task = {
  names: ["fabric_plugin.tasks.run_script"],
  keepsTime: true,
  check: (context, { name, inputs }, { files }) => void findScript(context, name, inputs, (path) => files.get(path)),
  run: (turn) => runThroughFabric(turn, scriptWork(turn, SETTINGS)),
};

export const runCommands: Task = {
  names: ["fabric_plugin.tasks.run_commands"],
  keepsTime: true,

  check(context, { name, inputs }) {
    if (!inputs.has("commands")) throw context.invalid("MissingInput", `${labelOf(name)} needs a list of commands.`);
    for (const key of inputs.keys()) {
      if (key !== "commands" && !SETTINGS.includes(key))
        context.warn("IgnoredKey", `${labelOf(name)}: the input ${key} has no effect.`);
    }
  },

  run(turn) {
    const given = turn.inputs.get("commands") ?? null;
    const commands = isUnknown(given) ? [given] : given;
    if (!isList(commands))
      throw turn.context.invalid("WrongType", `${labelOf(turn.operation)}: commands must be a list.`);
    const onFailure = isTruthy(asMap(turn.inputs.get("fabric_env")).get("warn_only") ?? null) ? "" : '; exit "$code"';
    // Each has a shell of its own and starts at home, as if it were a login of its own.
    const lines = commands.map(
      (command, index) =>
        `"$shell" -c ${quote(toText(command))} || { code=$?; echo "(command ${index + 1})" >&2${onFailure}; }`,
    );
    const text = [
      "code=0 shell=$(command -v bash || echo /bin/sh)",
      'cd "$HEARTH_JOB/../../.."',
      ...lines,
      'exit "$code"\n',
    ];
    return runThroughFabric(turn, { script: "commands", files: [["commands", text.join("\n")]] });
  },
};

async function runThroughFabric(turn: Turn, work: Work): Promise<void> {
  const { inputs } = turn;
  const given = inputs.get("fabric_env");
  if (isUnknown(given)) throw new NotYetKnown();
  const env = new Map([...asMap(given), ...asMap(asMap(given).get("connect_kwargs"))]);
  for (const key of env.keys()) {
    if (![...LOGIN_KEYS, "host_key", "connect_kwargs", "warn_only"].includes(key))
      turn.context.warn("IgnoredKey", `${labelOf(turn.operation)}: ${key} in fabric_env has no effect.`);
  }
  const hidden = listOf(inputs.get("hide_output"));
  const options = {
    useSudo: isTruthy(inputs.get("use_sudo") ?? null),
    warnOnly: isTruthy(env.get("warn_only") ?? null),
    hidesOutput: hidden.some((kind) =>
      [true, "stderr", "err", "both", "output", "everything"].some((one) => one === kind),
    ),
  };
  runJob(turn, await connect(turn, env), { ...work, ...options }, listOf(inputs.get(FATAL_CODES)).map(Number));
}

/** What fabric_env leaves out comes from the Compute that contains the instance. */
function connect(turn: Turn, env: ValueMap): Promise<Connection> {
  const first = (...keys: string[]): string | undefined =>
    keys.map((key) => textOf(listOf(env.get(key))[0])).find(Boolean);
  if (turn.host && !first(...LOGIN_KEYS, "host_key")) return connectToHost(turn);
  const host = first("host", "host_string");
  const { user, bracketed, plain, port } = (!isUnknown(host) && HOST_STRING.exec(host ?? "")?.groups) || {};
  const inherited = turn.host ? loginOf(turn.host) : {};
  const own = { password: first("password"), key: first("pkey", "key", "key_filename") };
  const login: Login = {
    ...(own.password || own.key ? own : inherited),
    address: bracketed ?? plain ?? host ?? inherited.address,
    port: port ?? first("port") ?? inherited.port,
    user: user ?? first("user") ?? inherited.user,
    // The Compute's key says nothing of another host.
    hostKey: first("host_key") ?? (host === undefined ? inherited.hostKey : undefined),
  };
  return connectOverSsh(turn, login, "fabric_env");
}

function listOf(value: Value = null): readonly Value[] {
  return isList(value) ? value : value === null ? [] : [value];
}
