import type { SshConnection } from "../../hosts/hosts.ts";
import type { Connection } from "../../hosts/job.ts";
import { pinnedKey } from "../../hosts/pin.ts";
import { toText } from "../../template/text.ts";
import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { asMap, isTruthy, type Value } from "../../template/value.ts";
import { readKey } from "./keys/secret.ts";
import { labelOf } from "./node-schema.ts";
import type { NodeInstance, Turn } from "./task.ts";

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
  const hostKey = textOf(login.hostKey) ?? pinnedKey(context, { address, port, machine: machineFor(turn) });
  const names = {
    user: `the user in ${source}`,
    password: "the password",
    key: "the key",
    hostKey: `host_key in ${section}`,
  };
  return { via: "ssh", address, port, user, password, key, hostKey, names };
}

export function noHost(operation: string): string {
  return `${labelOf(operation)} has no host to run on, and Hearth has no manager that could run it. Put the node in a Compute with cloudify.relationships.contained_in, or use fabric with fabric_env.`;
}

/** A new machine at an old address has a new key. A node that is in no Compute often reaches one that it depends on. */
export function machineFor({ host, relations }: Turn): string {
  const computes = relations
    .map(({ target }) => target)
    .filter(({ types }) => types.includes("cloudify.nodes.Compute"));
  const hosts = host ? [host] : computes;
  return hosts.map((one) => textOf(one.runtime.get("aws_resource_id")) ?? one.id).join(" ");
}

export function textOf(value: Value = null): string | undefined {
  return isTruthy(value) ? toText(value) : undefined;
}
