import { type Plain, toValueMap, type ValueMap } from "../../template/value.ts";
import { loginOf } from "./connection.ts";
import type { NodeInstance, Turn } from "./task.ts";

/** What a script or a Jinja template can read of Cloudify's `ctx`. */
export function templateContext({ context, operation, workflow, retry, self, host, relation }: Turn): ValueMap {
  const ends = relation && {
    source: describe(relation.source, relation.sourceHost),
    target: describe(relation.target, relation.targetHost),
  };
  return toValueMap({
    ...describe(self, host),
    ...ends,
    deployment: { id: context.stackName },
    blueprint: { id: context.stackName },
    tenant_name: context.project,
    type: relation ? "relationship-instance" : "node-instance",
    operation: { name: operation, retry_number: retry },
    workflow_id: workflow,
  });
}

function describe(
  { node, id, index, types, properties, runtime }: NodeInstance,
  host?: NodeInstance,
): Record<string, Plain> {
  return {
    node: { id: node, name: node, type: types[0], type_hierarchy: [...types].reverse(), properties },
    instance: { id, index, runtime_properties: runtime, host_ip: host && loginOf(host).address },
  };
}
