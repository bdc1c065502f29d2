import type { Ledger } from "../../shared/engine/ledger.ts";
import { Failure } from "../failure.ts";
import { rehearseFile } from "../offline.ts";
import type { PackOptions } from "../packer.ts";
import type { GraphNode } from "./node.ts";

export async function graphOfTemplate(file: string, options: PackOptions): Promise<GraphNode[]> {
  const { outcome, isValid } = await rehearseFile(file, options);
  if (!isValid) throw new Failure(`${file} is not valid, so it was not drawn.`);
  return nodesOf(outcome, outcome.root.id);
}

function nodesOf(outcome: Ledger, stackId: string): GraphNode[] {
  return outcome.stacks.require(stackId).members.flatMap((name) => {
    const record = outcome.current(stackId, name);
    if (!record) return [];
    const { type, dependsOn, nestedStackId } = record;
    return { name, type, depends_on: dependsOn, resources: nestedStackId ? nodesOf(outcome, nestedStackId) : [] };
  });
}
