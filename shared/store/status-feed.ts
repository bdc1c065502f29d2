import type { Journal, StatusFeed } from "../engine/ports.ts";
import type { Items } from "./items.ts";

/** The `source` and `detail-type` of a status change on EventBridge. */
export const STATUS_EVENT = { source: "hearth", detailType: "Stack Status Change" } as const;

/** As subscribers see it. It has no reason and no outputs, which only the project's members may read. */
export interface StatusChange {
  /** The same for a repeat, and greater, as text, for a later change of the same stack. */
  readonly event_id: string;
  readonly project: string;
  readonly stack_id: string;
  readonly stack_name: string;
  readonly stack_status: string;
  readonly time: string;
}

/** Throws unless every change was taken. */
export type Publish = (changes: readonly StatusChange[]) => Promise<void>;

/** The journal is the outbox. A marker for each stack says how much of it has been published. */
export function createStatusFeed(items: Items, journal: Journal, publish: Publish): StatusFeed {
  return {
    async catchUp({ id: rootId, project }) {
      const key = { pk: `published#${rootId}`, sk: "marker" };
      const after = (await items.get<{ marker: string }>(key))?.marker;
      const changes: StatusChange[] = [];
      for await (const { id, physicalId, stackName, action, status, time } of journal.events(rootId, { after })) {
        if (physicalId !== rootId) continue;
        const stack = { stack_id: rootId, stack_name: stackName, stack_status: `${action}_${status}` };
        changes.push({ event_id: id, project, ...stack, time: new Date(time).toISOString() });
      }
      const marker = changes.at(-1)?.event_id;
      if (!marker) return;
      await publish(changes);
      await items.put(
        key,
        { marker },
        { expression: "attribute_not_exists(#pk) OR #marker < :marker", values: { marker } },
      );
    },
  };
}
