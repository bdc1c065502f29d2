import { asMap, toValueMap, type ValueMap } from "../../template/value.ts";
import type { Context, Topic } from "../context.ts";
import { instancePart } from "../ec2/parts/instance.ts";
import { type AgentMemory, COLLECTOR_KEY } from "./job.ts";

/** By the id of a server in the SOFTWARE_CONFIG format: whether it was told where to fetch its deployments. */
export const AGENTS: Topic<boolean> = { name: "agent of server" };

/** Where a server is to fetch its deployments. Undefined if it runs already and was never told. */
export async function collectorSettings(context: Context): Promise<ValueMap | undefined> {
  if (context.remembered === undefined && context.partsMade(instancePart).length > 0) return undefined;
  const { baseUrl } = await context.guestAccess();
  const ours = toValueMap({
    collectors: ["ec2", "request", "local"],
    request: { metadata_url: `${baseUrl}/metadata` },
  });
  const collector = new Map([...asMap(context.metadata.get(COLLECTOR_KEY)), ...ours]);
  context.remember({ collector } satisfies AgentMemory);
  return collector;
}
