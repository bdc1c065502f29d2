import type { SshConnection } from "../../hosts/hosts.ts";
import type { Connection } from "../../hosts/job.ts";
import { keyIfPinned, pinnedKey } from "../../hosts/pin.ts";
import { toText } from "../../template/text.ts";
import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { asMap, isTruthy, type Value } from "../../template/value.ts";
import { readKey } from "./keys/secret.ts";
import { type LoginSpec, loginPart } from "./login-part.ts";
import { labelOf } from "./node-schema.ts";
import { type NodeInstance, Recoverable, type Turn } from "./task.ts";

const SSH_PORT = 22;

/** What is known of how to log in. `key` is a private key's text, or its name in the secret store. */
export type Login = { readonly [Name in "address" | "port" | "user" | "password" | "key" | "hostKey"]?: Value };

/** Tells a host from the one that it replaced. */
export function machineOf(host: NodeInstance | undefined): string | undefined {
  return host && (textOf(host.runtime.get("aws_resource_id")) ?? textOf(host.properties.get("ip")));
}

/** A Compute's `ip` and `agent_config`. Its runtime properties beat its properties. */
export function loginOf(host: NodeInstance): Login {
  const sources = [host.properties, host.runtime].flatMap((all) => [
    all.get("cloudify_agent"),
    all.get("agent_config"),
  ]);
  const setting = (name: string): Value | undefined =>
    sources.map((one) => (isUnknown(one) ? one : (asMap(one).get(name) ?? null))).findLast(isTruthy);
  const addresses = [host.runtime.get("ip"), host.properties.get("ip"), setting("ip")];
  return {
    address: addresses.map(textOf).find(Boolean) ?? (host.pending ? UNKNOWN : undefined),
    port: setting("port"),
    user: setting("user"),
    password: setting("password") ?? host.runtime.get("password"),
    key: setting("key"),
    hostKey: setting("host_key"),
  };
}

/** The way to the turn's host: SSH by its `ip` and `agent_config` or, for an EC2 instance that has no login, SSM. */
export async function connectToHost(turn: Turn): Promise<Connection> {
  const { context, host } = turn;
  if (!host) throw context.unsupported(noHost(turn.operation));
  const login = loginOf(host);
  const instanceId = textOf(host.runtime.get("aws_resource_id"));
  if (instanceId && !textOf(login.key) && !textOf(login.password) && context.instanceProfile !== undefined)
    return { via: "ssm", instanceId };
  return connectToCompute(turn, host);
}

export function connectToCompute(turn: Turn, host: NodeInstance): Promise<SshConnection> {
  const section = `agent_config of "${host.node}"`;
  return connectOverSsh(turn, loginOf(host), `the ip and ${section}`, `the ${section}`);
}

/**
 * Returns once the host answers, with its key pinned. `source` says where the login was written, and `section` where
 * its host key belongs. None of it is quoted.
 */
export async function connectOverSsh(
  turn: Turn,
  login: Login,
  source: string,
  section = source,
): Promise<SshConnection> {
  const { context } = turn;
  const lacks = (what: string): Error =>
    context.invalid("InvalidSsh", `${labelOf(turn.operation)} needs ${what} in ${source}.`);
  const [address, user, password, named] = [login.address, login.user, login.password, login.key].map(textOf);
  if (!address) throw lacks("an address");
  if (!user) throw lacks("a user");
  if (!password && !named) throw lacks("a key or a password");
  const port = isUnknown(login.port) ? SSH_PORT : Number(textOf(login.port) ?? SSH_PORT);
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw lacks("a port from 1 to 65535");
  const key = named && (await readKey(context, named));
  const names = {
    user: `the user in ${section}`,
    password: "the password",
    key: "the key",
    hostKey: `host_key in ${section}`,
  };
  const connection = { via: "ssh", address, port, user, password, key, names } as const;
  const pin = { address, port, machine: machineFor(turn) };
  const given = textOf(login.hostKey);
  // A failed login must not cost a try that has run already, or that would run again.
  const isCounted = turn.limitsRetries && !mayBeBooting(turn) && !context.partsMade().includes(turn.key);
  const seen = isCounted ? tryLogin(turn, { ...connection, hostKey: given ?? keyIfPinned(context, pin) }) : undefined;
  return { ...connection, hostKey: given ?? pinnedKey(context, { ...pin, ...(seen && { seen }) }) };
}

/** Makes a host that is down, or denies the login, cost a try. Otherwise it is waited for. Returns the host's key. */
function tryLogin({ context, key }: Turn, spec: LoginSpec): string | undefined {
  const { hostKey, setback } = context.ensure(loginPart, `${key} login`, spec, { once: true });
  if (setback) throw new Recoverable(setback);
  return hostKey;
}

function mayBeBooting(turn: Turn): boolean {
  return computesOf(turn).some(({ runtime }) => runtime.has("aws_resource_id"));
}

export function noHost(operation: string): string {
  return `${labelOf(operation)} has no host to run on, and Hearth has no manager that could run it. Put the node in a Compute with cloudify.relationships.contained_in, or use fabric with fabric_env.`;
}

/** A new machine at an old address has a new key. */
export function machineFor(turn: Turn): string {
  return computesOf(turn)
    .map((one) => textOf(one.runtime.get("aws_resource_id")) ?? one.id)
    .join(" ");
}

/** A node that is in no Compute often reaches one that it depends on. */
function computesOf({ host, relations }: Turn): NodeInstance[] {
  if (host) return [host];
  return relations.map(({ target }) => target).filter(({ types }) => types.includes("cloudify.nodes.Compute"));
}

export function textOf(value: Value = null): string | undefined {
  return isTruthy(value) ? toText(value) : undefined;
}
