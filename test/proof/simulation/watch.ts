import type { Rig } from "../rig.ts";
import type { Happening } from "./tally.ts";

export const clockOf = (rig: Rig) => new Date(rig.now()).toISOString().slice(11, -1);

/** Notes what only the answers to calls can tell, and traces the events and the calls that change the cloud. */
export function watch(
  rig: Rig,
  note: (what: Happening, detail?: string) => void,
  trace?: (line: string) => void,
): void {
  const { sandbox, store } = rig;
  const { append } = store.journal;
  store.journal.append = async (base, entry) => {
    const state = await append(base, entry);
    if (!state) note("lost race for the journal");
    for (const { resourceName, action, status, reason } of state ? entry.events : [])
      trace?.(`${clockOf(rig)} ${resourceName} ${action}_${status} ${reason}`);
    return state;
  };

  const { post } = store.inbox;
  store.inbox.post = (rootId, message) => {
    const part = store.states.get(rootId)?.tables.parts.get(message.key.replace(/@.*/, ""));
    const { report } = message;
    const isHidden = report.state === "waiting" && report.reason.startsWith("AWS does not list");
    if (isHidden && sandbox.leftovers().includes(String(part?.id))) note("lagging Describe", part?.id);
    trace?.(`${clockOf(rig)}   ${message.key} ${part?.kind} ${part?.step?.action} ${JSON.stringify(report)}`);
    return post(rootId, message);
  };

  const answer = sandbox.answer.bind(sandbox);
  sandbox.answer = (call) => {
    const { TagSpecifications, UserData, ...input } = call.input as Record<string, unknown>;
    if (!call.action.startsWith("Describe")) trace?.(`${clockOf(rig)}     ${call.action} ${JSON.stringify(input)}`);
    return answer(call);
  };
}
