import { gunzipSync, gzipSync } from "node:zlib";
import { SSM_DOCUMENT } from "../cloud/actions.ts";
import { CloudError } from "../cloud/cloud-error.ts";
import { LIMITS } from "../limits.ts";
import { done, PartBroken, type Step, TAGS, waiting } from "../resources/part.ts";
import type { JobSpec } from "./job.ts";
import { attendProgram } from "./programs.ts";
import { stillRunning, unknownOutcome } from "./report.ts";
import type { Transport } from "./transport.ts";

/** The most that the document allows. The operation's own time limit comes first. */
const EXECUTION_SECONDS = 48 * 60 * 60;
const UNDER_WAY = new Set(["Pending", "InProgress", "Delayed", "Cancelling"]);

/** One command starts the job, or joins it if it has been started, and prints its report when it ends. */
export function overSsm(instanceId: string): Transport {
  return {
    async start(step) {
      const commands = [commandFor(step)];
      await requireOurs(step, instanceId);
      const { Command } = await step.cloud
        .ssm("SendCommand", {
          DocumentName: SSM_DOCUMENT,
          InstanceIds: [instanceId],
          Comment: `Hearth ${step.token}`,
          Parameters: { commands, executionTimeout: [String(EXECUTION_SECONDS)] },
        })
        .catch((error: unknown) => {
          throw hasCode(error, "InvalidInstanceId") ? notReady(instanceId) : error;
        });
      if (!Command?.CommandId) throw new CloudError("NoCommandId", "SendCommand gave no command id.", "unknown");
      return Command.CommandId;
    },

    // Asking takes a command of its own, and sending the first one again does just that.
    find: async () => [],

    async poll({ cloud, spec }, id) {
      const invocation = await cloud
        .ssm("GetCommandInvocation", { CommandId: id, InstanceId: instanceId })
        .catch((error: unknown) => {
          if (!hasCode(error, "InvocationDoesNotExist")) throw error;
        });
      if (!invocation) return waiting(`Systems Manager does not list command ${id} yet`);
      const { Status = "Pending", StatusDetails = Status, StandardOutputContent = "" } = invocation;
      if (UNDER_WAY.has(Status)) return stillRunning(spec);
      if (Status !== "Success") throw unknownOutcome(spec, `Systems Manager's command ${id} ended as ${StatusDetails}`);
      return done({ output: unpack(spec, StandardOutputContent), errors: invocation.StandardErrorContent ?? "" });
    },
  };
}

/** Packed both ways, since Run Command carries little and would fill in any `{{ssm:…}}` in a script. */
function commandFor({ spec, token }: Step<JobSpec>): string {
  const packed = gzipSync(attendProgram(spec, token)).toString("base64");
  if (packed.length > LIMITS.ssmJobCharacters) {
    throw new PartBroken(
      `${spec.label} is too large for Run Command: its files and inputs pack to ${packed.length} characters, and the limit is ${LIMITS.ssmJobCharacters}. Use SSH, or have the script download what is large.`,
    );
  }
  return `echo ${packed} | base64 -d | gzip -dc | sh | gzip -c | base64`;
}

function unpack({ label }: JobSpec, packed: string): string {
  try {
    return gunzipSync(Buffer.from(packed, "base64")).toString();
  } catch {
    throw new PartBroken(
      `The result of ${label} cannot be read. Run Command returns at most 24,000 characters, and the host needs gzip and base64.`,
    );
  }
}

/** The install's policy asks for the tag too, but `hearth serve` has no policy of its own. */
async function requireOurs({ cloud, tags }: Step<JobSpec>, instanceId: string): Promise<void> {
  const instance = await cloud.describe("instance", instanceId);
  if (!instance) throw notReady(instanceId);
  if (instance.State?.Name === "terminated") throw new PartBroken(`Instance ${instanceId} has been terminated.`);
  const install = tags[TAGS.install];
  if (instance.Tags?.some(({ Key, Value }) => Key === TAGS.install && Value === install)) return;
  throw new PartBroken(
    `Hearth runs scripts only on instances with the tag ${TAGS.install}=${install}, which ${instanceId} lacks.`,
  );
}

function notReady(instanceId: string): CloudError {
  const message = `Instance ${instanceId} has not registered with Systems Manager yet. It needs the SSM Agent, and a route to the service.`;
  return new CloudError("InvalidInstanceId", message, "throttled");
}

function hasCode(error: unknown, code: string): boolean {
  return error instanceof CloudError && error.code === code;
}
