import type { Dialogue, Minutes } from "../../shared/hosts/dialogue.ts";
import type { HostReply, SettingNames } from "../../shared/hosts/hosts.ts";
import { logIn } from "./ssh-login.ts";
import { reach, type Setting } from "./targets.ts";
import { Session } from "./terminal-session.ts";

const NAMES: SettingNames = {
  user: "terminal_auth.user",
  password: "terminal_auth.password",
  key: "terminal_auth.key_content",
  hostKey: "terminal_auth.host_key",
};

/** Holds a dialogue with the first device that accepts the login, and answers with its minutes. */
export async function talk(dialogue: Dialogue, setting: Setting, deadline: AbortSignal): Promise<HostReply> {
  const failures: HostReply[] = [];
  for (const device of dialogue.devices) {
    const place = { address: device.address, port: dialogue.port };
    const reply = await reach(place, setting, (ip) => talkTo(device, ip, dialogue, deadline));
    if (reply.state === "answered" || reply.state === "refused") return reply;
    failures.push(reply);
  }
  const telling = failures.find(({ state }) => state === "login-denied") ?? failures[0];
  return telling ?? { state: "refused", reason: "There is no address to connect to." };
}

async function talkTo(
  { address, hostKey }: Dialogue["devices"][number],
  ip: string,
  dialogue: Dialogue,
  deadline: AbortSignal,
): Promise<HostReply> {
  const { port, user, password, key } = dialogue;
  const ended = new AbortController();
  let minutes: (() => Minutes) | undefined;
  const login = { address: ip, port, user, password, key, hostKey, names: NAMES, allowsLegacy: true };
  const failure = await logIn(login, deadline, (client, settle, shownKey) => {
    const session = new Session(client, dialogue, ended.signal);
    minutes = () => ({ address, hostKey: shownKey, ...session.minutes(deadline.aborted ? "silent" : "broken") });
    const hangUp = (): void => settle({ state: "answered", output: "", errors: "" });
    session.hold().then(hangUp, hangUp);
  });
  ended.abort();
  return minutes ? { state: "answered", output: JSON.stringify(minutes()), errors: "" } : failure;
}
