export function blueprintOf(node_templates, outputs = {}) {
  const imports = ["cloudify/types/types.yaml", "plugin:cloudify-utilities-plugin"];
  return { tosca_definitions_version: "cloudify_dsl_1_3", imports, node_templates, outputs };
}

export const lifecycle = (operations) => ({ "cloudify.interfaces.lifecycle": operations });

/** All that the API and the log say of a stack's work. */
export async function allAnswers(world, name) {
  const paths = ["", "/events", "/resources?with_detail=true"];
  const replies = await Promise.all(paths.map((path) => world.call("GET", world.path(name) + path)));
  return [...replies.map(({ text }) => text), ...world.logs].join("\n");
}
