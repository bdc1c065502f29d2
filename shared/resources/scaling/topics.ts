import type { Topic } from "../context.ts";

/** Under a policy's URL. */
export const policyUrls: Topic<{ readonly policyId: string; readonly groupId: string }> = { name: "scaling policy" };

/** Under a group's id: the instances in it, at any depth. */
export const groupInstances: Topic<{ readonly instanceIds: readonly string[] }> = { name: "group instances" };
