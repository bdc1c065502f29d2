import type { Connection } from "../../hosts/job.ts";
import { pinnedKey } from "../../hosts/pin.ts";
import { toText } from "../../template/text.ts";
import { isUnknown } from "../../template/unknown.ts";
import { isTruthy, type ValueMap } from "../../template/value.ts";
import { isKeyText, readKey } from "../cloudify/keys/secret.ts";
import type { Context } from "../context.ts";
import type { Instance } from "./node-state.ts";

const SSH_PORT = 22;
/** `ip` is not in the standard, but it is what ARIA's templates set. */
const ADDRESS_ATTRIBUTES = ["ip", "public_address", "private_address"];

/** How an operation reaches its host: by its `ssh.*` settings, or else through SSM. No message quotes a setting. */
export async function connect(
  context: Context,
  label: string,
  ssh: ValueMap | undefined,
  host: Instance,
): Promise<Connection> {
  if (!ssh) {
    if (context.instanceProfile !== undefined) return { via: "ssm", instanceId: host.id };
    throw context.unsupported(
      `${label} has no way to its host. Give it ssh.user and a key or password among its dependencies, or turn on SSM for this install.`,
    );
  }
  const text = (name: string): string | undefined =>
    isTruthy(ssh.get(name) ?? null) ? toText(ssh.get(name) ?? null) : undefined;
  const wrong = (advice: string): Error => context.invalid("InvalidSsh", `${label} ${advice}`);
  const [user, password, given] = [text("user"), text("password"), text("key")];
  if (!user) throw wrong("needs ssh.user.");
  if (!password && !given) throw wrong("needs ssh.password, ssh.key or ssh.key_filename.");
  const known = ADDRESS_ATTRIBUTES.map((name) => host.attributes.get(name) ?? null).find(isTruthy);
  const address = text("address") ?? (known === undefined ? undefined : toText(known));
  if (!address) throw wrong("needs ssh.address, since its host has no address.");
  const port = isUnknown(ssh.get("port")) ? SSH_PORT : Number(text("port") ?? SSH_PORT);
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw wrong("has an ssh.port that is not from 1 to 65535.");

  const key = !given || isKeyText(given) ? given : await readKey(context, given);
  const hostKey = text("host_key") ?? pinnedKey(context, { address, port, machine: host.id });
  return { via: "ssh", address, port, user, password, key, hostKey };
}
