import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { createHostHandler } from "../../functions/host-worker/handler.ts";
import { jobPart } from "../../shared/hosts/parts.ts";

export function stepFor(connection, script, more = {}) {
  const { files = [], ...rest } = more;
  const spec = {
    connection,
    label: "Standard.create",
    script: "scripts/run.sh",
    files: [["scripts/run.sh", script], ...files],
    environment: [],
    args: [],
    outputs: [],
    secrets: [],
    context: '{"node": {}}',
    ...rest,
  };
  return { spec, token: randomUUID(), tags: {}, hosts: createHostHandler("sandbox") };
}

export async function finish(step, id) {
  for (;;) {
    const progress = await jobPart.converge(step, id);
    if (progress.state !== "waiting") return progress.result;
    await pause(20);
  }
}

export const runJob = async (step) => finish(step, await jobPart.create(step));
