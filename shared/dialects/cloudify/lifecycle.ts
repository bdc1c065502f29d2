import type { Node, Relationship } from "./nodes.ts";
import type { Operation, Operations } from "./operations.ts";

export const WORKFLOWS = ["install", "uninstall", "update"] as const;
export type Workflow = (typeof WORKFLOWS)[number];

export interface Step {
  readonly name: string;
  readonly operation: Operation;
  /** For a relationship's operation. `index` is that relationship's place in its source's list. */
  readonly link?: { readonly relationship: Relationship; readonly index: number; readonly side: "source" | "target" };
}

const own = (...names: string[]): string[] => names.map((name) => `cloudify.interfaces.lifecycle.${name}`);
const LINKED = "cloudify.interfaces.relationship_lifecycle.";
const UNLINK = `${LINKED}unlink`;

const ORDER: Readonly<Record<Workflow, readonly string[]>> = {
  install: [
    "cloudify.interfaces.validation.create",
    ...own("precreate", "create"),
    `${LINKED}preconfigure`,
    ...own("configure"),
    `${LINKED}postconfigure`,
    ...own("start", "poststart"),
    "cloudify.interfaces.monitoring.start",
    `${LINKED}establish`,
  ],
  uninstall: [
    "cloudify.interfaces.monitoring.stop",
    "cloudify.interfaces.validation.delete",
    ...own("prestop", "stop"),
    UNLINK,
    ...own("delete", "postdelete"),
  ],
  update: own("update"),
};

/** A node's operations and its relationships', in the order that they run. Those that are `idle` never do. */
export function stepsOf(node: Node): Record<Workflow | "idle", Step[]> {
  const steps = (operations: Operations, link?: Step["link"]): Step[] =>
    Array.from(operations, ([name, operation]) => ({ name, operation, ...(link && { link }) }));
  const all = [
    ...steps(node.operations),
    ...node.relationships.flatMap((relationship, index) =>
      (["source", "target"] as const).flatMap((side) =>
        steps(relationship.operations[side], { relationship, index, side }),
      ),
    ),
  ];
  const named = (name: string): Step[] => {
    const found = all.filter((step) => step.name === name && name.startsWith(LINKED) === (step.link !== undefined));
    return name === UNLINK ? found.sort((a, b) => (b.link?.index ?? 0) - (a.link?.index ?? 0)) : found;
  };
  const [install = [], uninstall = [], update = []] = WORKFLOWS.map((workflow) => ORDER[workflow].flatMap(named));
  const run = new Set([...install, ...uninstall, ...update]);
  return { install, uninstall, update, idle: all.filter((step) => !run.has(step)) };
}
