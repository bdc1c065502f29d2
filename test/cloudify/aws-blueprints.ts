const PREFIX = "cloudify.nodes.aws.ec2.";

export const attribute = (...path: (string | number)[]) => ({ get_attribute: path });
export const idOf = (node: string) => attribute(node, "aws_resource_id");

/** A node that depends on each of `targets`. */
export function node(type: string, resource_config: object = {}, targets: string[] = [], properties: object = {}) {
  return {
    type: PREFIX + type,
    properties: { resource_config, ...properties },
    relationships: targets.map((target) => ({ type: "cloudify.relationships.depends_on", target })),
  };
}

export function withInputs<Node extends object>(template: Node, operation: string, inputs: object) {
  return { ...template, interfaces: { "cloudify.interfaces.lifecycle": { [operation]: { inputs } } } };
}

export function blueprint(node_templates: object, outputs: Record<string, unknown> = {}): string {
  return JSON.stringify({
    tosca_definitions_version: "cloudify_dsl_1_5",
    imports: ["cloudify/types/types.yaml", "plugin:cloudify-aws-plugin", "plugin:cloudify-utilities-plugin"],
    node_templates,
    outputs: Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, { value }])),
  });
}
