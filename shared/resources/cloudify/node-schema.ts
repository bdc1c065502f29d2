import { anything, integer, list, map, number, type PropertiesOf, record, string } from "../schema.ts";

/** What the Cloudify dialect makes of every node template. No author writes this type's name. */
export const NODE_TYPE = "Cloudify node";

/** Attributes of its resource: its instances' ids in order, and the runtime properties of each by its id. */
export const INSTANCE_IDS = "node_instance_ids";
export const INSTANCES = "node_instances";
/** By id, the properties of the instances that differ from the first. Left out if none does. */
export const INSTANCE_PROPERTIES = "node_instance_properties";

const typeNames = string("A type's name, without any namespace.");

/**
 * A "late" value may hold calls that only a running deployment can answer, such as get_attribute and get_secret, and
 * functions of those. In them SELF, SOURCE and TARGET are still spelt so.
 */
const operation = record("An operation that has an implementation.", {
  name: string('Such as "cloudify.interfaces.lifecycle.create".', { required: true }),
  task: string("The plugin function, without its plugin's name. A script's is script_runner.tasks.run.", {
    required: true,
  }),
  inputs: map("Late. A script's name is `script_path`, and an inline script is `script_source`."),
  executor: string("Where the blueprint says that it runs.", { allowed: ["central_deployment_agent", "host_agent"] }),
  max_retries: integer("How often a recoverable failure is tried again, or -1 for no limit."),
  retry_interval: number("Seconds between those tries."),
  timeout: number("Seconds that one try may take."),
  timeout_recoverable: anything("Whether a try that timed out is tried again."),
  relationship: integer("For a relationship's operation, its place in `relationships`."),
  side: string("For a relationship's operation, the end that it belongs to.", { allowed: ["source", "target"] }),
});

const update = { onChange: "update" } as const;
const workflow = { quotable: true, ...update } as const;

export const NODE_PROPERTIES = {
  types: list("Its type, and then that type's ancestors.", typeNames, { quotable: true }),
  properties: map("The node's properties, with defaults filled in. Late.", workflow),
  count: integer("How many there are in each instance of its container.", { default: 1, min: 0, ...update }),
  groups: list(
    "The scaling groups that it is in, itself or through its container, outermost first.",
    record("A group.", {
      name: string("Its name.", { required: true }),
      count: integer("How many times it is repeated.", { required: true, min: 0 }),
    }),
    update,
  ),
  container: string("The node that it is contained in.", update),
  host: string("The Compute node that it is, or is in however far down.", update),
  relationships: list(
    "In written order.",
    record("A relationship.", {
      types: list("Its type, and then that type's ancestors.", typeNames),
      target: string("The node at its other end.", { required: true }),
      properties: map("Its properties, with defaults filled in. Late."),
    }),
    workflow,
  ),
  install: list("In the order that they run.", operation, workflow),
  uninstall: list("In the order that they run.", operation, workflow),
  update: list("Its lifecycle's `update`, if it has one.", operation, workflow),
  fallbacks: map("By node, the properties that get_attribute falls back to while that node is not installed. Late.", {
    secret: true,
    ...workflow,
  }),
  files: map("The text of each packaged file that it names, by that name.", { secret: true, ...update }),
};

export type NodeProperties = PropertiesOf<typeof NODE_PROPERTIES>;
export type NodeOperation = NodeProperties["install"][number];

/** What messages call an operation: "create", or "validation.create". */
export function labelOf(operation: string): string {
  return operation.replace(/^cloudify\.interfaces\.((relationship_)?lifecycle\.)?/, "");
}
