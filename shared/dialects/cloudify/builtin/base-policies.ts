import { fields, prefixed, type Section } from "./notation.ts";

function policyTypes(): Section {
  const common = {
    policy_operates_on_group: false,
    is_node_started_before_workflow: true,
    interval_between_workflows: 300,
  };
  const threshold = { ...common, service: "service", upper_bound: true, stability_time: 0 };
  return {
    host_failure: { source: "built in", properties: fields("", { ...common, service: ["service"] }) },
    threshold: { source: "built in", properties: fields("threshold", threshold) },
    ewma_stabilized: { source: "built in", properties: fields("threshold", { ...threshold, ewma_timeless_r: 0.5 }) },
  };
}

/** A group may name these, though Hearth gathers no metrics to trigger them. */
export const policies = (): Section => ({
  policy_types: prefixed("cloudify.policies.types.", policyTypes()),
  policy_triggers: {
    "cloudify.policies.triggers.execute_workflow": {
      source: "built in",
      parameters: fields("workflow", {
        workflow_parameters: {},
        force: false,
        allow_custom_parameters: false,
        socket_timeout: 1000,
        conn_timeout: 1000,
      }),
    },
  },
});
