import { anything, boolean, integer, list, map, type PropertiesOf, record, string } from "../schema.ts";

/** What the TOSCA dialect makes of every node template. No author writes this type's name. */
export const NODE_TYPE = "TOSCA node";

/**
 * A "late" value may hold calls that only a running deployment can answer: get_attribute, get_operation_output and
 * functions of those, with every entity spelt as a node's name. `evaluateLate` works them out.
 */
const operation = record("An operation that has a script.", {
  name: string('Such as "Standard.configure".', { required: true }),
  host: string("The Compute node that it runs on.", { required: true }),
  target: string("For a relationship's operation, the node at its other end."),
  script: string("The script's name in `files`.", { required: true }),
  inputs: map("Late."),
  process: record("Late.", {
    cwd: anything("Where it runs."),
    command_prefix: anything("What runs it."),
    args: list("Its arguments.", anything("One.")),
    env: map("Further variables, which beat inputs."),
  }),
  outputs: map("The variables to collect, each with the [node, attribute, …] that it is stored in, or null."),
  uses_ssh: boolean("Whether it has an entry in `ssh`.", { default: false }),
});

const update = { onChange: "update" } as const;

export const NODE_PROPERTIES = {
  role: string("What stands behind it on EC2.", {
    required: true,
    allowed: ["compute", "storage", "network", "port", "software"],
  }),
  properties: map("The node's properties, with scalar units as written. Late.", update),
  attributes: map("Every attribute that it declares, with the value that it starts with. Late.", update),
  capabilities: map("The properties of each capability that has any set. Late.", update),
  endpoints: list(
    "For a Compute: the endpoints of it and of the nodes on it.",
    record("An endpoint.", {
      protocol: string("Such as tcp or http.", { default: "tcp" }),
      port: integer("Its port, if it names one."),
      is_public: boolean("Whether it is for the internet, not only the topology.", { default: false }),
    }),
    update,
  ),
  count: integer("How many there are. A hosted node has this many on each of its host's.", {
    default: 1,
    min: 0,
    ...update,
  }),
  host: string("The Compute node that it is on, however far down.", update),
  relationships: list(
    "Its requirements, in order. For a Compute, also the Ports that bind to it.",
    record("A relationship.", {
      role: string("What it means on EC2.", {
        required: true,
        allowed: ["attaches_to", "links_to", "binds_to", "bound_by", "other"],
      }),
      target: string("The node at its other end.", { required: true }),
      properties: map("Its properties."),
    }),
    update,
  ),
  install: list("In the order that they run.", operation, { quotable: true, ...update }),
  uninstall: list("In the order that they run.", operation, { quotable: true, ...update }),
  // Apart from the rest, so that they are masked without hiding it.
  ssh: map('The late `ssh.*` settings of each operation that has any, under "install N" or "uninstall N".', {
    secret: true,
    ...update,
  }),
  credentials: list("Passwords and keys that its other properties repeat.", string("One."), {
    secret: true,
    ...update,
  }),
  files: map("The text of each script and artifact, by name.", { secret: true, ...update }),
};

export type NodeProperties = PropertiesOf<typeof NODE_PROPERTIES>;
export type NodeOperation = NodeProperties["install"][number];
