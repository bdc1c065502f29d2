import { adapt } from "../adapt.ts";
import type { Context } from "../context.ts";
import { labels } from "../ec2/labels.ts";
import type { Tag } from "../ec2/parts/tags.ts";

export interface Instance {
  /** Its parts and choices are apart from those of the node's other instances. */
  readonly context: Context;
  readonly index: number;
  readonly tags: readonly Tag[];
}

/** Nothing about an instance depends on the count, so a new count adds or removes only those at the end. */
export function eachInstance<Result>(
  context: Context,
  count: number,
  work: (instance: Instance) => Promise<Result>,
): Promise<Result[]> {
  return context.each(Array.from({ length: count }), (_nothing, index) => {
    const suffix = index === 0 ? "" : ` #${index + 1}`;
    return work({ context: adapt(context, { suffix }), index, tags: labels({ Name: context.physicalName + suffix }) });
  });
}
