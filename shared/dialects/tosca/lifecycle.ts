import type { Origin } from "./members.ts";
import type { Step } from "./operations.ts";
import type { Node, Topology } from "./topology.ts";

/** A name is one of the node's Standard operations. A list holds Configure operations, run for each relationship. */
const PHASES = {
  install: [
    "create",
    ["pre_configure_source", "pre_configure_target"],
    "configure",
    ["post_configure_source", "post_configure_target"],
    "start",
    ["add_source", "add_target"],
  ],
  uninstall: ["stop", ["remove_source", "remove_target"], "delete"],
};
const ON_TARGET = ["pre_configure_target", "post_configure_target", "add_source", "remove_source"];

export type Phase = keyof typeof PHASES;

/** A node's operations and its relationships': those that each phase runs, in order, and the rest. */
export function stepsOf(node: Node, { nodes }: Topology): Record<Phase | "idle", Step[]> {
  const own = declared({ node }, node);
  const related = node.relationships.map((relationship) =>
    declared({ node, relationship }, nodes.get(relationship.target) ?? node),
  );
  const run = (phase: Phase): Step[] =>
    PHASES[phase]
      .flatMap((stage) =>
        typeof stage === "string"
          ? (own.get(`Standard.${stage}`) ?? [])
          : related.flatMap((steps) => stage.flatMap((name) => steps.get(`Configure.${name}`) ?? [])),
      )
      .filter(({ operation }) => operation.implementation);
  const [install, uninstall] = [run("install"), run("uninstall")];
  const running = new Set([...install, ...uninstall]);
  const idle = [own, ...related].flatMap((steps) => [...steps.values()]).filter((step) => !running.has(step));
  return { install, uninstall, idle };
}

function declared(origin: Origin, target: Node): Map<string, Step> {
  const steps = new Map<string, Step>();
  for (const [group, operations] of (origin.relationship ?? origin.node).interfaces) {
    for (const [step, operation] of operations) {
      const name = `${group}.${step}`;
      steps.set(name, { name, operation, origin, subject: ON_TARGET.includes(step) ? target : origin.node });
    }
  }
  return steps;
}
