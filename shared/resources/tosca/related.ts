import type { ValueMap } from "../../template/value.ts";
import type { Context, PropertyPath, Topic } from "../context.ts";
import { nodeKey } from "../lifecycle.ts";
import type { NodeProperties } from "./node-schema.ts";

export interface Related<Note> {
  readonly target: string;
  readonly note: Note;
  /** The relationship's. */
  readonly properties: ValueMap;
  readonly path: PropertyPath;
}

/** Tells the nodes that require this one what it has made. */
export function offer<Note>(context: Context, topic: Topic<Note>, note: Note): void {
  context.publish(topic, nodeKey(context, context.name), note);
}

/** What is offered by the targets of a node's relationships of one role. */
export function related<Note>(
  context: Context,
  node: NodeProperties,
  role: NodeProperties["relationships"][number]["role"],
  topic: Topic<Note>,
): Related<Note>[] {
  return node.relationships.flatMap(({ role: actual, target, properties }, index) => {
    if (actual !== role) return [];
    const path = ["relationships", index];
    const [note] = context.read(topic, nodeKey(context, target));
    if (note !== undefined) return { target, note, properties, path };
    context.warn("RelationshipIgnored", `"${target}" makes no ${topic.name}, so this has no effect on EC2.`, path);
    return [];
  });
}
